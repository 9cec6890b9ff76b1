"""Users' own functions as processes, tests and estimators."""

import math
import numbers
import reprlib
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.values import Value
from sandbox.diagnostics import Estimator, Test, TestMethod
from sandbox.diagnostics.loops.sums import NOT_FINITE, REASONS
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Draws, Process, Traits

# These come from a slip in the code and not from one sample, so they stop the study.
SLIPS = (NameError, ImportError, TypeError, AttributeError)
TrueValue = float | Mapping[str, float]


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
            returned = function(path)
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


class _OfFunction(Value):
    foreign = True
    calls_python = True
    function: Any

    def code(self, prefix: str = "sb.") -> str:
        return name_of(self.function)


@dataclass(frozen=True, repr=False)
class CustomProcess(_OfFunction, Process):
    """A function of (generator, n) as a process. A study takes a bare function too.

    Parameters
    ----------
    function : callable
        Returns one series, drawn from the NumPy generator alone.
    traits : Traits, optional
        What is true of it, by which a study marks its rates.
    width : int
        For a function that returns several series, of shape (n, width).

    Examples
    --------
    >>> steps = sb.Traits(random=True, unit_roots=1, uncorrelated_steps=True, gaussian=False)
    >>> walk = sb.CustomProcess(lambda rng, n: rng.laplace(size=n).cumsum(), steps)
    >>> sb.ADF().truth(sb.Trend(intercept=5) + walk, n=100).kind
    'size'
    """

    function: Callable[[np.random.Generator, int], ArrayLike]
    # Neither changes a number.
    traits: Traits = field(default=Traits(known=False, random=True), compare=False)
    width: int = field(default=1, compare=False)

    def __post_init__(self) -> None:
        if not callable(self.function) or not isinstance(self.traits, Traits):
            raise InputError("CustomProcess takes a function of (generator, n), and its Traits.")

    def paths(self, draws: Draws, n: int) -> Floats:
        paths = np.empty(self._shape(draws.count, n))
        for path, generator in zip(paths, draws.generators(), strict=True):
            values = np.asarray(self.function(generator, n))
            if values.shape != path.shape or values.dtype.kind not in "iufb":
                raise InputError(
                    f"The process {self!r} must return {' × '.join(map(str, path.shape))} real "
                    f"numbers, not {values.dtype} values of shape {values.shape}."
                )
            path[:] = values
        return paths


@dataclass(frozen=True, repr=False)
class CustomTest(_OfFunction, TestMethod):
    """A function from a series to a p-value, as a test. A study takes a bare function too.

    Parameters
    ----------
    function : callable
        Returns the p-value, an object with `.pvalue` as in arch and SciPy, or statsmodels'
        (statistic, p-value, ...).
    like : Test, optional
        A test with the same hypotheses, by which cells are marked size or power.

    Examples
    --------
    >>> from scipy.stats import shapiro
    >>> test = sb.CustomTest(shapiro, like=sb.JarqueBera())
    >>> sb.Study([sb.WhiteNoise()], [test], n=30, replications=50).run().table().kind[0]
    'size'
    """

    function: Callable[[Floats], object]
    like: Test | None = None
    width = None
    columns = 2

    def __post_init__(self) -> None:
        if not callable(self.function) or not isinstance(self.like, Test | None):
            raise InputError("CustomTest takes a function and a test, as in (f, like=sb.ADF()).")

    def truth(self, process: Process, n: int) -> Truth:
        if self.like is None:
            return Truth("unknown")
        kind, note = self.like.truth(process, n)
        return Truth(kind, "" if kind == "size" else note)  # its assumptions may differ

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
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


@dataclass(frozen=True, repr=False)
class CustomEstimator(_OfFunction, Estimator):
    """A function of a series, as an estimator. A study takes a bare function too.

    Parameters
    ----------
    function : callable
        Returns an estimate, (estimate, lower, upper), or a dict of these.
    truth : float, dict or callable, optional
        The true value, a dict of them, or a function of the process that gives either.

    Examples
    --------
    >>> rho = sb.CustomEstimator(lambda y: sb.acf(y, 1)[1], truth=lambda p: p.acf(1)[1])
    >>> study = sb.Study([sb.AR(phi=0.5)], n=50, estimators={"rho": rho}, replications=4000)
    >>> round(float(study.run().estimates().bias[0]), 2)  # about -(1 + 4φ) / n
    -0.06
    """

    function: Callable[[Floats], object]
    truth: TrueValue | Callable[..., TrueValue] | None = None
    width = None

    def targets(self, process: Process, n: int) -> dict[str, float]:
        truth = self.truth(process) if callable(self.truth) else self.truth
        if truth is None:
            return {}
        named = truth if isinstance(truth, Mapping) else {"estimate": truth}
        if not all(isinstance(value, numbers.Real) for value in named.values()):
            raise InputError(f"truth must give a number or a dict of numbers, not {truth!r}.")
        return {str(name): float(value) for name, value in named.items()}

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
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
