import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from lessons import forecasting_risk as lesson
from tests.lessons.claims import says

LESSON = "17-forecasting-risk"


@pytest.mark.parametrize("asymmetric", [False, True])
@pytest.mark.parametrize("today", lesson.DAYS)
def test_forecasts_head_for_the_long_run_level(today, asymmetric):
    _, usual, _, forecast = lesson.outlook.run(today=today, asymmetric=asymmetric)[0].marks
    gaps = forecast.y**2 - usual.y**2
    assert (np.diff(abs(gaps)) < 0).all() and np.ptp(gaps[1:] / gaps[:-1]) < 1e-9
    assert (gaps[0] > 0) == (today[:4] in ("2008", "2011"))
    assert np.expm1(lesson.returns()["2008-10-15"] / 100) == pytest.approx(-0.09, abs=0.005)
    assert says(LESSON, "the index fell 9%", "It sinks, slowly")


def test_rises_hardly_raise_the_variance():
    impact = lesson.outlook.run(asymmetric=True)[1].marks[0].y
    fall, calm, rise = impact[[0, len(impact) // 2, -1]]
    assert rise - calm < 0.05 * (fall - calm)
    assert says(LESSON, "A fall, and a rise hardly at all")


def test_persistence_from_a_year_and_from_a_break():
    law = sb.GARCH(0.1, 0.85)
    year = sb.fit_garch(sb.WhiteNoise(shocks=law).simulate(250, paths=2000, seed=7))
    low, high = np.quantile(year.half_life, [0.05, 0.95], method="nearest")
    assert 0.5 < low < 1.5 and 70 < high < 150
    assert year.clustered.mean() == pytest.approx(0.8, abs=0.04)
    assert says(LESSON, f"is {law.half_life:.1f} days", "about 1 day to about 100", "a fifth")
    jump = sb.WhiteNoise(shocks=sb.ChangingVariance(2, at=0.5)).simulate(2000, paths=200, seed=7)
    assert sb.fit_garch(jump).persistence.min() > 0.99
    assert says(LESSON, "Almost exactly 1, every time")


def test_heavy_tails_at_two_levels():
    heavy, normal = stats.t(4, scale=0.5**0.5), stats.norm()
    for law in heavy, normal, stats.t(3):
        quantile = law.ppf(0.01)
        exact = -quantile, -law.expect(ub=quantile, conditional=True)
        assert lesson.tail(law, 0.01) == pytest.approx(exact, rel=1e-3)
    value, shortfall = np.divide(lesson.tail(heavy, 0.01), lesson.tail(normal, 0.01)) - 1
    assert says(LESSON, f"to {shortfall:.0%} above", f"only {value:.0%} above")
    assert says(LESSON, f"{-heavy.ppf(0.05):.2f} against {-normal.ppf(0.05):.2f}")


@pytest.mark.parametrize(
    ("values", "verdict", "rate", "claim"),
    [
        ({}, "The rate and independence are both rejected.", "1.4%", "Look at when"),
        ({"method": "model"}, "The rate is rejected.", "2.2%", "More: 2.2% of days"),
        ({"method": "filtered"}, "Neither test rejects.", "1.2%", "The rate is 1.2%"),
        ({"method": "riskmetrics"}, "The rate is rejected.", "2.2%", "fails the test of its rate"),
        ({"method": "riskmetrics", "peek": True}, "Independence is rejected.", "1.2%", "to 1.2%"),
    ],
)
def test_the_backtests_of_the_sp500(values, verdict, rate, claim):
    found = lesson.promises.run(**values)[-1]
    assert found.heading == verdict and f"or {rate}" in found.text and says(LESSON, claim)


def test_how_often_a_backtest_rejects():
    truth = sb.WhiteNoise(shocks=sb.GARCH(0.1, 0.85, innovations=sb.StudentT(5)))
    year, decade = truth.simulate(1250, paths=2000, seed=7), truth.simulate(3500, paths=400, seed=7)
    wrong = sb.Kupiec(refit=250)(year)
    assert wrong.breach_rate.mean() == pytest.approx(0.015, abs=0.001)
    assert wrong.rejects().mean() == pytest.approx(0.1, abs=0.025)
    assert sb.Kupiec(refit=250, days=2500)(decade).rejects().mean() == pytest.approx(0.7, abs=0.07)
    right = sb.Kupiec(refit=250, innovations="t")
    assert right(year).rejects().mean() < 0.04
    assert right.textbook()(year).rejects().mean() == pytest.approx(1 / 9, abs=0.025)
    assert says(LESSON, "half as often again", "one time in ten", "seven samples in ten", "in nine")
    exact, table = (lesson.caught.run(table=flag)[0].marks[1].x for flag in (False, True))
    assert set(table) - set(exact) == {0}
