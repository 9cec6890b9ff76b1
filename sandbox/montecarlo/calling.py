"""A user's function on a block of paths: one at a time, all at once, or in a compiled loop."""

import inspect
import math
import numbers
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Any

import numba
import numpy as np
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from sandbox.core.arrays import Floats, Ints
from sandbox.core.outcomes import Outcome
from sandbox.diagnostics.loops.sums import NOT_FINITE, REASONS

# These come from a slip in the code and not from one sample, so they stop the study.
SLIPS = (NameError, ImportError, TypeError, AttributeError, NumbaError)
NO_NUMBER = "the function returned no finite number"

Generators = Iterator[np.random.Generator]
# Names the numbers in what a function returned. For so many paths at once, each is an array.
Reader = Callable[[Any, int | None], dict[str, Any]]


def name_of(function: Any) -> str:
    return getattr(getattr(function, "func", function), "__name__", type(function).__name__)


def as_numbers(given: Any, count: int | None, truths: bool = False) -> Any:
    """A float, or one for each of `count` paths; None for anything else. `truths` admits bools."""
    if count is None and isinstance(given, numbers.Real):
        return float(given) if truths or not isinstance(given, bool) else None
    if not isinstance(given, list | np.generic) and not hasattr(given, "__array__"):
        return None
    try:
        values = np.asarray(given)
    except ValueError:
        return None
    if values.dtype.kind not in "iuf" + "b" * truths:
        return None
    if count is None:
        return float(values.item()) if values.size == 1 else None
    return values.astype(float) if values.shape == (count,) else None


def takes_generator(function: Any) -> bool:
    """Whether its second argument has no default, or is `rng=None`."""
    try:
        second = list(inspect.signature(function).parameters.values())[1]
    except (IndexError, ValueError, TypeError):
        return False
    wanted = second.default is second.empty or (second.name == "rng" and second.default is None)
    return wanted and second.kind <= second.POSITIONAL_OR_KEYWORD


def compiled_part(function: Any) -> tuple[Any, tuple[Any, ...]] | None:
    """A numba function that threads can share, and the numbers that `partial` has bound to it."""
    inner, bound = function, {}
    if isinstance(function, partial) and not function.args:
        inner, bound = function.func, function.keywords
    if not is_jitted(inner) or takes_generator(function):
        return None
    if inner.targetoptions.get("parallel") or inner.targetoptions.get("forceobj"):
        return None
    later = list(inspect.signature(inner.py_func).parameters.values())[1:]
    extra = tuple(bound.get(each.name, each.default) for each in later)
    return (inner, extra) if all(isinstance(x, numbers.Real | np.ndarray) for x in extra) else None


def on_paths(
    function: Any, batch: bool, read: Reader, paths: Floats, generators: Generators
) -> Outcome:
    """The function's numbers for a copy of each path. One that fails does so alone."""
    random = takes_generator(function)
    block = _Block(function, read, paths, list(islice(generators, len(paths) * random)))
    rows = np.arange(len(paths))
    if batch:
        block.together(block.finite(rows))
    elif compiled := compiled_part(function):
        block.in_compiled_loop(*compiled)
    else:
        block.each(rows)
    failures = {reason: np.sort(at) for reason, at in block.failures.items() if at}
    return Outcome(dict(block.values), failures)


class _Block:
    def __init__(
        self, function: Any, read: Reader, paths: Floats, generators: list[np.random.Generator]
    ) -> None:
        self.function, self.read, self.paths, self.generators = function, read, paths, generators
        self.values: dict[str, Floats] = defaultdict(partial(np.full, len(paths), np.nan))
        self.failures: dict[str, list[int]] = defaultdict(list)

    def call(self, *arguments: Any) -> tuple[Any, str]:
        """What the function returns, or else why it failed."""
        try:
            returned = self.function(*arguments)
            getattr(returned, "pvalue", None)  # arch computes, and so fails, only when asked
        except SLIPS:
            raise
        except Exception as error:
            return None, f"{type(error).__name__}: {error}"[:200]
        return returned, ""

    def finite(self, rows: Ints) -> Ints:
        """Those without a gap. The others have then failed."""
        whole = np.isfinite(self.paths[rows]).all(axis=tuple(range(1, self.paths.ndim)))
        self.failures[REASONS[NOT_FINITE]] += rows[~whole].tolist()
        return rows[whole]

    def each(self, rows: Ints) -> Any:
        """One path at a time. Gives what the function returned for the last."""
        returned = None
        for row in self.finite(rows).tolist():
            returned = self.alone(row)
        return returned

    def alone(self, row: int) -> Any:
        returned, why = self.call(self.paths[row].copy(), *self.generators[row : row + 1])
        found = {} if why else self.read(returned, None)
        if why or any(map(math.isnan, found.values())):
            self.failures[why or NO_NUMBER].append(row)
        else:
            for name, value in found.items():
                self.values[name][row] = value
        return returned

    def together(self, rows: Ints) -> None:
        """A batch that raises is halved, until the paths to blame are found."""
        if not len(rows):
            return
        generators = [self.generators[row] for row in rows] if self.generators else []
        states = [each.bit_generator.state for each in generators]
        returned, why = self.call(self.paths[rows], *[generators] * bool(generators))
        if not why:
            self.keep(rows, returned)
        elif len(rows) == 1:
            self.failures[why].append(rows.item())
        else:
            for each, state in zip(generators, states, strict=True):
                each.bit_generator.state = state
            for half in np.array_split(rows, 2):
                self.together(half)

    def in_compiled_loop(self, function: Any, extra: tuple[Any, ...]) -> None:
        """Python calls it until it shows what it returns, and again to learn why a path raised."""
        shown: Any = None
        rows, tried = np.arange(len(self.paths)), 0
        while shown is None and tried < len(rows):
            shown, tried = self.each(rows[tried : tried + 1]), tried + 1
        rows, several = rows[tried:], isinstance(shown, tuple) and len(set(map(type, shown))) == 1
        if several or isinstance(shown, numbers.Real):
            out = np.empty((len(rows), *np.shape(shown)))
            raised = np.zeros(len(rows), bool)
            _loop()(function, extra, self.paths, rows, out, raised)
            self.keep(rows[~raised], tuple(out[~raised].T) if several else out[~raised])
            rows = rows[raised]
        self.each(rows)

    def keep(self, rows: Ints, returned: Any) -> None:
        found = self.read(returned, len(rows))
        lost = np.isnan([np.zeros(len(rows)), *found.values()]).any(axis=0)
        self.failures[NO_NUMBER] += rows[lost].tolist()
        for name, values in found.items():
            self.values[name][rows] = np.where(lost, np.nan, values)


@cache
def _loop() -> Any:
    """It is compiled anew for each function, and so is not kept on disk as our other loops are."""

    @numba.njit(nogil=True)
    def loop(
        function: Any, extra: Any, paths: Floats, rows: Ints, out: Floats, raised: Any
    ) -> None:
        values, path = paths.reshape(len(paths), -1), np.empty(paths.shape[1:])
        copied = path.reshape(-1)
        arguments = (path,) + extra  # noqa: RUF005 (numba cannot unpack here)
        for i in range(rows.size):
            given, gaps = values[rows[i]], 0
            for t in range(given.size):
                copied[t] = given[t]
                gaps += not math.isfinite(given[t])
            raised[i] = gaps > 0
            try:
                if not gaps:
                    out[i] = function(*arguments)
            except Exception:
                raised[i] = True

    return loop
