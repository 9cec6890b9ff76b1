"""Choosing differences, and the forecast that combines models."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, linalg, stats

import sandbox as sb

PASSENGERS = Path(__file__).parents[3] / "shared" / "files" / "airpassengers_footer.csv"
NO_SEARCH = {"max_p": 0, "max_q": 0, "max_seasonal": 0}
AIRLINE = sb.ARIMA(d=1, seasonal_d=1, period=12, theta=-0.4, seasonal_theta=-0.6)


def test_the_evidence_is_a_density_of_the_same_values_at_any_d():
    y = 7 * sb.ARIMA(d=1, theta=-0.5).simulate(25, seed=1)
    steps = np.diff(y)

    def density(angle, log_sigma):
        theta = np.sin(angle)
        shape = linalg.toeplitz(np.r_[1 + theta**2, theta, np.zeros(22)])
        return stats.multivariate_normal.pdf(steps, cov=np.exp(2 * log_sigma) * shape) / np.pi

    angles, logs = np.linspace(-np.pi / 2, np.pi / 2, 31), np.linspace(1, 3, 21)
    grid = [[density(angle, log) for angle in angles] for log in logs]
    whole = np.log(2 * integrate.trapezoid(integrate.trapezoid(grid, angles), logs))
    fit = sb.fit(y, (0, 1, 1))
    first = stats.norm.logpdf(steps[0], scale=fit.sigma * np.hypot(1, fit.coefficients["theta1"]))
    assert fit.standardised.evidence(2) == pytest.approx(whole - first, abs=0.1)
    for order, trend in ((0, 1, 0), "c"), ((1, 0, 0), "ct"), ((0, 2, 1), "n"):
        small, large = (sb.fit(k * y + 5, order, trend=trend).standardised for k in (1, 100))
        assert small.evidence(2) - large.evidence(2) == pytest.approx(23 * np.log(100))


@pytest.mark.parametrize(
    ("process", "n", "spike", "d", "most"),
    [
        (sb.ARIMA(d=1, theta=-0.8), 100, 0, 1, 0.26),
        (sb.ARIMA(d=2), 100, 0, 2, 0.13),
        (sb.RandomWalk(), 50, 10, 1, 0.28),
        (sb.AR(phi=0.8), 100, 0, 0, 0.22),
        (sb.Trend(slope=0.1) + sb.AR(phi=0.5), 100, 0, 0, 0.13),
        (sb.RandomWalk(), 100, 0, 1, 0.13),
    ],
)
def test_how_often_d_is_wrong(process, n, spike, d, most):
    paths = process.simulate(n, paths=100, seed=1) + spike * (np.arange(n) == 20)
    wrong = np.mean([sb.select(y, **NO_SEARCH).d != d for y in paths])
    assert wrong < most + 2 * np.sqrt(most * (1 - most) / 100)


@pytest.mark.parametrize(
    ("process", "seasonal_d"),
    [(AIRLINE, 1), (sb.RandomWalk(), 0), (sb.ARIMA(seasonal_phi=0.5, period=12), 0)],
)
def test_how_often_the_seasonal_difference_is_wrong(process, seasonal_d):
    paths = process.simulate(144, paths=60, seed=1)
    found = [sb.select(y, period=12, d=1, **NO_SEARCH).seasonal_d for y in paths]
    assert np.not_equal(found, seasonal_d).mean() <= 0.2


@pytest.mark.skipif(not PASSENGERS.exists(), reason="needs the shared folder")
def test_the_airline_passengers_get_the_airline_model():
    logs = np.log(sb.read_series(PASSENGERS))
    selection = sb.select(logs)
    assert (selection.d, selection.seasonal_d) == (1, 1)
    ends = np.array(selection.forecast(24).exp().interval())[:, -1]
    assert ends == pytest.approx([401, 689], rel=0.05)


@pytest.mark.parametrize(("step", "period"), [("D", 7), ("B", 5), ("h", 24)])
def test_dates_suggest_the_period(step, period):
    pattern = 3 * np.random.default_rng(1).standard_normal(period)
    y = np.tile(pattern, 21) + sb.AR(phi=0.3).simulate(21 * period, seed=1)
    dates = pd.date_range("2024-01-01", periods=20 * period, freq=step)
    selection = sb.select(pd.Series(y[:-period], dates), max_p=1, max_q=1, max_seasonal=1)
    assert selection.period == selection.best.model.seasonal[3] == period
    assert selection.forecast(period).mean == pytest.approx(pattern, abs=1.2)


def test_daily_prices_get_no_season():
    assert not any(sb.select(np.log(sb.example("sp500"))).best.model.seasonal)


@pytest.mark.parametrize("n", [30, 100])
@pytest.mark.parametrize(
    "process", [sb.RandomWalk(), sb.AR(phi=0.9), sb.Trend(slope=0.1) + sb.AR(phi=0.8)]
)
def test_coverage_after_selecting(process, n):
    inside = []
    for y in process.simulate(n + 12, paths=80, seed=n):
        lower, upper = sb.select(y[:n], max_p=2, max_q=1).forecast(12).interval()
        inside.append((lower < y[n:]) & (y[n:] < upper))
    assert np.mean(inside) > 0.92


def test_the_forecast_says_what_it_combines_and_keeps_to_what_was_asked():
    y = sb.example("nile")
    selection = sb.select(y)
    forecast, weights = selection.forecast(5), selection.weights
    assert sum(weights.values()) == pytest.approx(1) and forecast.weights == weights
    assert {name[8] for name in weights} >= {"0", "1"} and forecast.dates[-1].year == 1975
    assert all(name in str(selection) for name in weights) and next(iter(weights)) in str(forecast)
    assert set(sb.select(y, d=1, max_p=0, max_q=1).weights) <= {
        f"ARIMA(0,1,{q}){drift}" for q in (0, 1) for drift in ("", " with drift")
    }
    known = selection.forecast(5, known=True)
    assert list(known.se) == list(selection.best.forecast(5, known=True).se)
    moved = sb.select(1e150 * (y - 500)).forecast(5)
    assert np.array(moved.interval()) / 1e150 + 500 == pytest.approx(
        np.array(forecast.interval()), rel=1e-3
    )


def test_evaluating_a_selection_chooses_without_the_values_that_it_scores():
    y = sb.RandomWalk().simulate(80, seed=1)
    changed = np.r_[y[:71], 50 + 9 * np.sin(np.arange(9))]
    found, other = (sb.select(each).rolling_origin(1, 10) for each in (y, changed))
    assert list(found.forecast[:2]) == list(other.forecast[:2])
    held = sb.select(y).holdout(10)
    assert held.forecast == pytest.approx(sb.select(y[:70]).forecast(10).mean)


@pytest.mark.parametrize("n", range(4, 12))
def test_very_short_series_are_forecast(n):
    y = sb.RandomWalk().simulate(n, seed=n)
    lower, upper = sb.select(y, period=4).forecast(3).interval()
    assert np.isfinite([lower, upper]).all() and lower[0] < y[-1] < upper[0]
