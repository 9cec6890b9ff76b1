import io
import json
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.core.errors import InputError
from sandbox.data import read, read_series, sheets
from sandbox.data.dates import date_text

DOWNLOADS = Path(__file__).parents[3] / "shared" / "files"
DAYS = pd.bdate_range("2023-12-20", periods=20)
VALUES = [1234.5 + 1.25 * (i * 7 % 11) for i in range(20)]


def table(row="{d:%Y-%m-%d},{v}", header="Date,Close", dates=DAYS):
    rows = [
        row.format(d=d, v=v, i=i) for i, (d, v) in enumerate(zip(dates, VALUES, strict=True), 1)
    ]
    return "\n".join([header, *rows]).lstrip("\n") + "\n"


def continental(text):
    return text.translate(str.maketrans(",.", ".,"))


def workbook(**named_rows):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in named_rows.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


CLEAN = table()
ROWS = CLEAN.splitlines()
SPELLINGS = {
    "clean": CLEAN,
    "windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": CLEAN.replace("\n", "\r").encode(),
    "utf-16 tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "euros in cp1252": table("{d:%Y-%m-%d},{v} €").encode("cp1252"),
    "spaces": CLEAN.replace(",", "   "),
    "pipes": CLEAN.replace(",", " | "),
    "no header": table(header=""),
    "newest first": "\n".join([ROWS[0], *ROWS[:0:-1]]),
    "shuffled": "\n".join([ROWS[0], *ROWS[2::2], *ROWS[1::2]]),
    "quoted thousands": table('"{d:%b %d, %Y}","${v:,}"'),
    "decimal comma": continental(table("{d:%d,%m,%Y};{v:,}", "Datum;Kurs")),
    "spaced thousands": continental(table("{d:%d/%m/%Y};{v:,}", "Date;Close")).replace(".", "\xa0"),
    "month first": table("{d:%m/%d/%Y},{v}"),
    "short years": table("{d:%d-%b-%y},{v}"),
    "german months": table("{d:%d. %B %Y},{v}")
    .replace("December", "Dezember")
    .replace("January", "Januar"),
    "weekday": table("{d:%a %d %b %Y},{v}"),
    "compact": table("{d:%Y%m%d},{v}"),
    "offsets": table("{d:%Y-%m-%d} 00:00:00+09:00,{v}"),
    "split": table("{d.year},{d.month},{d.day},{v}", "Year,Month,Day,Close"),
    "serial": table(dates=(DAYS - pd.Timestamp("1899-12-30")).days, row="{d},{v}"),
    "unix": table(dates=DAYS.as_unit("s").asi8, row="{d},{v}", header="timestamp,Close"),
    "date last": table("{v},{d:%Y-%m-%d}", "Close,Date"),
    "r write.table": table('"{i}" {d:%Y-%m-%d} {v}', '"Date" "Close"'),
    "title and total": f"Prices, daily\nExported,2024-03-01\n\n{CLEAN}Total,24810\n\nSource: us\n",
    "metadata below header": table(header="Date,Close\nDecimals,4\nUnit,USD"),
    "comments": f"# a note, with a comma\n#\n{CLEAN}",
    "three header rows": table(header="Price,Close\nTicker,ABC\nDate,"),
    "blank rows": "\n\n".join(ROWS) + "\n,\n,\n",
    "header repeated": "\n".join([*ROWS[:9], ROWS[0], *ROWS[9:]]),
    "markdown": table("| {d:%Y-%m-%d} | {v} |", "| Date | Close |\n|---|---|"),
    "printed by pandas": str(pd.DataFrame({"Date": DAYS, "Close": VALUES})),
    "spaces and decimal commas": table("{d:%Y-%m-%d} {v}", "Date Close").replace(".", ","),
    "spaces and worded dates": table("{d:%d %b %Y} {v}", "Date Close"),
    "spaces and american dates": table("{d:%b %d, %Y}  {v}", ""),
    "semicolons in notes": table('{d:%Y-%m-%d},{v},"a; b"', "Date,Close,Note"),
    "pipes in notes": table("{d:%Y-%m-%d},{v},a|b", "Date,Close,Note"),
    "packed day first": table("{d.day}{d:%m%Y},{v}"),
    "packed short years": table("{d:%y%m%d},{v}"),
    "on its side": "\n".join(map(",".join, zip(*(row.split(",") for row in ROWS), strict=True))),
    "workbook": workbook(Data=[["Prices"], [], ["Date", "Close"], *zip(DAYS, VALUES, strict=True)]),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_clean_series(name):
    series = read_series(SPELLINGS[name])
    assert series.tolist() == VALUES
    assert series.index.tolist() == DAYS.tolist()


@pytest.mark.parametrize(
    "text",
    [
        table("{v}", ""),
        table("{v}", "value"),
        table("{v:,}", "value"),
        continental(table("{v}", "")),
        ", ".join(map(str, VALUES)) + "\n",
        f"{VALUES}\n",
        table("{i},{v}", "t,y"),
        table("{i} {v}", ""),
        table(row="{d},{v}", header=",0", dates=range(20)),
    ],
)
def test_series_without_dates(text):
    assert read_series(text).tolist() == VALUES


@pytest.mark.parametrize(
    ("frequency", "row"),
    [
        ("M", "{d.year}-{d.month:02}"), ("M", "{d.year}M{d.month:02}"), ("M", "{d.month}/{d.year}"),
        ("M", "{d.year}{d.month:02}"), ("M", "{d.start_time:%b-%y}"),
        ("M", "{d.start_time:%Y %B}"), ("M", "{d.year}.{d.month:02}"),
        ("M", "{d.year}:{d.month:02}"), ("M", "{d.month:02}.{d.year}"),
        ("Q", "{d}"), ("Q", "Q{d.quarter} {d.year}"), ("Q", "{d.year}-Q{d.quarter}"),
        ("Q", "{d.year}:{d.quarter}"), ("Q", "{d.year}.{d.quarter}"), ("Y", "{d}"),
        ("Y", "{d}/{following:02}"),
    ],
)  # fmt: skip
def test_periods(frequency, row):
    periods = pd.period_range("1968", periods=20, freq=frequency)
    dates = [row.format(d=d, following=(d.year + 1) % 100) for d in periods]
    series = read_series(table("{d},{v}", dates=dates))
    assert series.index.tolist() == periods.tolist()
    assert series.tolist() == VALUES


def test_decimal_years_and_a_column_for_each_month():
    months = pd.period_range("1990-01", periods=24, freq="M")
    as_r = "time,x\n" + "".join(f"{1990 + i / 12:.3f},{i * i}\n" for i in range(24))
    names = ",".join(months[:12].strftime("%b"))
    rows = [",".join(str(i * i) for i in range(first, first + 12)) for first in (0, 12)]
    wide = f"Year,{names}\n1990,{rows[0]}\n1991,{rows[1]}\n"
    for text in (as_r, wide, wide.removeprefix("Year").replace(",", " ")):
        series = read_series(text)
        assert series.index.equals(months)
        assert series.tolist() == [i * i for i in range(24)]


def test_a_column_for_each_quarter():
    series = read_series("Year,Q1,Q2,Q3,Q4\n2001,5,3,8,1\n2002,9,2,7,4\n")
    assert series.index.equals(pd.period_range("2001Q1", "2002Q4", freq="Q"))
    assert series.tolist() == [5, 3, 8, 1, 9, 2, 7, 4]


@pytest.mark.parametrize(
    ("step", "header", "row"),
    [
        ("h", "Date,Hour", "{d:%Y-%m-%d},{d.hour}"),
        ("h", "Time", "{d:%Y%m%d%H}"),
        ("h", "Time", "{d:%Y-%m-%d %H:%M} EST"),
        ("15min", "Time", "{d:%Y%m%d%H%M}"),
        ("15min", "Year,Month,Day,Hour,Minute", "{d.year},{d.month},{d.day},{d.hour},{d.minute}"),
        ("W-MON", "Year,Week", "{d:%G},{d.week}"),
        ("W-MON", "Week", "{d:%G-W%V}"),
    ],
)
def test_hours_minutes_and_weeks(step, header, row):
    times = pd.date_range("2020-11-30", periods=20, freq=step)
    series = read_series(table(row + ",{v}", header + ",Load", times))
    assert series.to_dict() == dict(zip(times, VALUES, strict=True))


def test_times_of_day_and_changing_clocks():
    hours = pd.date_range("2023-10-28 18:00", periods=20, freq="h")
    local = hours.tz_localize("UTC").tz_convert("Europe/London")
    assert read_series(table("{d},{v}", dates=local)).index.tolist() == hours.tolist()
    apart = table("{d:%d/%m/%Y},{d:%I:%M %p},{v}", "Date,Time,Load", hours)
    assert read_series(apart).index.tolist() == hours.tolist()


def test_day_and_month_order_is_settled_or_asked_for():
    months = pd.date_range("2020-01-01", periods=20, freq="MS")
    for row in ("{d:%d/%m/%Y},{v}", "{d:%m/%d/%Y},{v}"):
        assert read_series(table(row, dates=months)).index.tolist() == months.tolist()
    unclear = "date,x\n01/02/2020,1\n01/03/2020,5\n01/04/2020,2\n"
    with pytest.raises(InputError, match=r"'01/02/2020'.*dmy.*mdy"):
        read(unclear)
    assert date_text(read_series(unclear, date_order="dmy").index[-1]) == "2020-04-01"
    assert date_text(read_series(unclear, date_order="mdy").index[-1]) == "2020-01-04"


def test_decimal_mark_is_asked_for_when_nothing_settles_it():
    text = "year;x\n2001;1.250\n2002;1.500\n2003;987\n"
    with pytest.raises(InputError, match="decimal mark"):
        read(text)
    assert read_series(text, decimal=",").tolist() == [1250, 1500, 987]
    assert read_series(text, decimal=".").tolist() == [1.25, 1.5, 987]


def test_a_mark_that_may_be_for_thousands_is_never_taken_silently():
    with pytest.raises(InputError, match="decimal mark"):
        read("year\tx\n2001\t1.250\n2002\t1.500\n2003\t987\n")
    with pytest.warns(UserWarning, match=r"'1.250' was read as 1.25\."):
        assert read_series("year\tx\n2001\t1.250\n2002\t1.500\n").tolist() == [1.25, 1.5]
    with pytest.warns(UserWarning, match="'1,250' was read as 1250"):
        assert read_series('year,x\n2001,"1,250"\n2002,"1,500"\n').tolist() == [1250, 1500]
    assert read_series(workbook(Data=[[1.251], [987], [1.502]])).tolist() == [1.251, 987, 1.502]
    assert 1251 not in read(workbook(Data=[["2,5"], [1.251], ["3,5"]])).series.tolist()


def test_signs_and_a_line_of_whole_numbers():
    assert read_series("x\n(1.5)\n2.5-\n−3.5\n+4.5\n").tolist() == [-1.5, -2.5, -3.5, 4.5]
    assert read_series("112,118,132,129\n").tolist() == [112, 118, 132, 129]
    assert read_series(" ".join(map(str, range(30_000))) + "\n").tolist() == list(range(30_000))


def test_repeated_dates_are_kept_and_undated_rows_are_named():
    assert read_series(f"{CLEAN}{DAYS[-1]:%Y-%m-%d},7\n")[DAYS[-1]].tolist() == [VALUES[-1], 7]
    assert read(CLEAN + "today,7\n").cautions == (
        "Line 22 has numbers but no date, and was left out.",
    )
    two = read(table("2024-05-05,{d:%Y-%m-%d},{v}", "Release date,Date,Close"))
    assert two.series.index.tolist() == DAYS.tolist()
    assert "date column 'Date' was chosen" in two.cautions[0]


def test_choices_are_stated():
    text = table("{d:%Y-%m-%d},{i},{v}", "Date,Volume,Close")
    with pytest.warns(UserWarning, match="'Close' was chosen.*'Volume'"):
        assert read_series(text).tolist() == VALUES
    for column in ("close", 2, -1):
        assert read_series(text, column).tolist() == VALUES
    with pytest.raises(InputError, match=r"no column 'Open'.*'Date', 'Volume', 'Close' or"):
        read(text, "Open")


def test_prices_near_2000_are_not_years():
    loaded = read("a,b\n" + "".join(f"{2000 + i * 7 % 11},{i * i}\n" for i in range(20)))
    assert loaded.series.name == "a"
    assert loaded.series.index[0] == 1


def test_stacked_series_second_tables_and_sheets():
    stacked = table("{d:%Y-%m-%d},A,{i}\n{d:%Y-%m-%d},B,{v}", "Date,Ticker,Close")
    assert "'A' was chosen" in read(stacked).cautions[0]
    assert read_series(stacked, group="B").tolist() == VALUES
    two = read(f"{CLEAN}\nYearly\nDate,Close\n2023-12-31,5\n")
    assert two.series.tolist() == VALUES
    assert two.skipped == (23, 24, 25)
    assert "second table" in two.cautions[0]
    book = workbook(Notes=[["x"], [3], [4]], Data=[[v] for v in VALUES])
    assert "'Data' was chosen" in read(book).cautions[0]
    assert read_series(book, sheet="Notes").tolist() == [3, 4]


def test_a_row_for_each_country():
    text = (
        'Source,Us\n\nName,Code,2001,2002,2003,2004,\n"Aland, The",AL,1,2,3,,\nBland,BL,5,6,8,7,\n'
    )
    assert read_series(text, "Bland").to_dict() == dict(
        zip(pd.period_range("2001", "2004", freq="Y"), [5, 6, 8, 7], strict=True)
    )
    assert read_series(text, "AL").isna().tolist() == [False, False, False, True]


@pytest.mark.parametrize(
    ("cell", "caution"),
    [(".", ""), ("", ""), ("#N/A", ""), ("?0.2", "on line 4"), ("inf", "'inf'"), ("-999", "code")],
)
def test_missing_values(cell, caution):
    loaded = read("\n".join([*ROWS[:3], f"{DAYS[2]:%Y-%m-%d},{cell}", *ROWS[4:]]))
    assert np.flatnonzero(loaded.series.isna()).tolist() == [2]
    assert caution in "".join(loaded.cautions)
    assert bool(caution) == bool(loaded.cautions)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("Date,Close\n", "no column of numbers"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"PK\x03\x04 cut short", "not a text file"),
        ("<!DOCTYPE html>\n<p>404</p>", "web page"),
        (CLEAN.replace("2023-12-22", "2023-13-22"), "Line 4: '2023-13-22'"),
        (CLEAN.replace("2023-12-22", ""), "Line 4: ''"),
        (CLEAN.replace(".", ","), "Line 2 has 3 fields"),
        (CLEAN.replace("2023-12-22,", '2023-12-22,"'), "Line 4 opens a quotation"),
        (table("{d:%d-%b},{v}"), "'20-Dec' seem to have no year"),
        (table("{d:%Y-%m-%d},about {v}"), "no column of numbers.*'about 1"),
        ("t,y\n1,12,5\n2,11,5\n3,14,5\n", "Line 2 has 3 fields"),
        (CLEAN.replace("2023-12-22", "2023-12-22\0"), "Line 4 holds a NUL"),
        ("no such file.csv", "Cannot read"),
    ],
)
def test_refusals_name_the_cause(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_limits():
    with pytest.raises(InputError, match="2,000,000 rows"):
        read(b"1\n" * (sheets.MAX_ROWS + 2))
    with pytest.raises(InputError, match="100,000,000 bytes"):
        read(bytes(sheets.MAX_BYTES + 1))
    with pytest.raises(InputError, match="25,000,000 cells"):
        read((b"1," * 99 + b"1\n") * 260_000)
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1000000"] = 1
    book.save(sparse := io.BytesIO())
    with pytest.raises(InputError, match="cells"):
        read(sparse.getvalue())


def test_far_rows_with_only_a_style_do_not_count():
    book = openpyxl.Workbook()
    for value in VALUES:
        book.active.append([value] * 30)
    book.active.row_dimensions[1_048_576].height = 20
    book.save(content := io.BytesIO())
    assert read_series(content.getvalue(), 0).tolist() == VALUES


def test_a_workbook_that_unpacks_past_the_limit(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1_000_000)
    content = io.BytesIO(SPELLINGS["workbook"])
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(1_000_000))
    with pytest.raises(InputError, match="when unpacked"):
        read(content.getvalue())


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.lists(st.floats(-1e12, 1e12), min_size=3, max_size=30),
    st.sampled_from([(",", "."), ("\t", "."), (";", ","), ("\t", ",")]),
)
def test_what_pandas_writes_is_read_back(values, marks):
    series = pd.Series([0.5, *values], pd.date_range("2001-03-01", periods=len(values) + 1))
    found = read(series.to_csv(sep=marks[0], decimal=marks[1])).series
    assert found.to_dict() == series.to_dict()


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(
        st.lists(
            st.sampled_from(
                ["", "1", "2", "2001", "2002", "1.5", "2020-01-02", "3/4/20", "date", "year",
                 "month", "x", "#", '"', "NA", "10:30", "1e999", "2001Q5", "-"]
            ),
            max_size=5,
        ),
        max_size=7,
    ),
    st.sampled_from(",; \t"),
)  # fmt: skip
def test_any_text_is_read_or_refused_in_words(rows, separator):
    try:
        series = read("\n".join(map(separator.join, rows)).encode()).series
    except InputError:
        return
    assert series.index.is_monotonic_increasing
    assert np.isfinite(series.dropna()).all()


@pytest.mark.skipif(not DOWNLOADS.exists(), reason="the downloaded files are not in the repository")
def test_files_as_people_download_them():
    for name, expected in json.loads((DOWNLOADS / "expected.json").read_text("utf-8")).items():
        series = read(DOWNLOADS / name, expected["column"]).series
        present = series.dropna()
        assert (len(present), series.isna().sum()) == (expected["n_obs"], expected["n_missing"])
        assert present.iloc[[0, -1]].tolist() == [expected["first_value"], expected["last_value"]]
        assert present.sum() == pytest.approx(expected["sum_values"], abs=1e-5)
        if expected["first_date"]:
            dates = list(map(date_text, present.index[[0, -1]]))
            assert dates == [expected["first_date"], expected["last_date"]]
