"""Moments taken across paths at fixed dates, against the exact ones."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

import sandbox as sb

N, PATHS = 30, 40_000
LAWS = [
    sb.Gaussian(),
    sb.StudentT(9),
    sb.Skewed(-1.5),
    sb.Uniform(),
    sb.ARCH(0.25),
    sb.GARCH(0.08, 0.85),
    sb.ChangingVariance(3, at=0.4),
    sb.ChangingVariance(0.3),
]
PROCESSES = [
    sb.WhiteNoise(constant=2, sigma=3),
    sb.RandomWalk(drift=0.2, start=4),
    sb.AR(phi=0.95, constant=1),
    sb.AR(phi=[1.2, -0.5], constant=1, start=-3),
    sb.AR(phi=[0.7, 0.3], constant=1),
    sb.AR(phi=-1, constant=1),
    sb.AR(phi=1.05, constant=0.5),
    sb.MA(theta=[1, -0.5]),
    sb.ARMA(phi=[0.5, 0.3], theta=[-0.5, 0.4, 0.2]),
    sb.ARIMA(phi=0.6, theta=0.4, d=2, constant=0.1),
    sb.ARIMA(phi=0.3, seasonal_phi=0.7, seasonal_theta=0.4, period=4),
    sb.ARIMA(theta=-0.4, seasonal_theta=-0.6, d=1, seasonal_d=1, period=12, constant=0.1),
    sb.Trend(intercept=1, slope=0.5, higher=0.01) + sb.Seasons(effects=[1, -2, 4]) + sb.AR(phi=0.7),
    sb.LevelShift(size=3) + sb.TrendBreak(slope=0.2, at=0.7) + sb.RandomWalk() + sb.MA(theta=0.5),
    *(sb.ARMA(phi=0.8, theta=0.3, sigma=2, shocks=law) for law in LAWS),
    *(sb.ARIMA(phi=0.5, d=1, shocks=law) for law in LAWS[1::2]),
]


def assert_means(values, expected):
    errors = values.std(axis=0) / np.sqrt(len(values))
    assert (abs(values.mean(axis=0) - expected) < 4.5 * errors).all()


@pytest.mark.parametrize("process", PROCESSES, ids=repr)
def test_means_variances_and_covariances(process):
    paths = process.simulate(N, paths=PATHS, seed=1)
    assert_means(paths, process.mean(N))
    deviations = paths - process.mean(N)
    assert_means(deviations**2, process.variance(N))
    for s, t in (1, 2), (1, 13), (11, 15), (20, 30):
        assert_means(deviations[:, s - 1] * deviations[:, t - 1], process.covariance(s, t, n=N))


@pytest.mark.parametrize("process", PROCESSES, ids=repr)
def test_differenced_and_detrended_theory_follows_from_the_covariance_matrix(process):
    covariance, mean = process.covariance_with(np.eye(N)), process.mean(N)
    assert_allclose(np.diag(covariance), process.variance(N), rtol=1e-9)
    line = np.vander(np.arange(N), 2)
    maps = {
        "differences": np.diff(np.eye(N), axis=0),
        "detrended": np.eye(N) - line @ np.linalg.pinv(line),
    }
    for view, matrix in maps.items():
        ensemble = process.ensemble(N, paths=2, seed=4, view=view)
        assert_allclose(ensemble.variance, np.diag(matrix @ covariance @ matrix.T), rtol=1e-7)
        assert_allclose(ensemble.mean, matrix @ mean, atol=1e-9)
        assert_allclose(ensemble.paths, process.simulate(N, paths=2, seed=4) @ matrix.T, atol=1e-9)
    assert_allclose(process.differenced().mean(N)[1:], np.diff(mean), atol=1e-9)


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        (sb.StudentT(3), stats.t(3, scale=np.sqrt(1 / 3))),
        (sb.Uniform(), stats.uniform(-np.sqrt(3), 2 * np.sqrt(3))),
        (sb.Skewed(4), stats.lognorm(np.sqrt(np.log(2)), loc=-1, scale=np.sqrt(0.5))),
    ],
)
def test_shocks_have_their_law(law, reference):
    shocks = sb.WhiteNoise(shocks=law).simulate(100_000, seed=1)
    assert stats.kstest(shocks, reference.cdf).pvalue > 0.001
    assert reference.var() == pytest.approx(1)
    if np.isfinite(law.kurtosis):
        assert law.kurtosis == pytest.approx(3 + reference.stats("k"))


def test_the_first_value_already_has_the_stationary_shape():
    first = sb.AR(phi=0.8, shocks=sb.Skewed(2)).simulate(1, paths=400_000, seed=1)
    assert_means(first**3, 2 / (1 - 0.8**3))
    law = sb.GARCH(0.1, 0.8)
    assert_means(sb.WhiteNoise(shocks=law).simulate(1, paths=200_000, seed=1) ** 4, law.kurtosis)
