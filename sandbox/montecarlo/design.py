"""What a study is made of: samples (a process at one n), methods, and what is true of each pair."""

import inspect
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, TypeVar

from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import LENGTH, Choice
from sandbox.core.text import listing
from sandbox.core.values import Value, literal
from sandbox.diagnostics import Estimator, Method, TestMethod
from sandbox.diagnostics.truth import Truth
from sandbox.montecarlo.custom import CustomEstimator, CustomProcess, CustomTest, name_of
from sandbox.montecarlo.descriptions import Unavailable, comparable, describe, restore
from sandbox.montecarlo.grids import MOST_CELLS, ProcessGrid, as_list, label
from sandbox.processes import Process

T = TypeVar("T")
Named: TypeAlias = T | Iterable[T] | Mapping[str, T]
ProcessLike = Process | ProcessGrid | Callable[..., Process | ArrayLike]
TestLike = TestMethod | type[TestMethod] | Callable[[Floats], object]
EstimatorLike = Estimator | type[Estimator] | Callable[[Floats], object]

KIND = Choice("kind", "unknown", ["size", "power", "neither", "unknown"])
_ROLES: dict[str, Any] = {
    "tests": (TestMethod, CustomTest, "A test is one such as sb.ADF()"),
    "estimators": (Estimator, CustomEstimator, "An estimator is one like sb.LeastSquaresAR()"),
}


class Cell(NamedTuple):
    process: str
    method: str
    n: int


@dataclass(frozen=True, eq=False)
class Sample:
    name: str
    n: int
    parameters: Mapping[str, Any]
    process: Process

    @property
    def family(self) -> str:
        """The name without a grid's values: that of the grid itself, which may be empty."""
        return self.name.removesuffix(label(self.parameters)).removesuffix(", ")


@dataclass(frozen=True, eq=False)
class Design:
    """`truths` are for the cells of tests, and `targets` for those of estimators.

    `tails` says where each test's statistic rejects; it is "" where only p-values tell.
    """

    samples: Mapping[tuple[str, int], Sample]
    tests: Mapping[str, TestMethod]
    estimators: Mapping[str, Estimator]
    seed: int
    tails: Mapping[str, str]
    truths: Mapping[tuple[str, str, int], Truth]
    targets: Mapping[Cell, Mapping[str, float]]

    @classmethod
    def of(
        cls, processes: Any, tests: Any, estimators: Any, n: Any, seed: int, kinds: Any
    ) -> "Design":
        sizes = sorted({LENGTH.check(size) for size in as_list(n)})
        tests, estimators = _methods(tests, "tests"), _methods(estimators, "estimators")
        methods = _unique("tests and estimators", [*tests.items(), *estimators.items()])
        points = _unique("processes", _points(processes))
        if not (sizes and methods and points):
            raise InputError("A study needs a process, a sample size n, and a test or estimator.")
        if (cells := len(points) * len(sizes) * len(methods)) > MOST_CELLS:
            raise InputError(f"The study has {cells:,} cells; the limit is {MOST_CELLS:,}.")
        for method in methods.values():
            for size in sizes:
                method.check_length(size)
        samples = {
            (name, size): Sample(name, size, parameters, _process(name, at(size)))
            for name, (parameters, at) in points.items()
            for size in sizes
        }
        declared = _declared(kinds, points, tests)
        truths: dict[tuple[str, str, int], Truth] = {}
        targets = {}
        for (name, size), sample in samples.items():
            _check_widths(sample, methods)
            for key, test in tests.items():
                known = sample.process.traits.known
                truth = test.truth(sample.process, size) if known else Truth("unknown")
                kind = declared.get(
                    (name, key), declared.get(name) if truth.kind == "unknown" else None
                )
                truths[Cell(name, key, size)] = Truth(kind) if kind else truth
            for key, estimator in estimators.items():
                targets[Cell(name, key, size)] = estimator.targets(sample.process, size)
        tails = {key: test.tail for key, test in tests.items()}
        return cls(samples, tests, estimators, seed, tails, truths, targets)

    @cached_property
    def methods(self) -> dict[str, Method]:
        return {**self.tests, **self.estimators}

    @cached_property
    def processes(self) -> list[str]:
        return list(dict.fromkeys(name for name, _ in self.samples))

    @cached_property
    def sizes(self) -> list[int]:
        return sorted({n for _, n in self.samples})

    @cached_property
    def parameters(self) -> list[str]:
        return list(dict.fromkeys(key for s in self.samples.values() for key in s.parameters))

    @property
    def _parts(self) -> list[Value]:
        return [*self.methods.values(), *(sample.process for sample in self.samples.values())]

    @cached_property
    def calls_python(self) -> bool:
        return any(part.calls_python for part in self._parts)

    @property
    def can_run(self) -> bool:
        return not any(isinstance(part, Unavailable) for part in self._parts)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """All that decides the numbers of a replication, short of what users' code does."""
        samples = self.samples.values()
        return {
            "seed": self.seed,
            "samples": [[s.name, s.n, dict(s.parameters), describe(s.process)] for s in samples],
            "tests": [[name, describe(test)] for name, test in self.tests.items()],
            "estimators": [[name, describe(each)] for name, each in self.estimators.items()],
        }

    def difference_from(self, stored: Mapping[str, Any]) -> str:
        """Words for a stored design that is not this one, and for what to write instead."""
        ours, theirs = self._comparable, _comparable(stored)
        parts = [part for part in ours if ours[part] != theirs[part]]
        if not parts:
            return ""
        words = [part.replace("samples", "processes or sample sizes") for part in parts]
        found = f"a study that differs in its {listing(words)}."
        if "samples" in parts:
            return found
        was = {role: {name: restore(each) for name, each in stored[role]} for role in _ROLES}
        written = [f"{part}={literal(was.get(part, stored[part]))}" for part in parts]
        return f"{found} To go on with it, write {', '.join(written)}."

    @cached_property
    def _comparable(self) -> dict[str, Any]:
        return _comparable(self.identity)

    def to_plain(self) -> dict[str, Any]:
        return {
            **self.identity,
            "tails": self.tails,
            "truths": [[*cell, *truth] for cell, truth in self.truths.items()],
            "targets": [[*cell, targets] for cell, targets in self.targets.items()],
        }

    @classmethod
    def from_plain(cls, data: Mapping[str, Any]) -> "Design":
        return cls(
            {(name, n): Sample(name, n, at, restore(p)) for name, n, at, p in data["samples"]},
            {name: restore(test) for name, test in data["tests"]},
            {name: restore(estimator) for name, estimator in data["estimators"]},
            data["seed"],
            data["tails"],
            {Cell(*row[:3]): Truth(*row[3:]) for row in data["truths"]},
            {Cell(*row[:3]): row[3] for row in data["targets"]},
        )


def _comparable(identity: Mapping[str, Any]) -> dict[str, Any]:
    # A row is a name, perhaps with n and a grid's values, and then a description.
    rows = {
        part: [[*row[:-1], comparable(row[-1])] for row in identity[part]]
        for part in ("samples", *_ROLES)
    }
    return {"seed": identity["seed"], **rows}


def _named(given: Any) -> list[tuple[str | None, Any]]:
    """Each thing with the name that it was given, if any."""
    if isinstance(given, Mapping):
        return [(str(key), value) for key, value in given.items()]
    return [(None, item) for item in as_list(given)]


def _unique(what: str, pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    named: dict[str, Any] = {}
    for name, value in pairs:
        if name in named:
            raise InputError(f"Two of the {what} are called {name!r}. Name them with a dict.")
        named[name] = value
    return named


def _required_arguments(function: Any) -> int:
    parameters = inspect.signature(function).parameters.values()
    return sum(p.default is p.empty and p.kind < p.VAR_POSITIONAL for p in parameters)


def _points(processes: Any) -> Iterator[tuple[Any, Any]]:
    for name, given in _named(processes):
        if name is None and not isinstance(given, ProcessGrid):
            name = repr(given) if isinstance(given, Process) else name_of(given)
        if isinstance(given, ProcessGrid):
            for parameters, at in given.points():
                yield ", ".join(filter(None, [name, label(parameters)])), (parameters, at)
        elif callable(given) and _required_arguments(given) == 1:
            yield name, ({}, given)
        else:
            yield name, ({}, lambda n, given=given: given)


def _process(name: str, given: Any) -> Process:
    if isinstance(given, Process):
        return given
    if callable(given) and _required_arguments(given) == 2:
        return CustomProcess(given)
    raise InputError(
        f"processes[{name!r}] must be a process such as sb.AR(phi=0.9), a grid, a function of n "
        f"that gives a process, or a function of (generator, n), not {reprlib.repr(given)}."
    )


def _methods(given: Any, role: str) -> dict[str, Any]:
    named = [(name, _method(each, role)) for name, each in _named(given)]
    return _unique(role, ((each.label if name is None else name, each) for name, each in named))


def _method(given: Any, role: str) -> Method:
    if isinstance(given, type) and issubclass(given, Method):
        given = given()  # sb.ADF, without its brackets
    kind, of_function, example = _ROLES[role]
    if callable(given) and not isinstance(given, Method):
        given = of_function(given)
    if not isinstance(given, kind):
        raise InputError(f"{example}, or a function of a series, not {given!r}.")
    return given


def _check_widths(sample: Sample, methods: Mapping[str, Method]) -> None:
    for name, method in methods.items():
        if method.width not in (None, sample.process.width):
            raise InputError(
                f"{name} takes {method.width} series at a time, and {sample.name} makes "
                f"{sample.process.width}."
            )


def _declared(kinds: Any, processes: Mapping[str, Any], tests: Mapping[str, Any]) -> dict[Any, Any]:
    if not isinstance(kinds, Mapping | None):
        raise InputError(f'kinds must be a dict, such as {{"my process": "size"}}, not {kinds!r}.')
    for key in kinds or {}:
        pair = isinstance(key, tuple) and len(key) == 2
        if not (key[0] in processes and key[1] in tests if pair else key in processes):
            raise InputError(
                f"kinds has the key {key!r}. Use a process's name, such as "
                f"{listing(map(repr, list(processes)[:3]), 'or')}, or (process, test)."
            )
    return {key: KIND.check(kind, f"kinds[{key!r}]") for key, kind in (kinds or {}).items()}
