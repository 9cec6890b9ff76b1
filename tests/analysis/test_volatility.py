"""The volatility and risk step, and the forecast that follows it."""

import numpy as np
import pytest
from scipy import stats

import sandbox as sb
from sandbox.charts.blocks import flattened
from tests.widgets.visitor import assert_presentable
from widgets import Link
from widgets.tools.your_data import your_data

LAW = sb.GARCH(0.15, 0.8)


def words(analysis, step="volatility"):
    *_, layout = analysis.stream(step)
    assert_presentable(flattened(layout))
    return " ".join(str(block) for block in flattened(layout) if not isinstance(block, sb.Chart))


def test_the_sp500_has_leverage_heavy_tails_and_a_backtest():
    prices = sb.example("sp500").iloc[-2000:]
    analysis = sb.analyze(prices, "log")
    found = analysis.volatility
    assert found.moves.to_numpy() == pytest.approx(np.diff(np.log(prices)))
    assert found.fit.coefficients["gamma1"] > 0.1 and found.fit.coefficients["df"] < 10
    assert len(found.backtests) == 4 and "Risk at 1% for 2019-01-01" in words(analysis)
    assert "follow the volatility" in words(analysis, "forecast")
    assert analysis.forecast(1).spread[0] == pytest.approx(found.fit.forecast(1).se[0], rel=0.05)


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (sb.AR(phi=0.5).simulate(300, seed=1), "No ARCH effects are found"),
        (sb.WhiteNoise(shocks=LAW).simulate(60, seed=1), "at least 100"),
        (np.tile([1.0, -1], 150), "that vary in size"),
    ],
)
def test_without_arch_effects_the_forecast_is_left_alone(y, expected):
    analysis = sb.analyze(y)
    assert analysis.volatility.fit is None and expected in words(analysis)
    assert np.array_equal(
        analysis.forecast(3).interval(), analysis.selection.forecast(3).interval()
    )


def test_errors_of_a_model_are_not_backtested_and_values_far_from_zero_skip_riskmetrics():
    said = words(sb.analyze(sb.AR(phi=0.7, shocks=LAW).simulate(600, seed=1)))
    assert "one-step error" in said and "has seen the whole series" in said
    said = words(sb.analyze(50 + sb.WhiteNoise(shocks=LAW).simulate(600, seed=1)))
    assert "Breaches of the 5%" in said and "RiskMetrics" not in said


@pytest.mark.parametrize("phi", [0.6, 1])
def test_intervals_cover_after_a_calm_and_after_a_storm(phi):
    shocks = sb.WhiteNoise(shocks=LAW).simulate(600, paths=200, seed=1)
    h, y = np.ones(200), np.zeros((200, 601))
    for t, e in enumerate(shocks.T):
        h, y[:, t + 1] = 0.05 + 0.15 * e**2 + 0.8 * h, phi * y[:, t] + e
    expected = 1 + (h[:, None] - 1) * 0.95 ** np.arange(4)
    sd = np.sqrt(expected @ phi ** (2.0 * np.arange(4))[::-1])
    for rows in np.argsort(h)[10:18], np.argsort(h)[-18:-10]:
        ends = np.array([sb.analyze(y[row]).forecast(4).interval() for row in rows])[..., -1]
        lower, upper = stats.norm.cdf(ends.T, phi**4 * y[rows, -1], sd[rows])
        assert np.mean(upper - lower) == pytest.approx(0.95, abs=0.025)


@pytest.mark.parametrize(
    ("process", "n", "expected"),
    [
        (sb.RandomWalk(), 400, "That allows a unit root (d = 1)."),
        (sb.Trend(slope=0.1) + sb.WhiteNoise(), 400, "That allows short memory (d = 0)."),
        (sb.ARFIMA(d=0.45), 400, "It may be long memory"),
        (sb.WhiteNoise(), 25, "No memory parameter."),
    ],
)
def test_the_memory_parameter_stands_beside_the_verdict(process, n, expected):
    assert expected in words(sb.analyze(process.simulate(n, seed=1)), "unit_root")


def test_the_page_opens_the_fitted_volatility_in_the_explorer():
    blocks = your_data.run(step="volatility", scale="log-returns", start="2015")
    (link,) = (block for block in blocks if isinstance(block, Link))
    fit = sb.analyze(sb.example("sp500"), "log-returns", start=2015).volatility.fit
    assert link.values["persistence"] == pytest.approx(fit.persistence)
    assert link.values["asymmetry"] == pytest.approx(fit.coefficients["gamma1"])
