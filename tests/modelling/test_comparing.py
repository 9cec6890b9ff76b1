"""Diebold-Mariano, Clark-West, and the evaluations that feed them."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import sandbox as sb

t = np.arange(1, 31)
A, B = np.sin(t / 3) + 0.3 * np.cos(t * t), 0.7 * np.sin(t / 4 + 0.4) + 0.2 * np.cos(3 * t)
Y = sb.AR(phi=0.5).simulate(120, seed=1)

# dm.test(A, B, h, power) of R's forecast 8.20.
R_DM_TEST = [
    (1, "absolute", 1.74200048, 0.09210693),
    (1, "squared", 1.97421707, 0.05794954),
    (3, "absolute", 1.05338684, 0.30086181),
    (3, "squared", 1.25440232, 0.21971245),
]


@pytest.mark.parametrize(("horizon", "loss", "statistic", "pvalue"), R_DM_TEST)
def test_diebold_mariano_agrees_with_r_in_any_units(horizon, loss, statistic, pvalue):
    for unit in 1, 1e200:
        found = sb.DieboldMariano(horizon=horizon, loss=loss, null="asymptotic")(unit * A, unit * B)
        assert (found.statistic, found.pvalue) == pytest.approx((statistic, pvalue), abs=1e-7)


def test_clark_west_is_a_one_sided_t_test_of_the_adjusted_losses():
    expected = stats.ttest_1samp(A**2 - (B**2 - (A - B) ** 2), 0, alternative="greater")
    found = sb.ClarkWest()(A, B)
    assert (found.statistic, found.pvalue) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("n", [12, 20, 100])
@pytest.mark.parametrize("horizon", [1, 2, 4])
def test_the_default_holds_its_size_on_overlapping_errors(n, horizon):
    errors = sb.MA(theta=[1.0] * (horizon - 1) or 0).simulate(n, paths=16_000, seed=n)
    rate = sb.DieboldMariano(horizon=horizon)(errors[::2], errors[1::2]).rejects().mean()
    assert 0.02 < rate < 0.05 + 3 * 0.0025


def test_in_a_study_a_path_is_the_differential_or_feeds_two_models():
    processes = {"noise": sb.WhiteNoise(), "mean": sb.AR(phi=0, constant=0.5), "AR": sb.AR(phi=0.5)}
    tests = {"DM": sb.DieboldMariano(), "CW": sb.OnForecasts(test=sb.ClarkWest(), window=25)}
    table = sb.Study(processes, tests, 60, replications=2000).run().table()
    table = table.set_index(["process", "test"])
    assert table.kind.to_dict() == {
        **dict.fromkeys([("noise", "DM"), ("noise", "CW"), ("mean", "CW"), ("AR", "DM")], "size"),
        **dict.fromkeys([("mean", "DM"), ("AR", "CW")], "power"),
    }
    power = stats.nct.sf(stats.t.isf(0.025, 59), 59, 0.5 * 60**0.5)
    assert table.rate["mean", "DM"] == pytest.approx(power, abs=0.015)
    assert 0.025 < table.rate["noise", "CW"] < 0.065 and table.rate["AR", "CW"] > 0.6


@pytest.mark.parametrize("window", [None, 40])
def test_a_contest_in_a_study_is_that_of_two_rolling_evaluations(window):
    scored = [sb.fit(Y, (p, 0, 0)).rolling_origin(2, 59, window=window) for p in (0, 1)]
    contest = sb.OnForecasts(test=sb.DieboldMariano(horizon=2), window=window)(Y)
    found = sb.DieboldMariano()(*scored)
    assert (found.statistic, found.pvalue) == pytest.approx((contest.statistic, contest.pvalue))
    assert found.test.horizon == 2


def test_what_cannot_be_compared_is_refused():
    fit, test = sb.fit(Y), sb.DieboldMariano()
    for arguments, words in [
        ((fit.holdout(),), "share one origin"),
        ((fit.rolling_origin(1), fit.rolling_origin(2)), "same series, origins and horizon"),
        ((fit.rolling_origin(), A), "not one of each"),
        ((A, B[1:]), r"shapes are \(30,\) and \(29,\)"),
        ((A, -A), "always differ by the same"),
    ]:
        with pytest.raises(sb.InputError, match=words):
            test(*arguments)
    with pytest.raises(sb.InputError, match="any window must lie between"):
        sb.OnForecasts(window=100)(Y)


def test_a_fixed_window_sees_only_its_own_values():
    found = sb.fit(Y).rolling_origin(horizon=3, origins=5, window=30)
    expected = [sb.fit(Y[end - 30 : end]).forecast(3) for end in range(113, 118)]
    assert found.forecast == pytest.approx([each.mean[2] for each in expected])
    assert found.upper == pytest.approx([each.interval()[1][2] for each in expected])
    assert "windows of 30" in found.title
    with pytest.raises(sb.InputError, match="Too little is left to fit in a window"):
        sb.fit(Y).rolling_origin(window=3)


def test_the_chart_puts_each_forecast_at_the_date_that_it_is_for():
    series = pd.Series(Y, pd.date_range("2010-01-01", periods=120, freq="MS"))
    for found in sb.fit(series).holdout(6), sb.fit(series).rolling_origin(4, 6):
        marks = {mark.label: mark for mark in found.chart().marks}
        assert list(marks["forecast"].x) == list(series.index[-6:].to_numpy())
        assert list(marks["forecast"].y) == list(found.forecast)
        assert list(marks["what happened"].y[-6:]) == list(found.actual) == list(Y[-6:])
