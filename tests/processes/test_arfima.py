"""ARFIMA's theory against integrals and matrices, and its paths against its theory."""

import numpy as np
import pytest
from scipy import integrate, linalg, special

import sandbox as sb
from sandbox.processes.fractional_noise import FractionalNoise

STATIONARY = [
    sb.ARFIMA(d=0.3),
    sb.ARFIMA(d=0.45, phi=0.9, sigma=2),
    sb.ARFIMA(d=-0.3, phi=[1, -0.5], theta=0.4),
    sb.ARFIMA(d=-0.7, theta=2),
    sb.ARFIMA(d=0.2, theta=-1),
    sb.ARFIMA(d=0.2) + sb.AR(phi=0.5),
]
OTHERS = [
    sb.ARFIMA(d=0.5),
    sb.ARFIMA(d=0.8, phi=0.5, shocks=sb.Uniform()),
    sb.ARFIMA(d=1.5, theta=0.3),
    sb.ARFIMA(d=0.3, phi=-1),
    sb.ARFIMA(d=0.3, phi=1.05, theta=0.5),
    sb.Trend(slope=0.2) + sb.ARFIMA(d=0.4) + sb.LevelShift(size=3),
]


@pytest.mark.parametrize("d", [-0.5, -0.2, 0.3, 0.499])
def test_the_convolution_is_the_cholesky_factor(d):
    k = np.arange(150)
    covariances = special.gamma(1 - 2 * d) * special.gamma(k + d) / special.gamma(k + 1 - d)
    covariances /= special.gamma(d) * special.gamma(1 - d)
    factor = linalg.cholesky(linalg.toeplitz(covariances))
    assert FractionalNoise(d).from_shocks(np.eye(150)) == pytest.approx(factor, abs=1e-9)


@pytest.mark.parametrize("process", STATIONARY, ids=repr)
def test_autocovariances_are_the_integrals_of_the_spectrum(process):
    for lag in 0, 1, 7:

        def integrand(u, lag=lag):  # at the frequency u¹⁰, which smooths the pole away
            return 20 * u**9 * process.spectrum(u**10) * np.cos(lag * u**10)

        expected = integrate.quad(integrand, 0, np.pi**0.1, limit=200)[0]
        assert process.autocovariance(7)[lag] == pytest.approx(expected, rel=1e-6, abs=1e-8)


def test_closed_forms():
    assert sb.ARFIMA(d=0.3).pacf(5)[1:] == pytest.approx(0.3 / (np.arange(1, 6) - 0.3))
    assert sb.ARFIMA(d=0.5).impulse_response(3) == pytest.approx([1, 0.5, 0.375, 0.3125])
    assert sb.ARFIMA(d=0.3).spectrum(0) == np.inf and sb.ARFIMA(d=0.3, theta=-1).spectrum(0) == 0
    assert 2 * sb.ARFIMA(d=-0.4).acf(100_000).sum() - 1 == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("process", STATIONARY + OTHERS, ids=repr)
def test_moments_across_paths_match_the_theory_in_every_view(process):
    count = 3000
    for view in "levels", "differences", "detrended":
        drawn = process.ensemble(30, paths=count, seed=5, view=view)
        errors = (drawn.paths.mean(axis=0) - drawn.mean) / np.sqrt(drawn.variance / count)
        assert abs(errors).max() < 4.5
        assert drawn.paths.var(axis=0) == pytest.approx(
            drawn.variance, rel=4.5 * (2 / count) ** 0.5
        )
    y, spread = process.simulate(30, paths=count, seed=6), np.sqrt(process.variance(30))
    error = np.cov(y[:, 2], y[:, 29])[0, 1] - process.covariance(3, 30)
    assert abs(error) < 4.5 * spread[2] * spread[29] * (2 / count) ** 0.5


@pytest.mark.parametrize("d", [0, 1, 2])
def test_a_whole_d_is_that_arima(d):
    ours, arima = (kind(d=d, phi=0.5, theta=0.2) for kind in (sb.ARFIMA, sb.ARIMA))
    assert np.array_equal(ours.simulate(50, seed=1), arima.simulate(50, seed=1))
    assert (ours.traits, ours.verdict, ours.in_words) == (
        arima.traits,
        arima.verdict,
        arima.in_words,
    )
    assert sb.ADF().truth(sb.Trend(intercept=1) + ours, 100) == sb.ADF().truth(arima, 100)


def test_longer_samples_and_more_paths_extend_what_was_drawn():
    process = sb.ARFIMA(d=0.7, phi=0.999, shocks=sb.StudentT(5))  # made a few paths at a time
    many = process.simulate(60, paths=70, seed=2)
    assert process.simulate(25, paths=2, seed=2, first=68) == pytest.approx(many[68:, :25])
    near = sb.ARFIMA(d=1e-9).simulate(50, seed=2)
    assert near == pytest.approx(sb.WhiteNoise().simulate(50, seed=2), abs=1e-7)


@pytest.mark.parametrize(
    ("process", "headline", "words"),
    [
        (sb.ARFIMA(d=0.3), "Stationary, with long memory.", "to the power -0.4"),
        (sb.ARFIMA(d=-0.3), "Stationary, with negative memory.", "sum to -0.5"),
        (sb.ARFIMA(d=0.7 - 0.2), "Not stationary: d = 0.5.", "differences have d = -0.5"),
        (sb.ARFIMA(d=0.3, phi=1), "Not stationary: d = 1.3.", "1.3 in all"),
        (sb.ARFIMA(d=0.8, theta=-1), "Stationary, with negative memory.", "-0.2 in all"),
        (sb.ARFIMA(d=0.3, phi=1.1), "Explosive.", "grows by 10%"),
        (sb.ARFIMA(d=0.3, theta=2), "Stationary, with long memory.", "not invertible"),
        (sb.Trend(slope=1) + sb.ARFIMA(), "Trend-stationary.", "But it has a trend"),
        (sb.LevelShift() + sb.ARFIMA(d=0.6), "Not stationary: d = 0.6.", "also has a shift"),
        (sb.RandomWalk() + sb.ARFIMA(), "Not stationary: a unit root.", "of one part"),
        (sb.WhiteNoise() + sb.ARFIMA(d=-0.3), "Stationary.", "rest is white noise"),
    ],
    ids=repr,
)
def test_verdicts(process, headline, words):
    assert process.verdict.headline == headline and words in process.verdict.details
    assert all(chart.description for chart in process.charts(50))


def test_words():
    process = sb.ARFIMA(d=0.3, phi=0.2) + sb.LevelShift(size=2)
    assert process.in_words == "ARFIMA(1,d,0) with d = 0.3 and φ = 0.2, plus a level shift of 2"
    assert "(1 - 0.2 B)(1 - B)^0.3 uₜ = εₜ" in process.equation.text
    assert sb.stationary_relative(sb.ARFIMA(d=0.8))[0] == sb.ARFIMA(d=-0.2)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: sb.ARFIMA(d=0.6).acf(), "not stationary, having a memory of d = 0.6"),
        (lambda: sb.ARFIMA(shocks=sb.ChangingVariance()), "constant variance"),
        (lambda: sb.ARFIMA(phi=0.99999), "up to 0.9999"),
        (lambda: (sb.ARFIMA() + sb.AR(phi=0.5)).impulse_response(), "no single ARIMA"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(sb.InputError, match=words):
        call()


@pytest.mark.parametrize("d", [0.5, 0.6, 0.99, 1.2, 1.7])
def test_no_rate_is_size_or_power_between_stationarity_and_a_unit_root(d):
    tests = [sb.ADF(), sb.DFGLS(), sb.PhillipsPerron(), sb.ZivotAndrews(), sb.KPSS()]
    for test in [*tests, sb.LjungBox(), sb.McLeodLi(), sb.JarqueBera()]:
        found = test.truth(sb.ARFIMA(d=d) + sb.WhiteNoise(), 200)
        assert found == ("neither", f"d = {d}: neither stationary nor a unit root")


def test_marks_on_stationary_long_memory():
    process = sb.ARFIMA(d=0.3)
    assert sb.KPSS().truth(process, 200) == ("neither", "d = 0.3: stationary, but not I(0)")
    for test in sb.ADF(), sb.DFGLS(), sb.ZivotAndrews(), sb.VarianceRatio(), sb.LjungBox():
        assert test.truth(process, 200).kind == "power"
    assert sb.VarianceRatio().truth(sb.ARFIMA(d=0.8), 200).kind == "power"
    assert sb.JarqueBera().truth(process, 200) == ("size", "autocorrelated values")
    assert sb.ADF().truth(process + sb.RandomWalk(), 200).kind == "size"
    for estimator in sb.LeastSquaresAR(), sb.MaximumLikelihood(), sb.SelectedOrder():
        assert estimator.targets(process, 200) == {}
