"""GARCH fits against a plain likelihood, arch and a published benchmark, and their intervals."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats

import sandbox as sb
from benchmarks.volatility import hard_series, shortfall

DEM_GBP = Path(__file__).parents[3] / "shared" / "reference" / "dem_gbp_returns.csv"
USUAL = sb.WhiteNoise(shocks=sb.GARCH(0.1, 0.85))
FULL = sb.AR(phi=0.3, constant=1, sigma=2, shocks=sb.GARCH(0.06, 0.8, 0.15, sb.StudentT(6)))
E = np.random.default_rng(0).standard_normal(200)


def plain(y, c):
    """Each value's residual, variance and log density, and the next variance."""

    def lags(stem):
        return [value for name, value in c.items() if name.startswith(stem)]

    phi, gaps = lags("phi"), y - c["mean"]
    e = np.convolve(gaps, [1, *(-value for value in phi)], "valid")
    start = np.mean(e**2)
    squares, falls, h = [start] * 6, [start / 2] * 6, [start] * 6
    for value in [*e, 0]:
        parts = (lags("alpha"), squares), (lags("gamma"), falls), (lags("beta"), h)
        h.append(c["omega"] + sum(w * x[-k] for ws, x in parts for k, w in enumerate(ws, 1)))
        squares.append(value**2), falls.append(min(value, 0) ** 2)
    sd, df = np.sqrt(h[6:-1]), c.get("df")
    logs = stats.t.logpdf(e, df, 0, sd * np.sqrt(1 - 2 / df)) if df else stats.norm.logpdf(e, 0, sd)
    return e, sd**2, logs, h[-1]


MODELS = [
    {},
    {"asymmetric": True},
    {"innovations": "t"},
    {"asymmetric": True, "innovations": "t"},
    {"order": (3, 0)},
    {"order": (2, 2), "asymmetric": True, "innovations": "t", "ar": 2},
]


@pytest.mark.parametrize("options", MODELS, ids=str)
def test_the_fit_is_a_peak_of_the_plain_likelihood(options):
    y = FULL.simulate(400, seed=2)
    g = sb.fit_garch(y, **options)
    e, h, logs, after = plain(y, g.coefficients)
    assert g.loglik == pytest.approx(logs.sum(), abs=1e-6) and g.nobs == len(e)
    assert g.residuals == pytest.approx(e) and g.volatility**2 == pytest.approx(h)
    assert g.variance_forecast(1)[0] == pytest.approx(after)
    for name, value in g.coefficients.items():
        if abs(value) > 1e-6:  # not on its limit
            up, down = (
                plain(y, g.coefficients | {name: value * k})[2].sum() for k in (1.001, 0.999)
            )
            assert max(up, down) < logs.sum() + 1e-6, name


@pytest.mark.skipif(not DEM_GBP.exists(), reason="needs the shared folder")
def test_the_dem_gbp_benchmark():
    g = sb.fit_garch(pd.read_csv(DEM_GBP).iloc[:, -1])
    published = {"mean": -0.00619041, "omega": 0.0107614, "alpha1": 0.153134, "beta1": 0.805974}
    assert g.coefficients == pytest.approx(published, rel=1e-5)
    assert g.loglik == pytest.approx(-1106.608, abs=5e-4)


@pytest.mark.parametrize("options", [MODELS[0], MODELS[3]], ids=str)
def test_hard_series_reach_the_likelihood_of_arch(options):
    pytest.importorskip("arch")
    assert max(shortfall(y, **options) for y in hard_series(30)) < 0.01


def test_errors_are_the_sandwich_of_numerical_derivatives():
    y = sb.WhiteNoise(shocks=FULL.shocks).simulate(600, seed=1)
    g = sb.fit_garch(y, asymmetric=True)
    names, at = zip(*g.coefficients.items(), strict=True)
    de, dh, scores = (
        optimize.approx_fprime(at, lambda x, k=k: plain(y, dict(zip(names, x, strict=True)))[k])
        for k in range(3)
    )
    h = g.volatility[:, None] ** 2
    bread = np.linalg.inv(de.T @ (de / h) + dh.T @ (dh / h**2) / 2)
    expected = np.sqrt(np.diag(bread @ scores.T @ scores @ bread))
    assert list(g.standard_errors.values()) == pytest.approx(expected, rel=1e-4)


def test_errors_of_the_full_model_match_the_spread_of_its_estimates():
    g = sb.fit_garch(FULL.simulate(3000, paths=200, seed=1), asymmetric=True, innovations="t", ar=1)
    truth = sb.GARCHLikelihood(asymmetric=True, innovations="t", ar=1).targets(FULL, 3000)
    for name, values in g.coefficients.items():
        assert np.median(g.standard_errors[name]) == pytest.approx(values.std(), rel=0.2), name
        assert abs(np.median(values) - truth[name]) < 0.4 * values.std(), name


@pytest.mark.parametrize(("scale", "shift"), [(100, 0), (1e-8, 0), (1, 1e6)])
def test_results_follow_the_units(scale, shift):
    y = USUAL.simulate(800, seed=1)
    a, b = sb.fit_garch(y), sb.fit_garch(scale * y + shift)
    c = a.coefficients
    expected = c | {"mean": scale * c["mean"] + shift, "omega": scale**2 * c["omega"]}
    assert b.coefficients == pytest.approx(expected, rel=1e-6, abs=0)
    assert b.loglik == pytest.approx(a.loglik - 800 * np.log(scale))
    assert b.variance_forecast(5) / scale**2 == pytest.approx(a.variance_forecast(5))
    upper = b.forecast(3).interval()[1]
    assert (upper - shift) / scale == pytest.approx(a.forecast(3).interval()[1], rel=1e-3)
    assert (b.value_at_risk().quantile - shift) / scale == pytest.approx(a.value_at_risk().quantile)


def test_a_batch_is_its_series_and_a_failure_is_alone():
    paths = np.vstack([USUAL.simulate(300, paths=9, seed=1), np.ones(300), np.full(300, np.nan)])
    g = sb.fit_garch(paths)
    assert sorted(np.concatenate(list(g.failures.values()))) == [9, 10]
    found = g.intervals()["beta1"][0], g.pvalues["alpha1"], g.forecast(2).se[:, 1], g.half_life
    found += g.value_at_risk().value, g.value_at_risk(method="history").value
    assert np.isnan(np.array(found)[:, 9:]).all()
    for row in 0, 8:
        one = sb.fit_garch(paths[row])
        own = (
            one.intervals()["beta1"][0],
            one.pvalues["alpha1"],
            one.forecast(2).se[1],
            one.half_life,
        )
        own += one.value_at_risk().value, one.value_at_risk(method="history").value
        assert np.array(found)[:, row] == pytest.approx(own)


def test_noise_has_no_clustering_and_no_significant_beta():
    g = sb.fit_garch(E)
    assert g.coefficients["alpha1"] == 0 and not g.clustered
    assert g.pvalues["beta1"] == 1 and g.intervals()["beta1"] == (0, 1)
    assert "no clustering" in str(g) and "not identified" in g.table().rows[-1]
    assert g.process.shocks == sb.Gaussian()


def test_a_persistence_of_one_has_no_long_run_variance():
    g = sb.fit_garch(np.r_[E, 3 * E[::-1], 20 * E])
    assert g.persistence == 1 and g.half_life == g.long_run_variance == np.inf
    assert "no long-run variance and no half-life" in str(g)
    with pytest.raises(sb.InputError, match="persistence of 1"):
        g.process  # noqa: B018


@pytest.mark.parametrize(
    ("y", "options", "words"),
    [
        (E[:13], {}, "at least 50 values, not 13"),
        (np.full(99, 0.1), {}, "no variance"),
        (np.sin(np.arange(200) / 2), {"ar": 2}, "most values perfectly"),
        (E * 1e200, {}, "squared safely"),
        (np.r_[E, np.nan], {}, "position 200"),
        (E, {"order": (0, 1)}, "1 to 6 alphas"),
        (E, {"order": 1}, "order must be"),
        (E, {"innovations": "ged"}, "'normal' or 't'"),
    ],
)
def test_refusals(y, options, words):
    with pytest.raises(sb.InputError, match=words):
        sb.fit_garch(y, **options)


@pytest.mark.parametrize(
    ("law", "n", "paths"),
    [
        (sb.GARCH(0.1, 0.85), 1000, 2000),
        (sb.GARCH(0.05, 0.9), 1000, 1000),
        (sb.GARCH(0.1, 0.85, innovations=sb.StudentT(5)), 1000, 2000),
        (sb.GARCH(0.3, 0.3, innovations=sb.StudentT(5)), 250, 1000),
        (sb.GARCH(0.3, 0.3), 100, 1000),
    ],
    ids=repr,
)
def test_intervals_hold_their_coverage(law, n, paths):
    estimators = [sb.GARCHLikelihood()]
    study = sb.Study([sb.WhiteNoise(shocks=law)], (), n, estimators=estimators, replications=paths)
    coverage = study.run(progress=False, workers=1).estimates().set_index("quantity").coverage
    assert 0.92 <= coverage["alpha1"] <= 0.98
    assert coverage[["mean", "omega", "beta1"]].between(0.92, 0.99).all()


@pytest.mark.parametrize("options", MODELS[:2], ids=str)
def test_noise_is_seldom_called_clustered(options):
    g = sb.fit_garch(
        sb.WhiteNoise(shocks=sb.StudentT(6)).simulate(150, paths=600, seed=1), **options
    )
    intervals = g.intervals()
    assert 0.005 < g.clustered.mean() < 0.07
    for name in g.coefficients.keys() - {"omega"}:
        rejected, (lower, upper) = g.pvalues[name] < 0.05, intervals[name]
        assert rejected.mean() < 0.07, name
        assert np.mean(rejected != (lower * upper > 0)) < 0.005, name


@pytest.mark.parametrize("innovations", ["normal", "t"])
def test_forecast_intervals_cover_in_calm_and_in_storm(innovations):
    law = sb.StudentT(5) if innovations == "t" else sb.Gaussian()
    y = sb.WhiteNoise(shocks=sb.GARCH(0.2, 0.75, innovations=law)).simulate(250, paths=40, seed=1)
    g = sb.fit_garch(y, innovations=innovations)
    truth = {"mean": 0, "omega": 0.05, "alpha1": 0.2, "beta1": 0.75}
    sd = np.sqrt([plain(path, truth)[3] for path in y])
    exact = stats.t(5, 0, sd * 0.6**0.5) if innovations == "t" else stats.norm(0, sd)
    lower, upper = g.forecast(1).interval()
    covered = exact.cdf(upper[:, 0]) - exact.cdf(lower[:, 0])
    for half in sd < np.median(sd), sd > np.median(sd):
        assert covered[half].mean() == pytest.approx(0.95, abs=0.02)


def test_the_fitted_process_has_the_fit_s_theory_and_its_forecasts_return_to_it():
    g = sb.fit_garch(FULL.simulate(2000, seed=1), asymmetric=True, innovations="t", ar=1)
    process, far = g.process, g.forecast(400, known=True)
    assert g.half_life == pytest.approx(process.shocks.half_life)
    assert g.variance_forecast(400)[-1] == pytest.approx(process.sigma**2)
    assert (far.mean[-1], far.se[-1] ** 2) == pytest.approx(
        (process.mean(1)[0], process.variance(1)[0])
    )
    assert g.forecast(5).se == pytest.approx(far.se[:5], rel=0.1)
    fall, rise = g.news_impact([-3, 3])
    assert fall - rise == pytest.approx(9 * g.coefficients["gamma1"])
    assert g.holdout(5).failures == 0 and sb.news_impact_chart(g).marks and g.chart().marks


def test_checks_find_the_wrong_tails_and_clustering_that_is_left():
    y = sb.WhiteNoise(shocks=sb.GARCH(0.1, 0.88, innovations=sb.StudentT(5))).simulate(3000, seed=1)
    normal, heavy = sb.fit_garch(y).check(), sb.fit_garch(y, innovations="t").check()
    assert "The normal law is rejected" in str(normal) and "t law is not rejected" in str(heavy)
    assert str(heavy).startswith("No clustering") and "normal scores" in heavy.charts()[0].title
    assert str(sb.fit_garch(USUAL.simulate(3000, seed=1), (1, 0)).check()).startswith(
        "Some clustering"
    )
