"""Processes over a grid of parameters, and processes that depend on n."""

import inspect
import itertools
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.core.errors import InputError
from sandbox.core.values import literal

MOST_CELLS = 100_000


@dataclass(frozen=True)
class Grid:
    make: Callable[..., Any]
    values: Mapping[str, list[Any]]

    def points(self) -> Iterator[tuple[str, dict[str, Any], Callable[[int], Any]]]:
        """Each combination's name, its entries in a table, and its process as a function of n."""
        takes_n = "n" in inspect.signature(self.make).parameters
        for combination in itertools.product(*self.values.values()):
            given = dict(zip(self.values, combination, strict=True))
            entries = {name: _entry(value) for name, value in given.items()}
            name = ", ".join(f"{key}={_shown(value)}" for key, value in entries.items())

            def at(n: int, given: dict[str, Any] = given) -> Any:
                return self.make(**given, **({"n": n} if takes_n else {}))

            yield name, entries, at


def _entry(value: Any) -> Any:
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(f"{value:.12g}")  # arange's 0.30000000000000004 is meant as 0.3
    return value if isinstance(value, str) else literal(value, "")


def _shown(entry: Any) -> str:
    return entry if isinstance(entry, str) else literal(entry)


def grid(make: Callable[..., Any], /, **values: Any) -> Grid:
    """A process for each combination of `values`, which become columns of a study's tables.

    `make` is a class such as `ARMA`, or a function of the same names, and of `n` if it likes.
    """
    if not callable(make) or not values or "n" in values:
        raise InputError(
            "grid takes a class or function and its values, as in grid(sb.AR, phi=[0.9, 1]). "
            "Sample sizes go in the study's own n."
        )
    lists = {
        name: list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
        for name, given in values.items()
    }
    size = 1
    for name, listed in lists.items():
        size *= len(listed)
        if not listed:
            raise InputError(f"The grid has no values for {name}.")
    if size > MOST_CELLS:
        raise InputError(f"The grid has {size:,} points, and a study at most {MOST_CELLS:,} cells.")
    return Grid(make, lists)
