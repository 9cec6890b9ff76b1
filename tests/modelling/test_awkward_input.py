import numpy as np
import pandas as pd
import pytest

import sandbox as sb

e = np.random.default_rng(0).standard_normal(120)
w, t = e.cumsum(), np.arange(120)
MONTHS = pd.date_range("2000", periods=120, freq="MS")


def test_date_objects_are_dates():
    y = pd.Series(w + 10 * np.sin(t * np.pi / 6), MONTHS.date)[::-1]
    best = sb.select(y).best
    assert best.model.seasonal[3] == 12
    assert best.forecast(1).dates[0] == pd.Timestamp("2010-01-01")
    assert sb.rolling_tests(y, 60).table.index[-1] == pd.Timestamp("2010-01-01")


@pytest.mark.parametrize("index", [t[::-1], MONTHS.astype(str), MONTHS[0 * t]])
def test_an_index_that_is_no_time_gives_way_to_t(index):
    forecast = sb.fit(pd.Series(w, index), (0, 1, 0)).forecast(2)
    assert list(forecast.dates) == [121, 122] and forecast.mean[0] == w[-1]
    assert "After 2 steps" in forecast.chart().description


def test_a_value_without_a_date_is_refused():
    y = pd.Series(w, MONTHS.where(t != 5))
    for use in (lambda y: sb.fit(y).forecast(), sb.select, sb.analyze):
        with pytest.raises(sb.InputError, match=r"NaT.* position 5"):
            use(y)


@pytest.mark.parametrize("index", [MONTHS, MONTHS.to_period(), 1900 + t])
@pytest.mark.parametrize("dropped", [[], [7]])
def test_statsmodels_can_forecast_whatever_the_dates(index, dropped):
    y = pd.Series(w, index)
    model = sb.fit(y.drop(y.index[dropped]), (1, 1, 0))
    theirs = model.to_statsmodels().forecast(3)
    assert list(theirs) == pytest.approx(model.forecast(3).mean)
    if not dropped and hasattr(index, "year"):
        assert list(theirs.index) == list(model.forecast(3).dates)


def test_forecasts_that_overflow_are_refused():
    explosive = sb.fit_ar(1.2**t + e)
    with pytest.raises(sb.InputError, match=r"horizon of at most 1,9\d\d"):
        explosive.forecast(5000)
    assert np.isfinite(explosive.forecast(1900).se).all()
    with pytest.raises(sb.InputError, match="fitted to logs"):
        sb.fit(1000 + w, (0, 1, 0)).forecast().exp()


@pytest.mark.parametrize("unit", [1e-200, 1e200])
def test_units_that_cannot_be_squared_are_refused(unit):
    for use in (sb.fit_ar, sb.fit_trend, sb.analyze, lambda y: sb.fit(y).holdout()):
        with pytest.raises(sb.InputError, match="Rescale"):
            use(unit * w)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("fit", [sb.fit_ar, sb.fit_trend, lambda y: sb.fit(y, (1, 1, 1))])
def test_rows_of_a_batch_fail_alone_and_quietly(fit):
    batch = fit(np.array([w, 0 * w, np.inf * w]))
    assert sorted(np.concatenate(list(batch.failures.values()))) == [1, 2]
    means = batch.forecast(2).mean
    assert means[0] == pytest.approx(fit(w).forecast(2).mean) and np.isnan(means[1:]).all()


@pytest.mark.filterwarnings("error")
def test_mase_is_undefined_after_a_flat_start():
    scores = sb.fit(np.r_[np.zeros(50), e[:20]], (0, 0, 0)).rolling_origin(1, 25).scores
    assert np.isnan(scores["model"]["MASE"]) and scores["model"]["RMSE"] > 0


def test_growth_that_quickens_is_differenced_again_after_the_season():
    y = 0.0005 * np.arange(480) ** 2 + 30 * np.sin(np.arange(480) * np.pi / 6)
    y += sb.ARIMA(phi=0.9, seasonal_d=1, period=12).simulate(480, seed=1)
    yearly = y[12:] - y[:-12]
    assert sb.ADF(lags="bic")(yearly).rejects() and sb.KPSS()(yearly).rejects(0.01)
    selection = sb.select(y, period=12, max_p=1, max_q=1, max_seasonal=0)
    assert selection.best.model.difference_lags == [1, 12]


def test_a_smooth_curve_is_differenced_twice():
    selection = sb.select(t**3.0, max_p=0, max_q=0)
    assert selection.best.model.order[1] == 2


@pytest.mark.parametrize(
    ("process", "order", "kind"),
    [
        (sb.RandomWalk() + sb.WhiteNoise(), (0, 1, 1), "size"),
        (sb.AR(phi=0.8) + sb.WhiteNoise(), (1, 0, 1), "size"),
        (sb.ARMA(phi=0.5, theta=-0.5), (0, 0, 0), "size"),
        (sb.WhiteNoise(), (0, 1, 1), "size"),
        (sb.AR(phi=1), (0, 1, 0), "size"),
        (sb.RandomWalk(), (1, 0, 0), "size"),
        (sb.RandomWalk() + sb.WhiteNoise(), (0, 1, 0), "power"),
        (sb.WhiteNoise(), (0, 1, 0), "power"),
        (sb.Trend(slope=0.1) + sb.WhiteNoise(), (0, 0, 0), "power"),
    ],
    ids=repr,
)
def test_a_model_is_right_however_the_process_is_written(process, order, kind):
    test = sb.OnResiduals(order=order)
    assert test.truth(process, 200).kind == kind
    rate = test(process.simulate(200, paths=400, seed=1)).rejects().mean()
    assert rate < 0.1 if kind == "size" else rate > 0.9


def test_residual_tests_check_their_options_at_once():
    with pytest.raises(sb.InputError, match="OnResiduals itself"):
        sb.OnResiduals(test=sb.LjungBox(null="simulated"))
    with pytest.raises(sb.InputError, match="lags must exceed"):
        sb.OnResiduals(test=sb.LjungBox(lags=2), order=(2, 0, 1))
    for right in ({"null": "simulated"}, {"test": sb.LjungBox(model_df=1)}):
        assert sb.OnResiduals(adjust=False, **right).truth(sb.AR(phi=0.5), 100) == ("size", "")


def test_a_check_of_too_few_residuals_says_so():
    with pytest.raises(sb.InputError, match="6 residuals, not 5"):
        sb.fit(e[:5], (0, 0, 0)).check()
