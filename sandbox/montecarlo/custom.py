"""Users' own functions as processes, tests and estimators."""

import math
import numbers
import reprlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.diagnostics import Test
from sandbox.diagnostics.loops.sums import NOT_FINITE, REASONS
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Draws, Process

# These come from a slip in the code and not from one sample, so they stop the study.
SLIPS = (NameError, ImportError, TypeError, AttributeError)


def name_of(function: Any) -> str:
    return getattr(getattr(function, "func", function), "__name__", type(function).__name__)


def _each_path(
    paths: Floats, function: Callable[[Floats], Any], read: Callable[[Any], dict[str, float]]
) -> Outcome:
    values: dict[str, Floats] = defaultdict(lambda: np.full(len(paths), np.nan))
    failures = defaultdict(list)
    for row, path in enumerate(paths):
        if not np.isfinite(path).all():
            failures[REASONS[NOT_FINITE]].append(row)
            continue
        try:
            returned = function(path.copy())
            getattr(returned, "pvalue", None)  # arch computes, and so fails, only when asked
        except SLIPS:
            raise
        except Exception as error:
            failures[f"{type(error).__name__}: {error}"[:200]].append(row)
            continue
        found = read(returned)
        if any(math.isnan(value) for value in found.values()):
            failures["the function returned no finite number"].append(row)
        else:
            for name, value in found.items():
                values[name][row] = value
    return Outcome(dict(values), {reason: np.array(rows) for reason, rows in failures.items()})


@dataclass(frozen=True)
class CustomProcess:
    """`function(generator, n)` returns one series."""

    function: Callable[[np.random.Generator, int], Any]

    def paths(self, draws: Draws, n: int) -> Floats:
        paths = np.empty((draws.count, n))
        for path, generator in zip(paths, draws.generators(), strict=True):
            values = np.asarray(self.function(generator, n))
            if values.shape != (n,) or values.dtype.kind not in "iufb":
                raise InputError(
                    f"The process {name_of(self.function)} must return {n} real numbers, not "
                    f"{values.dtype} values of shape {values.shape}."
                )
            path[:] = values
        if draws.first == 0:
            again = self.function(next(iter(draws.generators())), n)
            if not np.allclose(paths[0], np.asarray(again, dtype=float), equal_nan=True):
                raise InputError(
                    f"The process {name_of(self.function)} gave two series for one seed. Draw only "
                    "from the generator that it is given, and not from np.random."
                )
        return paths


@dataclass(frozen=True)
class CustomTest:
    """A function from a series to a p-value. A study takes a bare function too.

    It may return the p-value, an object with `.pvalue` as in arch and SciPy, or statsmodels'
    (statistic, p-value, ...). `like` is a test with the same hypotheses, such as `ADF()`, by
    which cells are marked size or power.
    """

    function: Callable[[Floats], Any]
    like: Test | None = None
    columns = 2

    def __post_init__(self) -> None:
        if not callable(self.function) or not isinstance(self.like, Test | None):
            raise InputError("CustomTest takes a function and a test, as in (f, like=sb.ADF()).")

    def check_length(self, n: int) -> None:
        pass

    def truth(self, process: Process, n: int) -> Truth:
        if self.like is None:
            return Truth("unknown")
        kind, note = self.like.truth(process, n)
        return Truth(kind, "" if kind == "size" else note)  # its assumptions may differ

    def evaluate(self, paths: Floats) -> Outcome:
        return _each_path(paths, self.function, self._read)

    def _read(self, returned: Any) -> dict[str, float]:
        statistic, pvalue = None, returned
        if hasattr(returned, "pvalue"):
            statistic = getattr(returned, "statistic", getattr(returned, "stat", None))
            pvalue = returned.pvalue
        elif hasattr(returned, "lb_pvalue"):
            statistic, pvalue = returned.lb_stat.iloc[-1], returned.lb_pvalue.iloc[-1]
        elif isinstance(returned, tuple) and len(returned) > 1:
            statistic, pvalue = returned[:2]
        if isinstance(pvalue, np.ndarray) and pvalue.size == 1:
            pvalue = pvalue.item()
        number = isinstance(pvalue, numbers.Real) and not isinstance(pvalue, bool)
        if not number or pvalue < 0 or pvalue > 1:
            raise InputError(
                f"The test {name_of(self.function)} must return a p-value from 0 to 1, an object "
                f"with .pvalue, or (statistic, p-value), not {reprlib.repr(returned)}."
            )
        found = {"statistic": float(statistic)} if isinstance(statistic, numbers.Real) else {}
        return {**found, "pvalue": float(pvalue)}


@dataclass(frozen=True)
class CustomEstimator:
    """A function from a series to an estimate, to (estimate, lower, upper), or to a dict of these.

    `truth` is the true value, a dict of them, or a function of the process that gives either.
    """

    function: Callable[[Floats], Any]
    truth: Any = None
    columns = 3

    def check_length(self, n: int) -> None:
        pass

    def targets(self, process: Any, n: int) -> dict[str, float]:
        truth = self.truth(process) if callable(self.truth) else self.truth
        if truth is None:
            return {}
        named = truth if isinstance(truth, Mapping) else {"estimate": truth}
        if not all(isinstance(value, numbers.Real) for value in named.values()):
            raise InputError(f"truth must give a number or a dict of numbers, not {truth!r}.")
        return {str(name): float(value) for name, value in named.items()}

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        return _each_path(paths, self.function, self._read)

    def _read(self, returned: Any) -> dict[str, float]:
        found: dict[str, float] = {}
        named = returned if isinstance(returned, Mapping) else {"estimate": returned}
        for name, given in named.items():
            parts: Any = np.ravel(given)
            if len(parts) not in (1, 3) or not all(isinstance(p, numbers.Real) for p in parts):
                raise InputError(
                    f"The estimator {name_of(self.function)} must return a number, (estimate, "
                    f"lower, upper), or a dict of these, not {reprlib.repr(returned)}."
                )
            keys = str(name), f"{name}.lower", f"{name}.upper"
            found |= dict(zip(keys, map(float, parts), strict=False))
            if math.isinf(found[keys[0]]):  # unlike an interval's end, it would spoil every mean
                found[keys[0]] = math.nan
        return found
