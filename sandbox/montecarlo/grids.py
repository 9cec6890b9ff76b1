"""Processes, tests and estimators over a grid of parameters."""

import inspect
import itertools
import math
import numbers
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.text import brief
from sandbox.core.values import Value, literal

MOST_CELLS = 100_000


@dataclass(frozen=True)
class ParameterGrid:
    """`values` pairs each value of a parameter with its entry in tables."""

    make: Callable[..., Any]
    values: Mapping[str, list[tuple[Any, Any]]]

    def points(self) -> Iterator[tuple[dict[str, Any], dict[str, Any]]]:
        """Each combination's entries in a table, and its values."""
        for combination in itertools.product(*self.values.values()):
            entries, given = (
                dict(zip(self.values, part, strict=True)) for part in zip(*combination, strict=True)
            )
            yield entries, given

    @cached_property
    def _signature(self) -> inspect.Signature:
        return inspect.signature(self.make)

    def method(self, given: dict[str, Any]) -> Any:
        """A test or estimator, or a function of a series if the first argument is left for one."""
        first = next(iter(self._signature.parameters.values()), None)
        if (
            not isinstance(self.make, type)
            and first
            and first.name not in given
            and first.kind <= first.POSITIONAL_OR_KEYWORD
            and first.default is first.empty
        ):
            self._check(self._signature.bind_partial, given)
            return partial(self.make, **given)
        self._check(self._signature.bind, given)
        return self.make(**given)

    def process(self, given: dict[str, Any], n: int) -> Any:
        names = list(self._signature.parameters)
        if names[1:2] == ["n"] and names[0] not in given and names[0] in ("rng", "generator"):
            return partial(self.make, **given)
        given = given | ({"n": n} if "n" in names else {})
        self._check(self._signature.bind, given)
        return self.make(**given)

    def _check(self, bind: Callable[..., Any], given: dict[str, Any]) -> None:
        if not isinstance(self.make, type):  # our classes name a wrong argument themselves
            try:
                bind(**given)
            except TypeError as error:
                raise InputError(f"The grid's values do not fit its function: {error}.") from None


def as_list(given: Any) -> list[Any]:
    """One thing or several, where text is one thing. Too many are refused before they are made."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    found = list(itertools.islice(given, MOST_CELLS + 1))
    if len(found) > MOST_CELLS:
        raise InputError(
            f"{brief(given)} holds over {MOST_CELLS:,} values, and a study at most that many cells."
        )
    return found


def entry(value: Any) -> Any:
    """A parameter's value as tables and files hold it: a number, or text."""
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return float(f"{value:.12g}")  # arange's 0.30000000000000004 is meant as 0.3
    if isinstance(value, str):
        return value
    if isinstance(value, Value) or not hasattr(value, "__name__"):
        # An address in memory would differ in the next run, and so refuse its checkpoint.
        return re.sub(r" at 0x\w+", "", literal(value, ""))
    return value.__name__


def shown(value: Any) -> str:
    return value if isinstance(value, str) else literal(value)


def label(entries: Mapping[str, Any]) -> str:
    """ "phi=0.9, theta=0"."""
    return ", ".join(f"{name}={shown(value)}" for name, value in entries.items())


def family_of(name: str, entries: Mapping[str, Any]) -> str:
    """A name without a grid's values: that of the grid itself, which may be empty."""
    return name.removesuffix(label(entries)).removesuffix(", ")


def grid(make: Callable[..., Any], /, **values: Any) -> ParameterGrid:
    """A process, test or estimator for each combination of values, which tables then show.

    Parameters
    ----------
    make : class or callable
        A class such as `ARMA` or `ADF`, or a function of the same names that gives one. For a
        process it may take `n` too, or be a function of (rng, n) and those names that gives a
        series. For a test or an estimator it may be a function of a series and those names.
    **values : list or dict
        Each parameter's values. A dict names them.

    Returns
    -------
    ParameterGrid
        To pass to `Study` as processes, tests or estimators.

    Raises
    ------
    InputError
        If a list is empty, or there are over 100,000 combinations.

    Examples
    --------
    >>> local = sb.grid(lambda c, n: sb.AR(phi=1 - c / n, start=0), c=[0, 10])
    >>> sb.Study(local, [sb.ADF()], n=100, replications=100).run().table().kind.tolist()
    ['size', 'power']
    >>> tests = sb.grid(sb.ADF, lags=[0, 4])
    >>> sb.Study([sb.RandomWalk()], tests, n=100, replications=100).run().table().lags.tolist()
    [0, 4]
    """
    if not callable(make) or not values or "n" in values:
        raise InputError(
            "grid takes a class or function and its values, as in grid(sb.AR, phi=[0.9, 1]). "
            "Sample sizes go in the study's own n."
        )
    lists = {name: _with_entries(name, given) for name, given in values.items()}
    if (size := math.prod(map(len, lists.values()))) > MOST_CELLS:
        raise InputError(f"The grid has {size:,} points, and a study at most {MOST_CELLS:,} cells.")
    return ParameterGrid(make, lists)


def _with_entries(name: str, given: Any) -> list[tuple[Any, Any]]:
    if isinstance(given, Mapping):
        pairs = [(entry(key), value) for key, value in given.items()]
    else:
        pairs = [(entry(value), value) for value in as_list(given)]
    if not pairs:
        raise InputError(f"The grid has no values for {name}.")
    return pairs
