"""Every entry point takes its series through one door."""

from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import pytest

import sandbox as sb
from sandbox.core.arrays import as_paths
from sandbox.core.dates import dates_of
from sandbox.data.dates import frequency, future_dates
from sandbox.data.gaps import Coverage

RETURNS = sb.Transform(scale="returns")
DOORS = [RETURNS, sb.analyze, as_paths, sb.acf]
DAYS = pd.date_range("2020-01-01", periods=30)


def test_returns_of_a_newest_first_series():
    for index in (DAYS[2::-1], DAYS[2::-1].date, DAYS[2::-1].astype(str), [2003, 2002, 2001]):
        prices = pd.Series([121, 110, 100], index)
        for given in (prices, prices.to_frame()):
            assert RETURNS(given).tolist() == pytest.approx([0.1, 0.1])
            assert RETURNS(given).index.is_monotonic_increasing


def test_a_sequence_is_transformed_into_an_array():
    for given in ([100, 110, 121], np.array([100.0, 110, 121])):
        assert isinstance(RETURNS(given), np.ndarray)
        np.testing.assert_allclose(RETURNS(given), [0.1, 0.1])


def test_masked_values_are_missing():
    values = np.random.default_rng(1).uniform(1, 2, 30)
    values[7] = -999
    for given in (
        np.ma.masked_equal(values, -999),
        pd.Series(values, dtype=object).replace(-999, pd.NA),
    ):
        assert np.flatnonzero(np.isnan(RETURNS(given))).tolist() == [6, 7]
        with pytest.raises(sb.InputError, match="1 value missing"):
            sb.analyze(given)
        assert sb.analyze(given, gaps="drop").values.tolist() == np.delete(values, 7).tolist()


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize(
    "y",
    [
        np.arange(1, 31) + 1j,
        np.ma.array(np.arange(1, 31) + 1j),
        pd.Series(np.arange(1, 31) + 1j),
        np.array([np.complex128(1j), *range(1, 30)], object),
        DAYS.to_numpy(),
        pd.Series(DAYS),
        pd.Series(DAYS.tz_localize("UTC")),
        pd.Series(DAYS - DAYS[0]),
        [10**400] * 30,
    ],
)
def test_what_is_not_real_is_refused_at_every_door(door, y):
    with pytest.raises(sb.InputError, match="real numbers"):
        door(y)


def test_mixed_utc_offsets():
    def with_fixed_offsets(times):
        fixed = [time.to_pydatetime().astimezone(timezone(time.utcoffset())) for time in times]
        return pd.Series(np.arange(30.0) ** 2 % 7, pd.Index(fixed, dtype=object))[::-1]

    hours = pd.date_range("2021-10-30 12:00", periods=30, freq="h", tz="Europe/Paris")
    days = pd.date_range("2021-10-20", periods=30, tz="Europe/Paris")
    for times, expected in [(hours, hours), (days, days.tz_localize(None))]:
        y = with_fixed_offsets(times)
        assert sb.analyze(y).series.index.tolist() == dates_of(y).tolist() == expected.tolist()
    some = pd.Index([datetime(2020, 1, 1), datetime(2020, 1, 2, tzinfo=timezone(timedelta(0)))])
    for door in DOORS:
        with pytest.raises(sb.InputError, match="UTC offset"):
            door(pd.Series([1.0, 2.0], some))


@pytest.mark.parametrize("odd", [0, 50, 143])
@pytest.mark.parametrize(("step", "days"), [("MS", -1), ("MS", 2), ("ME", 1)])
def test_one_date_a_little_off_leaves_a_series_monthly(step, days, odd):
    whole = pd.date_range("2001-01-01", periods=150, freq=step)
    index = whole[:144].delete(odd).insert(odd, whole[odd] + pd.Timedelta(days, "D"))
    source = sb.Source.of(pd.Series(np.arange(144.0), index))
    assert (source.facts["frequency"], source.facts["gaps"]) == ("monthly", "none")
    assert source.coverage.frequency.season == 12
    assert f"but for {index[odd].date()}" in source.loaded.cautions[0]
    assert future_dates(index, 6).tolist() == whole[144:].tolist()


@pytest.mark.parametrize("days", [(1, 15), (1, 16), (10, 25), (15, 31), (1, 11, 21)])
def test_fixed_days_of_the_month_keep_their_calendar(days):
    every = pd.date_range("2019-01-01", "2020-12-31")
    whole = every[every.day.isin(days) | (every.is_month_end & (31 in days))]
    holed = pd.Series(np.arange(25.0), whole[:25]).drop(whole[[6, 7]])
    assert frequency(holed.index).season == 12 * len(days)
    assert future_dates(holed.index, 12).tolist() == whole[25:37].tolist()
    assert Coverage(holed).completed("interpolate").index.tolist() == whole[:25].tolist()
