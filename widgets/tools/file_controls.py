"""The controls that choose a series: a file or an example, how it is read, and its dates."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sandbox as sb
from sandbox.analysis.source import as_loaded
from sandbox.data.date_formats import ORDERS
from sandbox.data.examples import EXAMPLE
from sandbox.data.files import DataFile, LoadedSeries
from sandbox.data.questions import OptionNeeded
from sandbox.data.sheets import ENCODINGS, MAX_BYTES
from sandbox.data.values import MARKS
from widgets import File, Form, Upload, Words
from widgets.controls import Style
from widgets.tools.raw_cells import column_letters, show_cells

LABELS = {  # by the reader's options, which are the controls' names
    "sheet": "sheet",
    "encoding": "encoding",
    "first_row": "first row",
    "last_row": "last row",
    "date_order": "date order",
    "decimal": "decimals",
    "date_column": "dates",
    "column": "column of values",
    "group": "group",
}
OF_THE_CELLS = "sheet", "encoding", "first_row", "last_row"
KINDS = "A file may be CSV or other text, Excel, OpenDocument or Stata."
WAY_OUT = "If the table was misjudged, name its rows and columns in the cells below."
MOST_OPTIONS, LONGEST_OPTION = 500, 60


@dataclass(frozen=True, eq=False)
class Chosen(sb.Source):
    """A source that can write the Python which reads it again."""

    arguments: str = ""

    def code(self, prefix: str = "sb.") -> str:
        return f"{prefix}Source.of({self.arguments})"


def chosen_source(form: Form) -> sb.Source:
    """Declare the controls, and read the series that they name."""
    # No suffix is asked for, since the reader goes by a file's content.
    file = form("file", File("Choose your file", limit=MAX_BYTES))
    if file is None:
        form.say(sb.Text(KINDS))
    example = form("example", EXAMPLE.but(label="or an example"), "hidden" if file else "")
    loaded, origin = _read(form, file) if file else _example(example)
    start = form("start", Words("start", hint="such as 2008"), "compact")
    end = form("end", Words("end", hint="or 2012-06"), "compact")
    return _between(loaded, origin, start, end)


def optional(
    form: Form,
    name: str,
    label: str,
    options: Mapping[Any, str],
    unset: str = "automatic",
    style: Style = "",
) -> Any:
    """A choice that may be left open, and is then None."""
    value = form(name, sb.Choice(label, "", {"": unset, **options}), style)
    return None if value == "" else value


@lru_cache(maxsize=1)
def _example(name: str) -> tuple[LoadedSeries, str]:
    return as_loaded(sb.example(name)), f"sb.example({name!r})"


@lru_cache(maxsize=1)
def _between(loaded: LoadedSeries, origin: str, start: str, end: str) -> Chosen:
    return Chosen(loaded, start, end, origin + _keywords(start=start or None, end=end or None))


def _keywords(**options: Any) -> str:
    return "".join(f", {name}={value!r}" for name, value in options.items() if value is not None)


def _read(form: Form, file: Upload) -> tuple[LoadedSeries, str]:
    """Every control, and the cells, are there when reading fails: they are the way out."""
    options = _reading_controls(form, file)
    cells = loaded = None
    try:
        options |= {name: _row(name, options[name]) for name in ("first_row", "last_row")}
        cells = _cells(file, options)
        loaded = _series(cells, **{k: v for k, v in options.items() if k not in OF_THE_CELLS})
    except sb.InputError as error:
        raise sb.InputError(_advice(error, cells is not None)) from None
    finally:
        if cells:
            show_cells(form, cells, options, loaded.place if loaded else None)
    return loaded, repr(file.name) + _keywords(**options)


def _reading_controls(form: Form, file: Upload) -> dict[str, Any]:
    options: dict[str, Any] = dict.fromkeys(LABELS)

    def choice(name: str, among: Mapping[Any, str], style: Style = "") -> None:
        unset = "auto" if style else "automatic"
        options[name] = optional(form, name, LABELS[name], among, unset, style)

    if len(sheets := _sheets(file)) > 1:
        choice("sheet", _named(sheets))
    top = len(form.controls)
    for name in "first_row", "last_row":
        options[name] = form(name, Words(LABELS[name], hint="auto"), "compact")
    choice("encoding", ENCODINGS, "compact")
    choice("date_order", ORDERS, "compact")
    choice("decimal", MARKS, "compact")
    cells, names, columns, groups = None, [], [], None
    with suppress(sb.InputError):  # it comes again when the series is read
        rows = {name: _row(name, options[name]) for name in ("first_row", "last_row")}
        cells = _cells(file, options | rows)
        names = cells.grid.names
    choice("date_column", _columns(form, "date_column", names, {"none": "no dates"}), "compact")
    if cells:
        with suppress(sb.InputError):
            table = cells.timing(options["date_column"], options["date_order"])
            columns, groups = cells.columns(table), cells.groups(table)
    finer = form.controls[top:]  # they settle what is offered below, but are needed less often
    del form.controls[top:]
    choice("column", _columns(form, "column", columns, {}))
    if groups:
        choice("group", _named(groups))
    form.controls += finer
    return options


def _named(names: Iterable[str]) -> dict[Any, str]:
    return {name: name[:LONGEST_OPTION] for name in list(filter(None, names))[:MOST_OPTIONS]}


def _columns(form: Form, name: str, names: list[str], more: dict[str, str]) -> dict[Any, str]:
    """The table's columns and the one asked for, so that no other ever takes its place unasked."""
    options, asked = _named(names) | more, form.given.get(name)
    if isinstance(asked, str):
        return options | {k: v for k, v in _named([asked]).items() if k not in options}
    if type(asked) is int and asked >= 0:  # a click on the cells
        return {asked: f"column {column_letters(asked)}"} | options
    return options


def _row(name: str, typed: str) -> int | None:
    digits = typed.strip().replace(",", "")
    if digits and not (digits.isdecimal() and int(digits)):
        raise sb.InputError(
            f"“{LABELS[name]}” takes a row's number, such as 5, not “{typed[:LONGEST_OPTION]}”."
        )
    return int(digits) if digits else None


@lru_cache(maxsize=1)
def _sheets(file: Upload) -> tuple[str, ...]:
    try:
        return _cells(file, {}).sheets
    except sb.InputError:
        return ()


def _cells(file: Upload, options: Mapping[str, Any]) -> DataFile:
    return _opened(file, **{name: options.get(name) for name in OF_THE_CELLS})


@lru_cache(maxsize=1)
def _opened(file: Upload, **options: Any) -> DataFile:
    return DataFile(file.content, file.name, **options)


@lru_cache(maxsize=1)
def _series(cells: DataFile, **options: Any) -> LoadedSeries:
    dates = options["date_column"]
    if isinstance(options["column"], int) and not isinstance(dates, int) and cells.grid.reshaped:
        raise OptionNeeded(
            "This table was read across its rows. To read down one column, click the column "
            "of its dates too.",
            "column",
            wanted="automatic, to go back",
        )
    loaded = cells.read(**options)
    if (place := loaded.place) and place.column in place.date_columns:
        cause = (
            f"Column {column_letters(place.column or 0)} cannot be both the dates and the values."
        )
        raise OptionNeeded(cause, "column", wanted="another column, or automatic")
    return loaded


def _advice(error: sb.InputError, has_cells: bool) -> str:
    """An error in the page's own words, with a remedy."""
    if not isinstance(error, OptionNeeded):
        return f"{error} {WAY_OUT}" if has_cells else str(error)
    if error.wanted.startswith("a position"):  # here columns are clicked, not counted
        error = OptionNeeded(error.cause, error.option, error.choices, "automatic")
    return error.for_control(LABELS[error.option])
