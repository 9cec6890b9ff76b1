"""The Wold form of a sum, against the best linear predictor from a long past."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.linalg import solve_toeplitz
from scipy.signal import lfilter

import sandbox as sb


def total(parts):
    return sum(parts[1:], parts[0])


def wold_weights(parts, lags, past=1500):
    gamma = sum(part.autocovariance(past) for part in parts)
    predictor = solve_toeplitz(gamma[:-1], gamma[1:])
    return lfilter([1], np.r_[1, -predictor], np.eye(1, lags + 1)[0])


PERSISTENT = [sb.AR(phi=x) for x in (0.9, 0.92, 0.94, 0.96, 0.98, 0.99)]
MANY = [sb.AR(phi=x) for x in np.linspace(0.1, 0.9, 20)]
SUMS = {
    "persistent": PERSISTENT,
    "twenty": MANY,
    "eighty": [sb.AR(phi=x) for x in np.linspace(-0.5, 0.97, 80)],
    "cycles": [sb.AR(phi=[1.9 * np.cos(w), -0.9025]) for w in np.linspace(0.2, 0.5, 8)],
    "weekly": [sb.ARIMA(seasonal_phi=0.5, period=52), sb.AR(phi=0.9), sb.WhiteNoise()],
    "seasonal MA": [sb.ARIMA(seasonal_theta=0.6, period=100), sb.WhiteNoise(sigma=2)],
    "alike": [sb.MA(theta=2), sb.MA(theta=2, sigma=3)],
    "cancelling": [sb.ARIMA(theta=0.3, seasonal_theta=s, period=12) for s in (0.5, -0.5)],
    "unequal": [sb.AR(phi=0.9, sigma=1e-5), sb.MA(theta=0.5, sigma=1e3)],
}


@pytest.mark.parametrize("name", SUMS)
def test_the_response_to_a_surprise(name):
    process = total(SUMS[name])
    assert_allclose(process.impulse_response(120), wold_weights(SUMS[name], 120), atol=1e-9)
    assert process.is_invertible and "not invertible" not in str(process.verdict)


def test_roots_that_lie_close_keep_their_digits():
    assert total(PERSISTENT).impulse_response(50)[50] == pytest.approx(0.275, abs=5e-4)
    assert total(MANY).impulse_response(1)[1] == pytest.approx(0.549, abs=5e-4)
    # Between any two AR roots of such a sum lies one MA root.
    process = total(MANY)
    assert (
        np.sign(np.diff(np.ravel([process.ar_roots[:-1], process.ma_roots], "F").real)) > 0
    ).all()
    assert sb.LjungBox().truth(process, 100).kind == "power"


part = st.builds(
    lambda phi, theta, sigma: sb.ARMA(phi=phi / 10, theta=theta / 10, sigma=sigma),
    st.integers(-9, 9),
    st.integers(-8, 8) | st.just(20),
    st.sampled_from([0.1, 1, 3]),
)


@given(st.lists(part, min_size=2, max_size=6))
def test_any_sum_of_armas(parts):
    assert_allclose(total(parts).impulse_response(20), wold_weights(parts, 20, 300), atol=1e-8)


@pytest.mark.parametrize("ratio", [1e-6, 1e-2, 1, 1e4])
def test_a_walk_under_any_amount_of_noise(ratio):
    q = ratio**2
    gain = 2 / (1 + np.sqrt(1 + 4 / q))  # of the local level model's steady Kalman filter
    process = sb.RandomWalk(sigma=ratio) + sb.WhiteNoise()
    assert_allclose(process.impulse_response(500)[1:], gain, rtol=1e-8)


def test_unit_roots_among_close_ones():
    process = total([*PERSISTENT, sb.RandomWalk(sigma=2)])
    steps = [part.differenced() for part in process.parts]
    expected = np.cumsum(wold_weights(steps, 50))
    assert_allclose(process.impulse_response(50), expected, atol=1e-6)
    assert process.traits.unit_roots == 1 and process.is_invertible
    assert not total([part.differenced() for part in PERSISTENT]).is_invertible
