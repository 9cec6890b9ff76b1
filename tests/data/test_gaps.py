import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.core.errors import InputError
from sandbox.data import example
from sandbox.data.dates import frequency, future_dates
from sandbox.data.examples import EXAMPLES
from sandbox.data.gaps import Coverage, between

INDEXES = {
    **{
        step: pd.date_range("2019-01-01", periods=60, freq=step)
        for step in ("15min", "h", "D", "W", "28D", "MS", "ME", "BME", "QS", "QE", "YE")
    },
    **{f"{step} periods": pd.period_range("1960", periods=60, freq=step) for step in "MQY"},
    "zoned": pd.date_range("2019-03-30", periods=60, freq="h", tz="Europe/Paris"),
    "numbers": pd.RangeIndex(5, 305, 5),
}


@pytest.mark.parametrize("name", INDEXES)
@settings(derandomize=True, deadline=None, max_examples=5)
@given(st.sets(st.integers(1, 52), min_size=1, max_size=4))
def test_absent_dates_are_counted_restored_and_continued(name, absent):
    whole = pd.Series(2.0 * np.arange(60), INDEXES[name])
    holed = whole.iloc[:55].drop(whole.index[list(absent)])
    coverage = Coverage(holed)
    assert coverage.missing.sum() == len(absent)
    assert coverage.completed("interpolate").to_dict() == whole.iloc[:55].to_dict()
    assert future_dates(holed.index, 5).tolist() == whole.index[55:].tolist()


def test_gaps_are_never_closed_unasked():
    months = pd.period_range("2020-01", periods=8, freq="M")
    coverage = Coverage(pd.Series([np.nan, 1, 2, np.nan, 6, 7, 9, np.nan], months))
    with pytest.raises(InputError, match="1 value missing in 1 gap, after 2020-03"):
        coverage.completed()
    assert coverage.completed("interpolate").tolist() == [1, 2, 4, 6, 7, 9]
    assert coverage.completed("carry").tolist() == [1, 2, 2, 6, 7, 9]
    assert coverage.completed("drop").tolist() == [1, 2, 6, 7, 9]
    assert coverage.completed("longest").tolist() == [6, 7, 9]


def test_repeated_dates_are_never_merged_unasked():
    dates = pd.to_datetime(["2020-01-01", "2020-01-02", "2020-01-02", "2020-01-03"])
    coverage = Coverage(pd.Series([1.0, 2, 4, 5], dates))
    with pytest.raises(InputError, match="from 2020-01-02"):
        coverage.completed()
    for remedy, value in {"first": 2, "last": 4, "mean": 3, "sum": 6}.items():
        assert coverage.completed(duplicates=remedy).tolist() == [1, value, 5]


def test_holidays_are_dropped_and_counted_but_a_lost_fortnight_is_a_gap():
    prices = example("sp500")
    coverage = Coverage(prices)
    assert coverage.holidays == len(pd.bdate_range("1999-01-04", "2018-12-31")) - len(prices)
    assert coverage.completed().equals(prices)
    holed = Coverage(prices.drop(prices["2005-03-07":"2005-03-18"].index))
    with pytest.raises(InputError, match="10 values missing in 1 gap, after 2005-03-04"):
        holed.completed()
    assert holed.completed("carry").index.tolist() == prices.index.tolist()


def test_a_market_that_trades_on_sundays():
    days = pd.bdate_range("2020-01-05", periods=41, freq="C", weekmask="Sun Mon Tue Wed Thu")
    assert frequency(days[:-1]).name == "trading days"
    assert future_dates(days[:-1], 1)[0] == days[-1]


def test_date_ranges_include_both_ends():
    assert between(example("sp500"), "2008", "2008").equals(example("sp500").loc["2008"])
    assert len(between(example("gdp"), "1960Q2", "1961")) == 7
    assert between(pd.Series([5.0, 6, 7]), 1).tolist() == [6, 7]
    with pytest.raises(InputError, match="start must be a date such as"):
        between(example("nile"), "01/02/1900")
    with pytest.raises(InputError, match="runs from 1871 to 1970"):
        between(example("nile"), "1990")


def test_examples_are_those_of_their_packages():
    from statsmodels.datasets import elec_equip, macrodata

    assert example("gdp").tolist() == macrodata.load_pandas().data["realgdp"].tolist()
    assert example("electrical").index.to_timestamp().equals(elec_equip.load_pandas().data.index)
    for name in EXAMPLES:
        assert example(name).index.is_monotonic_increasing
        assert example(name).attrs["credit"]
