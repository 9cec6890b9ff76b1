"""The verdict on a real series keeps its error rate. Bounds allow 2.5 Monte Carlo errors."""

import numpy as np
import pandas as pd
import pytest

import sandbox as sb
from sandbox.diagnostics.irregularities import best_break
from sandbox.diagnostics.loops.unit_roots import root_ratios

PATHS = 300
WALK, SHIFTED = sb.RandomWalk(), sb.AR(phi=0.3) + sb.LevelShift(size=5, at=0.5)


def readings(process, n, outlier=0):
    paths = process.simulate(n, paths=PATHS, seed=n + 1)
    paths[np.arange(PATHS), np.arange(PATHS) * 7 % n] += outlier
    return [sb.joint_reading(y) for y in paths]


def at_most(bound, happened):
    return np.mean(happened) <= bound + 2.5 * np.sqrt(bound * (1 - bound) / PATHS)


def rejects(reading):
    return reading.outcome in ("no unit root", "conflicting")


@pytest.mark.parametrize(
    ("process", "n", "outlier", "bound"),
    [
        (WALK, 25, 0, 0.065),
        (sb.RandomWalk(drift=0.3), 100, 0, 0.065),
        (sb.RandomWalk(shocks=sb.ChangingVariance(0.2, at=0.2)), 100, 0, 0.1),
        (sb.ARIMA(theta=-0.5, d=1), 100, 0, 0.1),
        (sb.ARIMA(theta=-0.8, d=1), 250, 0, 0.15),
        (WALK, 25, 10, 0.1),
        (WALK + sb.LevelShift(size=15), 100, 0, 0.1),
        (WALK + sb.TrendBreak(slope=1), 100, 0, 0.1),
    ],
    ids=repr,
)
def test_a_unit_root_is_seldom_rejected(process, n, outlier, bound):
    assert at_most(bound, list(map(rejects, readings(process, n, outlier))))


@pytest.mark.parametrize(
    ("process", "n", "power"),
    [
        (sb.AR(phi=0.5), 100, 0.85),
        (sb.AR(phi=0.5) + sb.Trend(slope=0.1), 100, 0.85),
        (sb.AR(phi=0.9), 250, 0.75),
    ],
    ids=repr,
)
def test_power(process, n, power):
    assert at_most(1 - power, [not rejects(one) for one in readings(process, n)])


@pytest.mark.parametrize("phi", [0.8, 0.95, 1])
def test_clean_series_are_left_alone_and_the_root_is_covered(phi):
    found = readings(sb.AR(phi=phi), 100)
    assert at_most(0.1, [bool(one.breaks or one.outliers) for one in found])
    assert at_most(0.07, [not one.root_interval[0] <= phi <= one.root_interval[1] for one in found])
    assert np.median([np.ptp(one.root_interval) for one in found]) < 0.35


@pytest.mark.parametrize("phi", [[1.2, -0.35], [1.3, -0.8], [-0.6], [1.35, -0.35]], ids=str)
def test_the_root_is_covered_beside_another_and_in_a_cycle(phi):
    process = sb.AR(phi=phi)
    root, found = abs(process.roots[0].inverse), readings(process, 200)
    assert at_most(
        0.07, [not one.root_interval[0] <= root <= one.root_interval[1] for one in found]
    )
    assert np.median([np.ptp(one.root_interval) for one in found]) < 0.4


def test_the_niles_dam_is_found():
    assert sb.joint_reading(sb.example("nile")).breaks == [sb.example("nile").index[28]]


def test_a_shift_is_dated_and_not_taken_for_a_unit_root():
    found = readings(SHIFTED, 250)
    assert np.mean([one.outcome == "unit root" for one in found]) <= 0.1
    assert np.mean([bool(one.breaks) and abs(one.breaks[0] - 125) <= 5 for one in found]) >= 0.9
    assert "The level rises by" in str(found[0]) and "at t = 126" in str(found[0])


def test_the_best_break_is_that_of_least_squares():
    y = (sb.AR(phi=0.3) + sb.Trend(slope=0.1) + sb.TrendBreak(slope=-0.3, at=0.3)).simulate(
        80, seed=1
    )
    t = np.arange(80)
    fits = {d: np.linalg.lstsq(np.c_[np.maximum(t - d + 1, 0), t**0, t], y) for d in range(4, 77)}
    date = min(fits, key=lambda d: fits[d][1][0])
    assert best_break(y).of(y) == ("bend", date, pytest.approx(fits[date][0][0]))


def test_the_ratio_for_a_root_is_adfs_on_quasi_differences():
    y, r = sb.AR(phi=[1.2, -0.3]).simulate(90, seed=1), 0.8
    x = y[1:] - r * y[:-1]
    columns = np.c_[y[2:-1], x[1:-1], x[:-2], np.ones(87)]
    beta, (squares,), *_ = np.linalg.lstsq(columns, x[2:])
    expected = beta[0] / np.sqrt(squares / 83 * np.linalg.inv(columns.T @ columns)[0, 0])
    found = root_ratios(y[None], 1, np.array([2]), np.array([r, 1.0]))[0]
    assert found == pytest.approx([expected, sb.ADF(lags=2)(y).statistic])


def test_an_outlier_is_dated_marked_and_explained():
    y = pd.Series(WALK.simulate(120, seed=2), pd.date_range("2000-01-01", periods=120, freq="MS"))
    y.iloc[40] += 30
    found = sb.joint_reading(y)
    assert found.outliers == [y.index[40]] and not rejects(found)
    assert "at 2003-05-01" in str(found) and "Without that, plain ADF" in str(found)
    assert found.marks(np.arange(120))[0].y.tolist() == [y.iloc[40]]


def test_a_long_series_is_resampled_shorter_with_its_variances():
    falling = sb.RandomWalk(shocks=sb.ChangingVariance(0.2, at=0.2))
    long, short = (sb.joint_reading(falling.simulate(n, seed=1), trend="c") for n in (20_000, 900))
    assert long.adf.critical_value() == pytest.approx(short.adf.critical_value(), abs=0.45)
    lower, upper = sb.joint_reading(sb.AR(phi=0.99).simulate(20_000, seed=1)).root_interval
    assert lower < 0.99 < upper < lower + 0.006


@pytest.mark.parametrize(
    "index", [range(1900, 2000), [f"{year}-06-30" for year in range(1900, 2000)]]
)
def test_years_and_written_dates_are_put_in_order(index):
    y = pd.Series(sb.AR(phi=0.9).simulate(100, seed=1), index)
    assert sb.ADF()(y[::-1]).statistic == sb.ADF()(y.to_numpy()).statistic
    assert sb.analyze(y[::-1]).values.tolist() == y.tolist()


def test_dates_that_could_be_read_two_ways_are_refused_newest_first():
    y = pd.Series(WALK.simulate(100, seed=1), [f"01/02/{year}" for year in range(1900, 2000)])
    assert sb.ADF()(y).statistic == sb.ADF()(y.to_numpy()).statistic
    with pytest.raises(sb.InputError, match="newest first"):
        sb.ADF()(y[::-1])
