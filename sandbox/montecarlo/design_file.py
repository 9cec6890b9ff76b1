"""A study from a TOML file. Its processes and tests are read, never run as Python."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import sandbox.modelling  # noqa: F401 (a file may name its estimators)
from sandbox.core.errors import InputError
from sandbox.core.expressions import parse, variables_in
from sandbox.core.text import listing
from sandbox.core.values import Value
from sandbox.diagnostics import Estimator, TestMethod
from sandbox.montecarlo.cells import Baseline, Cells
from sandbox.montecarlo.grids import grid
from sandbox.montecarlo.rows import levels
from sandbox.montecarlo.store import Store
from sandbox.montecarlo.study import Study
from sandbox.processes import Process

KEYS = "n", "replications", "seed", "alpha", "null", "processes", "tests", "estimators"
DEEPEST = 10
_METHODS = {
    "tests": (TestMethod, "a test", "\"ADF(trend='ct')\""),
    "estimators": (Estimator, "an estimator", '"LeastSquaresAR(p=1)"'),
}


@contextmanager
def _naming(key: object) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


def read_design(path: Path) -> tuple[Study, list[float], Baseline | None]:
    """The study, its levels, and its null for size-adjusted power."""
    with _naming(path):
        data: dict[str, Any] = {}
        for key, value in _toml(path).items():
            if key.lower() in data:
                raise InputError(f"{key}: this key is given twice, as capitals make no difference.")
            data[key.lower()] = value
        for key in data.keys() - KEYS:
            near = difflib.get_close_matches(key, KEYS, 1)
            advice = f"Is it {near[0]}?" if near else f"The keys are {listing(KEYS)}."
            raise InputError(f"{key}: there is no such key. {advice}")
        entries = {key: _entries(data, key) for key in ("processes", *_METHODS)}
        for key in sorted({"n", "processes"} - data.keys()):
            raise InputError(f"{key}: this key is missing.")
        processes = {name: _process(name, entry) for name, entry in entries["processes"]}
        methods: dict[str, Any] = {key: {} for key in _METHODS}
        for key, expected in _METHODS.items():
            for name, entry in entries[key]:
                methods[key][name] = _method(
                    f"{key}.{name}", key.removesuffix("s"), entry, expected
                )
        options = {key: data[key] for key in ("n", "replications", "seed") if key in data}
        study, null = Study(processes, **methods, **options), data.get("null")
        if null is not None:
            cells = Cells(Store(study.design, 1))
            for name in study.design.processes:
                cells.null_for(name, null)
        return study, levels(data.get("alpha", 0.05)), null


def _toml(path: Path) -> dict[str, Any]:
    too_deep = InputError(f"its lists and tables are nested more than {DEEPEST} deep.")
    too_long = InputError("it has a whole number of more than 20 digits.")
    try:
        data = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"this is not valid TOML in UTF-8: {error}.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise too_long from None
    level: list[Any] = [data]
    for _ in range(DEEPEST + 2):
        if any(isinstance(item, int) and abs(item) >= 10**20 for item in level):
            raise too_long
        groups = [item for item in level if isinstance(item, list | dict)]
        level = [each for g in groups for each in (g.values() if isinstance(g, dict) else g)]
    if level:
        raise too_deep
    return data


def _entries(data: Mapping[str, Any], key: str) -> list[tuple[str, Any]]:
    table = data.get(key, {})
    if isinstance(table, list):
        return [(str(entry), entry) for entry in table]
    if not isinstance(table, dict):
        raise InputError(f"{key}: this must be a table, [{key}], or a list.")
    for name, entry in table.items():
        # A process may well be called "null", and is then told by its brackets.
        if name in KEYS and "(" not in str(entry):
            raise InputError(f"{key}.{name}: {name} belongs above the first [table] of the file.")
    return list(table.items())


def _process(name: str, entry: Any) -> Any:
    values = dict(entry) if isinstance(entry, dict) else {"process": entry}
    text = values.pop("process", None)

    def make(n: int, **variables: Any) -> Process:
        with _naming(f"processes.{name}"):
            return _parsed(text, (Process, "a process", '"AR(phi=0.9)"'), variables, n=n)

    with _naming(f"processes.{name}"):
        if text is None:
            raise InputError('the key process is missing, as in process = "AR(phi=phi)".')
        return grid(make, **{k: _values(v) for k, v in values.items()}) if values else make


def _method(where: str, role: str, entry: Any, expected: Any) -> Any:
    """A test or an estimator, or from a table a grid of them."""
    values = dict(entry) if isinstance(entry, dict) else {role: entry}
    text = values.pop(role, None)

    def make(**variables: Any) -> Any:
        with _naming(where):
            return _parsed(text, expected, variables)

    with _naming(where):
        if text is None:
            raise InputError(f"the key {role} is missing, as in {role} = {expected[2]}.")
        if values:
            return grid(make, **{key: _values(given) for key, given in values.items()})
    return make()


def _parsed(text: Any, expected: Any, variables: Mapping[str, Any], **known: Any) -> Any:
    found = parse(text, expected[0], expected[1], expected[2], {**known, **variables})
    for key in sorted(variables.keys() - variables_in(text)):
        raise InputError(f"the key {key} is not used in {text!r}.")
    return found


def _values(given: Any) -> Any:
    """A grid's values, where text such as "StudentT(5)" is read, and names itself."""
    listed = given if isinstance(given, list) else [given]
    if all(isinstance(text, str) and "(" in text for text in listed):
        return {text: parse(text, Value, "a value", '"StudentT(5)"') for text in listed}
    return given
