"""What `Fitted` gives every model, shown on one that is no ARMA and has no σ."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.api import OLS, add_constant

import sandbox as sb
from sandbox.modelling import Fitted

ALPHAS = np.linspace(0.01, 1, 100)
PATHS = (sb.RandomWalk() + sb.WhiteNoise(sigma=2)).simulate(300, paths=3, seed=1)
Y = PATHS[0]


class Smoothing(Fitted):
    """Simple exponential smoothing, with α chosen from a grid."""

    name, parameter_count, model_df = "Exponential smoothing", 2, 1

    def __init__(self, y):
        super().__init__(y)
        rows, self.nobs = np.arange(len(self.paths)), self.paths.shape[1] - 1
        level, errors = self.paths[:, :1] + 0 * ALPHAS, []
        for values in self.paths.T[1:]:
            errors.append(values[:, None] - level)
            level = level + ALPHAS * errors[-1]
        best = np.square(errors).sum(axis=0).argmin(axis=1)
        left, self.level, self.alpha = (
            np.array(errors).T[best, rows],
            level[rows, best],
            ALPHAS[best],
        )
        self.scale = np.sqrt(np.mean(left**2, axis=1, keepdims=True))
        self.coefficients = self.named(alpha=self.alpha)
        self.standard_errors = self.named(alpha=np.sqrt(self.alpha * (2 - self.alpha) / self.nobs))
        self.residuals = self.per_path(left)
        self.standardised_residuals = self.per_path(left / self.scale)
        self.loglik = self.per_path(stats.norm.logpdf(left, scale=self.scale).sum(axis=1))

    def predict(self, horizon):
        growth = 1 + np.outer(self.alpha**2, np.arange(horizon))
        return np.outer(self.level, np.ones(horizon)), self.scale * np.sqrt(growth)


def test_it_has_a_table_intervals_and_criteria():
    model, twin = Smoothing(Y), sb.fit(Y, (0, 1, 1))  # α = 1 + θ
    alpha, se = model.coefficients["alpha"], model.standard_errors["alpha"]
    assert alpha == pytest.approx(1 + twin.coefficients["theta1"], abs=0.02)
    ends = "{:.3g} to {:.3g}".format(*stats.t.interval(0.95, 298, alpha, se))
    row = ["α", f"{alpha:.4g}", f"{se:.3g}", ends, "< 0.001", "0.39"]
    assert model.table({"alpha": 0.39}).rows == [row]
    known = model.intervals(0.9, known=True)["alpha"]
    assert known == pytest.approx(stats.norm.interval(0.9, alpha, se))
    assert (model.aic, model.aicc, model.bic) == pytest.approx(
        -2 * model.loglik + np.array([4, 4 + 12 / 296, 2 * np.log(299)])
    )
    assert f"AIC {model.aic:.2f}" in model.summary() and model.status == "converged"


def test_it_is_checked_and_forecasts_with_dates():
    model = Smoothing(pd.Series(Y, pd.period_range("2000-01", periods=300, freq="M")))
    check = model.check(8)
    assert check.ljung_box.pvalue == sb.LjungBox(lags=8, model_df=1)(check.standardised).pvalue
    assert check.standardised == pytest.approx(model.residuals / model.scale[0])
    assert check.x[0] == np.datetime64("2000-02-01") and len(check.charts()) == 5
    ours, twin = model.forecast(6).table(), sb.fit(Y, (0, 1, 1)).forecast(6).table()
    assert str(ours.index[0]) == "2025-01"
    assert ours.to_numpy() == pytest.approx(twin.to_numpy(), abs=0.2)


def test_it_is_evaluated_on_values_that_it_never_saw():
    held = Smoothing(Y).holdout(10)
    assert list(held.forecast) == list(Smoothing(Y[:290]).forecast(10).mean)
    rolled = Smoothing(Y).rolling_origin(horizon=2, origins=40)
    assert list(rolled.forecast) == [Smoothing(Y[:t]).forecast(2).mean[1] for t in range(259, 299)]
    assert rolled.scores["model"]["MSE"] < rolled.scores["naive"]["MSE"]


@pytest.mark.parametrize(
    "fit", [Smoothing, sb.fit_ar, sb.fit_trend, lambda y: sb.fit(y, (1, 1, 1), trend="c")]
)
def test_a_batch_has_the_intervals_and_criteria_of_each_path(fit):
    batch = fit(PATHS)
    for row, one in enumerate(map(fit, PATHS)):
        assert (batch.aicc[row], batch.bic[row]) == pytest.approx((one.aicc, one.bic))
        assert one.intervals().keys() == one.standard_errors.keys()
        for name, (lower, upper) in batch.intervals(0.8).items():
            assert (lower[row], upper[row]) == pytest.approx(one.intervals(0.8)[name])
            assert {type(end) for end in one.intervals()[name]} == {float}
    with pytest.raises(sb.InputError, match="this is a batch"):
        batch.holdout()


def test_intervals_are_those_of_studies_and_fail_with_their_path():
    paths = np.vstack([PATHS, np.ones(300)])
    lower, upper = sb.fit(paths, (1, 1, 0)).intervals(0.95)["phi1"]
    assert np.isnan([lower[3], upper[3]]).all() and (lower < upper)[:3].all()
    process = sb.AR(phi=0.5)
    estimators = {"ML": sb.MaximumLikelihood(), "LS": sb.LeastSquaresAR()}
    results = sb.Study({"AR": process}, estimators=estimators, n=50, replications=5).run()
    for name, fit in {"ML": sb.fit, "LS": sb.fit_ar}.items():
        stored = [results.values("AR", name, 50, f"phi1.{end}")[2] for end in ("lower", "upper")]
        assert stored == pytest.approx(fit(results.path("AR", 50, 2)).intervals()["phi1"])
    with pytest.raises(sb.InputError, match=r"coverage must be .* below 1\), not 95"):
        sb.fit(Y).intervals(95)


def test_least_squares_fits_have_the_gaussian_likelihood_and_count_the_variance():
    for ours, theirs in [
        (sb.fit_ar(Y), OLS(Y[1:], add_constant(Y[:-1])).fit()),
        (sb.fit_ar(Y, trend="n"), OLS(Y[1:], Y[:-1]).fit()),
        (sb.fit_trend(Y), OLS(Y, add_constant(np.arange(300.0))).fit()),
    ]:
        assert (ours.loglik, ours.aic) == pytest.approx((theirs.llf, theirs.aic + 2))
    assert sb.fit_trend(Y[:4]).aicc == np.inf
