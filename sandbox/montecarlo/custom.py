"""Users' own functions as processes and estimators."""

import numbers
import reprlib
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.parameters import Flag
from sandbox.core.values import Value
from sandbox.diagnostics import Estimator, Method
from sandbox.montecarlo.calling import Generators, as_numbers, compiled_part, name_of, on_paths
from sandbox.processes import Draws, Process, Traits

TrueValue = float | Mapping[str, float]


class _OfFunction(Value):
    foreign = True
    calls_python = True
    function: Any

    def code(self, prefix: str = "sb.") -> str:
        return name_of(self.function)


class OfPaths(_OfFunction, Method):
    """What a test and an estimator that are a user's function share."""

    batch: Any

    @property
    def calls_python(self) -> bool:  # type: ignore[override]
        compiled = compiled_part(self.function)
        # A batch is handed over from Python, so it is the function that must release the GIL.
        free = compiled and (not self.batch or compiled[0].targetoptions.get("nogil"))
        return not free or any(getattr(o, "calls_python", 0) for o in self.options().values())

    def read(self, returned: Any, count: int | None) -> dict[str, Any]:
        """Name the numbers returned for one path, or the arrays for `count` of them."""
        raise NotImplementedError

    def on(self, paths: Floats, generators: Generators) -> Outcome:
        return on_paths(self.function, self.batch, self.read, paths, generators)

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        return self.on(paths, draws.generators())

    def outcome(self, paths: Floats, draws: Draws) -> Outcome:
        return self.apply(paths, draws)  # `read` has checked it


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
class CustomEstimator(OfPaths, Estimator):
    """A function of a series, as an estimator. A study takes a bare function too.

    Parameters
    ----------
    function : callable
        Of `y`, or of `(y, rng)`, as for `CustomTest`. It returns an estimate, (estimate, lower,
        upper), or a dict of these.
    truth : float, dict or callable, optional
        The true value, a dict of them, or a function of the process that gives either. A
        grid's values are attributes of that process.
    batch : bool
        The function takes an array with a row for each path, and returns arrays.

    Examples
    --------
    >>> rho = sb.CustomEstimator(lambda y: sb.acf(y, 1)[1], truth=lambda p: p.acf(1)[1])
    >>> study = sb.Study([sb.AR(phi=0.5)], n=50, estimators={"rho": rho}, replications=4000)
    >>> round(float(study.run().estimates().bias[0]), 2)  # about -(1 + 4φ) / n
    -0.06
    """

    function: Callable[..., object]
    truth: TrueValue | Callable[..., TrueValue] | None = None
    _: KW_ONLY
    batch: Flag = Flag("batch", False)
    width = None

    def targets(self, process: Process, n: int) -> dict[str, float]:
        truth = self.truth(process) if callable(self.truth) else self.truth
        if truth is None:
            return {}
        named = truth if isinstance(truth, Mapping) else {"estimate": truth}
        if not all(isinstance(value, numbers.Real) for value in named.values()):
            raise InputError(f"truth must give a number or a dict of numbers, not {truth!r}.")
        return {str(name): float(value) for name, value in named.items()}

    def read(self, returned: Any, count: int | None) -> dict[str, Any]:
        found: dict[str, Any] = {}
        named = returned if isinstance(returned, Mapping) else {"estimate": returned}
        for name, given in named.items():
            listed = (
                np.ravel(given) if count is None else given if isinstance(given, tuple) else [given]
            )
            parts = [as_numbers(part, count) for part in listed]
            if len(parts) not in (1, 3) or any(part is None for part in parts):
                each = f", for each of {count:,} paths" if self.batch else ""
                raise InputError(
                    f"The estimator {name_of(self.function)} must return a number, (estimate, "
                    f"lower, upper), or a dict of these{each}, not {reprlib.repr(returned)}."
                )
            # Unlike an interval's end, an infinite estimate would spoil every mean.
            parts[0] = np.where(np.isinf(parts[0]), np.nan, parts[0])
            found |= dict(zip((str(name), f"{name}.lower", f"{name}.upper"), parts, strict=False))
        return found
