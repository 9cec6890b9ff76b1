"""Regression of one process on another, for spurious regression."""

from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.parameters import Checked, Integer
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.method import TestMethod
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Draws, Process, RandomWalk


@dataclass(frozen=True, kw_only=True, repr=False)
class Regression(TestMethod):
    """The usual two-sided t test of the slope, with each path regressed on a constant and `on`.

    A study also keeps "slope", "correlation" and "r_squared".

    Parameters
    ----------
    on : Process
        Drawn independently, so every rejection is false.
    differences : int
        How often both series are differenced first.

    References
    ----------
    Granger and Newbold (1974), Journal of Econometrics 2, 111-120.

    Examples
    --------
    >>> results = sb.Study({"walk": sb.RandomWalk()}, {"t": sb.Regression()}, n=100).run()
    >>> round(results.rate("walk", "t", 100).value, 1)
    0.8
    """

    name = "t test"
    tail = "both"
    columns = 5

    on: Checked[Process] = Checked("", RandomWalk(), "a process", lambda x: isinstance(x, Process))
    differences: Integer = Integer("differences", 0, low=0, high=2)

    def check_length(self, n: int) -> None:
        if n < self.differences + 3:
            raise InputError(f"{self!r} needs at least {self.differences + 3} values, not {n}.")

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        pair = paths, self.on.block(draws, paths.shape[1])
        with np.errstate(all="ignore"):
            line = LineFit.of(*(np.diff(series, self.differences) for series in pair))
            failed = ~(line.r_squared < 1 - 1e-14)
            values = {"statistic": line.t, "pvalue": line.pvalue, "slope": line.slope}
            values |= {"correlation": line.correlation, "r_squared": line.r_squared}
        values = {name: np.where(failed, np.nan, value) for name, value in values.items()}
        reason = "a series is constant or not finite, or the fit is perfect"
        return Outcome(values, {reason: np.flatnonzero(failed)} if failed.any() else {})

    def truth(self, process: Process, n: int) -> Truth:
        for _ in range(self.differences if process.has_theory else 0):
            process = process.differenced()
        plain = process.is_stationary and process.traits.uncorrelated
        if self.differences and not process.has_theory:
            plain = self.differences == 1 and process.traits.uncorrelated_steps
        return Truth("size", "" if plain else "the errors are not white noise")
