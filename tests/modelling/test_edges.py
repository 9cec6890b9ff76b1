import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import sandbox as sb

e = np.random.default_rng(0).standard_normal(200)
w, a, t = e.cumsum(), lfilter([1], [1, -0.6], e), np.arange(200)


def test_results_do_not_depend_on_units():
    assert sb.fit((a.cumsum() + 100) * 1e4, (1, 1, 0)).process.phi[0] == pytest.approx(
        0.65, abs=0.01
    )


@given(seed=st.integers(0, 10**6), shift=st.floats(-1e6, 1e6), power=st.floats(-30, 30))
def test_shifts_scales_and_batches(seed, shift, power):
    paths = sb.ARMA(phi=0.7, theta=0.4).simulate(120, paths=3, seed=seed)
    batch, moved = sb.fit(paths, (1, 0, 1)), sb.fit(10**power * (paths + shift), (1, 0, 1))
    assert [sb.fit(y, (1, 0, 1)).loglik for y in paths] == list(batch.loglik)
    assert moved.loglik + 120 * power * np.log(10) == pytest.approx(batch.loglik, abs=1e-5)
    assert moved.coefficients["phi1"] == pytest.approx(batch.coefficients["phi1"], abs=1e-4)
    assert moved.forecast(3).se / 10**power == pytest.approx(batch.forecast(3).se, rel=1e-3)


def test_the_first_differenced_values_yield_no_residual():
    fit = sb.fit(500 + a.cumsum(), (0, 1, 0))
    assert len(fit.residuals) == 199 and sb.LjungBox()(fit.residuals).pvalue < 1e-30


def test_ljung_box_on_residuals_loses_a_degree_for_each_arma_coefficient_only():
    check = sb.fit(a, (1, 0, 1), seasonal=(1, 0, 0, 4)).check(12)
    assert check.ljung_box.textbook.null_distribution == "asymptotic χ²(9)"
    assert check.share_beyond(2) == np.mean(abs(check.standardised) > 2)
    assert len(check.charts()) == 5


def test_selection_never_compares_across_differences_and_ignores_units():
    small, large = sb.select(a), sb.select(100 * a)
    assert small.best.model == large.best.model and small.best.model.order[1] == 0
    assert {order[1] for order in small.table().order} == {0}


@pytest.mark.parametrize("search", ["stepwise", "grid"])
def test_no_arma_terms_is_a_candidate_and_drift_is_considered(search):
    options = {"criterion": "bic", "search": search, "max_p": 2, "max_q": 2}
    assert sb.select(e, **options).best.model.order == (0, 0, 0)
    assert sb.select(w, **options).best.name == "ARIMA(0,1,0)"
    best = sb.select(w + 0.5 * t, **options).best
    assert best.name == "ARIMA(0,1,0) with drift"
    assert np.diff(best.forecast(5).mean) == pytest.approx(0.5 + e[1:].mean())
    assert sb.select(0.1 * t + e, **options).best.name == "ARIMA(0,0,0) with a trend"


def test_too_few_values_and_degenerate_series_are_refused():
    with pytest.raises(sb.InputError, match="needs at least 28 values, not 13"):
        sb.fit(e[:13], (0, 1, 1), seasonal=(0, 1, 1, 12))
    for y, order in (
        (np.full(30, 0.1), (1, 0, 0)),
        (1e6 + 0.1 * t, (0, 1, 1)),
        (1e6 + t / 7, (0, 2, 0)),
    ):
        with pytest.raises(sb.InputError, match="no variance"):
            sb.fit(y, order, trend="c")
    with pytest.raises(sb.InputError, match="no variance"):
        sb.select(np.full(30, 0.1))
    with pytest.raises(sb.InputError, match=r"order must be \(p, d, q\)"):
        sb.fit(e, 1)


def test_a_fit_that_fails_is_shown_as_such_and_never_chosen():
    cycle = np.sin(t / 2)
    batch = sb.fit(np.array([a, cycle, np.full(200, np.nan)]), (2, 0, 0))
    assert list(batch.converged) == [True, False, False]
    assert np.isnan([batch.loglik[1:], batch.forecast(1).mean[1:, 0]]).all()
    assert sorted(np.concatenate(list(batch.failures.values()))) == [1, 2]
    selection = sb.select(cycle, d=0, search="grid", max_p=2, max_q=0)
    assert selection.best.converged and "failed" in str(selection)
    assert selection.table().note.str.startswith("failed").sum() == 2


def test_an_ma_estimate_of_exactly_minus_one_is_kept_by_studies_and_passed_over_by_select():
    process = sb.MA(theta=-0.9)
    estimators = {"ML": sb.MaximumLikelihood(order=(0, 0, 1))}
    results = sb.Study([process], estimators=estimators, n=100, replications=3000).run()
    theta = results.values(repr(process), "ML", 100, "theta1")
    share = results.estimates().set_index("quantity").loc["on_boundary"]
    assert (
        share["mean"] == (theta == -1).mean() == pytest.approx(0.59, abs=0.01 + 3 * share.mean_se)
    )
    assert share.failures == 0
    selection = sb.select(results.path(repr(process), 100, np.argmin(theta)))
    assert not selection.best.on_boundary and "possibly over-differenced" in str(selection)


def test_forecasts_carry_dates_when_one_is_missing_or_the_newest_is_first():
    series = pd.Series(w, pd.date_range("2000-01-01", periods=200, freq="MS"))
    expected = sb.fit(series, (1, 1, 0)).forecast(3).table()
    assert list(expected.index) == list(pd.date_range("2016-09-01", periods=3, freq="MS"))
    pd.testing.assert_frame_equal(sb.fit(series[::-1], (1, 1, 0)).forecast(3).table(), expected)
    gapped = sb.fit(series.drop(series.index[50]), (1, 1, 0)).forecast(3)
    assert list(gapped.dates) == list(expected.index)
    assert gapped.chart().marks[0].x[-1] == np.datetime64("2016-11-01")


def test_mape_is_undefined_across_zero_and_the_rest_stand_beside_the_naive_forecast():
    found = sb.fit(a, (1, 0, 0)).holdout(20)
    errors = a[180:] - sb.fit(a[:180], (1, 0, 0)).forecast(20).mean
    model, naive = found.scores["model"], found.scores["naive"]
    assert np.isnan(model["MAPE"]) and "crosses zero" in str(found)
    assert (model["MSE"], model["MAE"]) == pytest.approx((np.mean(errors**2), abs(errors).mean()))
    assert model["MASE"] == pytest.approx(model["MAE"] / abs(np.diff(a[:180])).mean())
    assert naive["MAE"] == pytest.approx(abs(a[180:] - a[179]).mean())
    shifted = sb.fit(a + 50, (1, 0, 0)).holdout(20).scores["model"]
    assert shifted["MAPE"] == pytest.approx(np.mean(abs(errors) / (a[180:] + 50)))


def test_rolling_evaluation_scores_step_h_and_sees_nothing_after_the_origin():
    found = sb.fit(a, (1, 0, 0)).rolling_origin(horizon=4, origins=6)
    assert list(found.origins) == list(range(191, 197)) and list(found.actual) == list(a[194:])
    expected = [sb.fit(a[:origin], (1, 0, 0)).forecast(4).mean[3] for origin in found.origins]
    assert found.forecast == pytest.approx(expected) and list(found.naive) == list(a[190:196])


def test_a_forecast_of_logs_turned_back_tells_the_median_from_the_mean():
    logs = sb.fit(w / 10, (0, 1, 0)).forecast(30, known=True)
    draws = np.exp(logs.mean[-1] + logs.se[-1] * np.random.default_rng(1).standard_normal(10**6))
    last = logs.exp().table().iloc[-1]
    expected = np.median(draws), draws.mean(), draws.std(), *np.quantile(draws, [0.025, 0.975])
    assert tuple(last) == pytest.approx(expected, rel=0.005)
    assert logs.exp().chart().marks[-1].label == "median forecast"


def test_a_fitted_process_is_an_ordinary_one():
    truth = sb.ARIMA(phi=0.5, seasonal_d=1, seasonal_theta=-0.5, period=4, constant=0.4, sigma=2)
    fit = sb.fit(truth.simulate(3000, seed=1), (1, 0, 0), seasonal=(0, 1, 1, 4), trend="c")
    true = fit.model.true_coefficients(truth)
    assert true == pytest.approx({"phi1": 0.5, "seasonal_theta1": -0.5, "drift": 0.8, "sigma": 2})
    for name, se in fit.standard_errors.items():
        assert abs(fit.coefficients[name] - true[name]) < 3 * se
    assert fit.process.mean(400)[-1] == pytest.approx(100 * fit.coefficients["drift"])


def test_electrical_orders_get_a_seasonal_difference():
    assert sb.select(sb.example("electrical"), max_seasonal=1).best.model.seasonal[1::2] == (1, 12)


@pytest.mark.parametrize(
    ("process", "order"),
    [
        (sb.WhiteNoise(), (0, 0, 0)),
        (sb.AR(phi=[1.0, -0.5]), (2, 0, 0)),
        (sb.MA(theta=0.7), (0, 0, 1)),
        (sb.ARIMA(phi=0.6, d=1), (1, 1, 0)),
    ],
)
def test_the_correlogram_usually_suggests_the_true_order(process, order):
    found = [sb.suggest_order(y).order for y in process.simulate(400, paths=60, seed=1)]
    assert found.count(order) > 45


def test_studies_of_bias_selection_coverage_and_residual_tests():
    tests = {f"{adjust}": sb.OnResiduals(adjust=adjust) for adjust in (True, False)}
    estimators = {"LS": sb.LeastSquaresAR(), "IC": sb.SelectedOrder(), "F": sb.ForecastErrors()}
    study = sb.Study({"AR": sb.AR(phi=0.6)}, tests, 200, estimators=estimators, replications=6000)
    results = study.run()
    found = results.estimates().set_index("quantity")
    assert found.bias.phi1 == pytest.approx(
        -(1 + 3 * 0.6) / 200, abs=3 * found.bias_se.phi1
    )  # Kendall
    # Two spare lags: AIC declines both when χ²(1) < 2 and χ²(2) < 4, which is 78.7% of the time.
    assert found["mean"].aic_found == pytest.approx(0.787, abs=3 * found.mean_se.aic_found)
    assert found["mean"].bic_found > 0.96
    assert found.coverage.step1 == pytest.approx(0.947, abs=3 * found.coverage_se.step1)
    verdicts = results.size_check().set_index("test").verdict
    assert dict(verdicts) == {"True": "on target", "False": "undersized"}
    assert results.frequencies("aic_p", "aic_q").share.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("step", "last"), [("YS", "2282-01-01"), ("7D", "2262-05-21"), ("240h", "2262-07-20")]
)
@pytest.mark.parametrize("zone", [None, "UTC"])
def test_forecast_dates_go_past_the_end_of_nanosecond_time(step, last, zone):
    dates = pd.date_range(end="2262-01-01", periods=50, freq=step, unit="ns", tz=zone)
    assert str(sb.fit(pd.Series(a[:50], dates)).forecast(20).dates[-1].date()) == last
