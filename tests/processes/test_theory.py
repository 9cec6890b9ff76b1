import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from statsmodels.tsa import arima_process as reference

import sandbox as sb

moduli = st.floats(0.05, 0.95)
real_roots = st.lists(moduli | moduli.map(lambda r: -r), max_size=2)
pairs = st.lists(st.tuples(moduli, st.floats(0.2, 2.9)), max_size=1)


@st.composite
def stable_polynomials(draw):
    roots = draw(real_roots) + [r * np.exp(s * 1j * a) for r, a in draw(pairs) for s in (1, -1)]
    return np.atleast_1d(np.poly(roots).real)


@given(stable_polynomials(), stable_polynomials(), st.floats(0.1, 10))
def test_arma_theory_agrees_with_statsmodels(ar, ma, sigma):
    process = sb.ARMA(phi=-ar[1:], theta=ma[1:], sigma=sigma)
    expected = reference.arma_acovf(ar, ma, 16, sigma**2)
    assert_allclose(process.autocovariance(15), expected, atol=1e-8 * expected[0])
    assert_allclose(process.pacf(8), reference.arma_pacf(ar, ma, 9), atol=1e-6)
    assert_allclose(process.impulse_response(15), reference.arma2ma(ar, ma, 16), atol=1e-7)
    assert_allclose(process.covariance(3, 7), expected[4], atol=1e-8 * expected[0])
    frequencies = np.linspace(-np.pi, np.pi, 4096, endpoint=False)
    assert_allclose(process.spectrum(frequencies).mean() * 2 * np.pi, expected[0], rtol=1e-7)


def test_closed_forms():
    lags = np.arange(6)
    assert_allclose(sb.AR(phi=-0.7).acf(5), (-0.7) ** lags)
    assert list(sb.AR(phi=[1, -0.5]).pacf(4)[2:]) == [pytest.approx(-0.5), 0, 0]
    assert_allclose(sb.MA(theta=0.6).acf(3), [1, 0.6 / 1.36, 0, 0], atol=1e-15)
    partial = -((-0.6) ** lags[1:]) * (1 - 0.36) / (1 - 0.36 ** (lags[1:] + 1))
    assert_allclose(sb.MA(theta=0.6).pacf(5)[1:], partial)
    walk = sb.RandomWalk(drift=0.5, sigma=2, start=10)
    assert_allclose(walk.mean(3), [10.5, 11, 11.5])
    assert_allclose(walk.variance(3), [4, 8, 12])
    assert walk.covariance(50, 10) == pytest.approx(40)
    fixed = sb.AR(phi=0.9, constant=1, start=5)
    assert_allclose(fixed.mean(5), 10 - 5 * 0.9 ** lags[1:])
    assert_allclose(fixed.variance(5), (1 - 0.81 ** lags[1:]) / 0.19)
    assert_allclose(sb.ARIMA(d=2).variance(5), np.cumsum(lags[1:] ** 2))
    assert sb.AR(phi=[1, -0.5]).roots[0].cycle_length == pytest.approx(8)
    assert_allclose(sb.AR(phi=[1, -0.5]).ar_roots, [1 + 1j, 1 - 1j])


def test_the_airline_models_differences():
    a, b = -0.4, -0.6
    acf = sb.ARIMA(theta=a, seasonal_theta=b, period=12).acf(14)
    one, twelve = a / (1 + a * a), b / (1 + b * b)
    assert_allclose(acf[[1, 11, 12, 13]], [one, one * twelve, twelve, one * twelve])
    assert_allclose(acf[[*range(2, 11), 14]], 0, atol=1e-15)


def test_a_daily_seasonal_difference_is_exact():
    y = sb.ARIMA(seasonal_d=1, period=365).simulate(800, seed=1)
    assert_allclose(y[365:] - y[:-365], sb.WhiteNoise().simulate(800, seed=1)[365:], atol=1e-12)


def test_a_walk_plus_noise_is_an_ima():
    process = sb.RandomWalk() + sb.WhiteNoise(sigma=2)
    q = 1 / 4
    theta = (np.sqrt(q * q + 4 * q) - 2 - q) / 2
    assert_allclose(process.impulse_response(3), [1, 1 + theta, 1 + theta, 1 + theta])
    assert_allclose(process.differenced().acf(2), [1, -1 / (q + 2), 0], atol=1e-14)
    assert process.is_invertible
    assert not process.traits.uncorrelated_steps


def test_parts_that_cancel():
    assert (sb.MA(theta=0.5) + sb.MA(theta=-0.5)).traits.uncorrelated
    assert (sb.RandomWalk() + sb.RandomWalk(sigma=3)).traits.uncorrelated_steps
    assert (sb.RandomWalk(drift=0.1) + sb.Trend(slope=-0.1)).traits.trend_degree == -1
    assert not (sb.MA(theta=-1) + sb.MA(theta=-1)).is_invertible


def test_deterministic_parts():
    assert list(sb.Trend(intercept=1, slope=2, higher=[3]).mean(2)) == [6, 17]
    assert list(sb.Seasons(effects=[1, 2, 3]).mean(4)) == [1, 2, 3, 1]
    assert sb.LevelShift(size=2, at=0.29).mean(100)[28:30].tolist() == [0, 2]
    assert list(sb.TrendBreak(slope=2, at=0.5).mean(4)) == [0, 0, 2, 4]
    assert np.array_equal(sb.Trend(slope=1).simulate(3, paths=2), [[1, 2, 3]] * 2)


def test_garch_squares():
    law = sb.GARCH(0.1, 0.8)
    expected = reference.arma_acf([1, -0.9], [1, -0.8], 6)
    assert_allclose(law.squares_acf(5), expected)
    with pytest.raises(ValueError, match="no fourth moment"):
        sb.ARCH(0.6).squares_acf(5)
