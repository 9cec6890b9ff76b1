"""Naming the rows and columns where the reader cannot find them, and the errors that say how."""

import pickle

import numpy as np
import pandas as pd
import pytest

import sandbox as sb
from sandbox.data import DataFile, OptionNeeded, read
from sandbox.data.dates import frequency

TWO_TABLES = """A 5" gauge;"since 1990

year;rain;sun
2001;10;1
2002;30;4
2003;20;2

year,snow
2001,7
2002,9
2003,8
2004,5
"""


@pytest.mark.parametrize(
    ("first", "last", "name", "expected"),
    [
        (4, 6, "rain", {"2001": 10, "2002": 30, "2003": 20}),
        (3, 5, "rain", {"2001": 10, "2002": 30}),
        (5, 7, "rain", {"2002": 30, "2003": 20}),
        (8, None, "snow", {"2001": 7, "2002": 9, "2003": 8, "2004": 5}),
        (10, 99, "snow", {"2002": 9, "2003": 8, "2004": 5}),
    ],
)
def test_the_rows_that_are_named_are_read_under_their_header(first, last, name, expected):
    for columns in ({"column": 1, "date_column": 0}, {"column": name, "date_column": "year"}, {}):
        series = read(TWO_TABLES, first_row=first, last_row=last, **columns).series
        assert (series.name, series.rename(str).to_dict()) == (name, expected)


def test_a_second_table_has_its_own_header():
    text = "year,mm\n2001,610\n2002,580\n\nyear,cm\n2001,12\n2002,31\n"
    assert read(text).series.tolist() == [610, 580]
    assert read(text, "cm", first_row=6).series.tolist() == [12, 31]


def test_a_series_says_where_it_lay():
    loaded = read(TWO_TABLES, "sun", first_row=5, last_row=6)
    place = loaded.place
    assert (place.first_row, place.last_row, place.column, place.date_columns) == (5, 6, 2, (0,))
    assert loaded.skipped == (1, 4, 8, 9, 10, 11, 12)


def test_a_date_column_by_position_takes_the_table_as_it_stands():
    text = "Year,Q1,Q2,Q3,Q4\n2001,5,3,8,1\n2002,9,2,7,4\n"
    assert read(text, 3, date_column=0).series.rename(str).to_dict() == {"2001": 8, "2002": 7}


def test_rows_pick_a_series_that_runs_across():
    text = "Name,2001,2002,2003,2004\nA,1,2,4,3\nB,5,6,8,7\nC,9,9,1,1\n"
    assert read(text, first_row=3, last_row=3).series.tolist() == [5, 6, 8, 7]


def test_raw_cells_show_though_no_series_can_be_read():
    file = DataFile(b'a,"b\n\nx1,y2\nx3,y4\n' + b"x5,z6\n" * 100, last_row=50)
    with pytest.raises(sb.InputError):
        file.read()
    preview = file.preview(head=2, tail=1)
    assert list(preview.rows) == [1, 3, *range(47, 54), 104]
    assert (preview.rows[1], preview.rows[3]) == (["a", '"b'], ["x1", "y2"])
    assert (preview.width, preview.last_row) == (2, 104)


def test_an_encoding_can_be_named():
    content = "год;цена\n2001;5\n2002;7\n".encode("cp1251")
    assert read(content, "цена", encoding="cp1251").series.tolist() == [5, 7]


@pytest.mark.parametrize(
    ("content", "options", "option"),
    [
        ("d,x\n01/02/2020,1\n01/03/2020,5\n01/04/2020,2\n", {}, "date_order"),
        ("year;x\n2001;1.250\n2002;1.500\n2003;987\n", {}, "decimal"),
        ("d,x\n01-Jan,1\n02-Jan,5\n03-Jan,2\n", {}, "date_column"),
        ("year,x\n2001,1\n2002,5\n", {"first_row": 9}, "first_row"),
        ("year,x\n2001,1\n2002,5\n", {"first_row": 3, "last_row": 2}, "first_row"),
        ("year,x\n2001,1\n2002,5\n", {"column": "z"}, "column"),
        (b"year,\xe9\n2001,1\n2002,5\n", {"encoding": "utf-8"}, "encoding"),
        (b"year,x\n2001,1\n2002,5\n", {"encoding": "rot13"}, "encoding"),
    ],
)
def test_an_error_names_its_option_apart_from_its_cause(content, options, option):
    with pytest.raises(OptionNeeded) as caught:
        read(content, **options)
    error = pickle.loads(pickle.dumps(caught.value))
    assert error.option == option
    assert str(error).startswith(f"{error.cause} Set {option} to ")
    assert error.for_control("this").startswith(f"{error.cause} Under “this”, choose: ")
    assert "Set " not in error.cause and "_" not in error.for_control("this")


def test_a_source_describes_what_is_left_when_gaps_are_closed():
    months = pd.period_range("2020-01", periods=7, freq="M")[[0, 0, 1, 2, 3, 4, 5, 6]]
    source = sb.Source.of(pd.Series([1, 3, 2, np.nan, 6, 7, 9, 8], months))
    for chosen, needed in [({"gaps": "drop"}, "duplicates"), ({"duplicates": "sum"}, "gaps")]:
        with pytest.raises(OptionNeeded) as caught:
            source.closed(**chosen).line()
        assert caught.value.option == needed
    longest, filled = source.closed("longest", "mean"), source.closed("interpolate", "mean")
    assert "4 values, monthly, 2020-04 to 2020-07. Gaps: none" in str(longest.line())
    assert not longest.facts["repeated dates"]
    assert "7 values, monthly, 2020-01 to 2020-07. Gaps: 1 value" in str(filled.line())
    assert filled.chart().marks[0].y.tolist() == [2, 2, 4, 6, 7, 9, 8]


@pytest.mark.parametrize("periods", [8, 30, 400])
@pytest.mark.parametrize(("step", "season"), [("D", 7), ("B", 5), ("h", 24)])
def test_seasons_of_days_and_hours(step, season, periods):
    dates = pd.date_range("2021-03-24", periods=periods, freq=step)
    for index in (dates, dates.delete(4), dates.tz_localize("Asia/Tokyo")):
        assert frequency(index).season == season
