"""What every hypothesis test can do. A test holds only its options; calling it gives a result."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats, Ints, as_floats, as_paths
from sandbox.core.dates import oldest_first
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome, failures_from
from sandbox.core.parameters import Choice, Integer, Optional
from sandbox.diagnostics.hypotheses import Hypotheses
from sandbox.diagnostics.loops.sums import REASONS
from sandbox.diagnostics.method import Tail
from sandbox.diagnostics.nulls import Null, Simulated
from sandbox.diagnostics.result import TestResult
from sandbox.processes import Draws, Process, WhiteNoise, blocks
from sandbox.processes.draws import Branch

FEWEST_VALUES = 6
NULL_SEED = 19790601
SMALLEST_P = 1e-300
NULL_WORDS = {"finite": "finite-sample table", "asymptotic": "asymptotic", "simulated": "simulated"}


def evidence(statistics: Any, tail: Tail) -> Any:
    """Statistics turned so that large values count against the null."""
    return statistics if tail == "upper" else -statistics if tail == "lower" else abs(statistics)


@dataclass(frozen=True, eq=False)
class Computed:
    """A number for each path. `details` are the test's own, such as a break date."""

    statistics: Floats
    lags: Ints
    failures: Ints
    details: dict[str, np.ndarray] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True, repr=False)
class Test(Hypotheses):
    """A statistic with a null distribution. Call one on a series, or on a batch, for a result.

    Subclass it with `compute` and `known_null` for a test of your own; `CustomTest` is the
    shorter way for a function that returns a p-value.

    Parameters
    ----------
    null : str
        "simulated" takes p-values and critical values from `null_process` at this very n, with
        the whole test, lag search included, run on each path.
    null_replications : int, optional
        How many such paths: 99,999, and fewer for series of more than 2,000 values.

    Examples
    --------
    >>> y = sb.WhiteNoise().simulate(30, seed=1)
    >>> sb.JarqueBera(null="simulated", null_replications=999)(y).null_distribution
    'simulated from 999 paths of WhiteNoise() at n = 30'
    """

    quick = True
    reasons: ClassVar[dict[int, str]] = REASONS

    null: Choice[str] = Choice("null distribution", "asymptotic", ["asymptotic", "simulated"])
    null_replications: Optional[int] = Optional(Integer("", 99_999, low=99, high=10_000_000))

    # What each test supplies.

    @property
    def null_process(self) -> Process:
        """The textbook case of the null hypothesis."""
        return WhiteNoise()

    def shortest(self, n: int) -> int:
        """How many values the test needs, with the lags that it would use at this n."""
        return FEWEST_VALUES

    def compute(self, paths: Floats) -> Computed:
        raise NotImplementedError

    def known_null(self, n: int) -> Null:
        raise NotImplementedError

    # What they share.

    @property
    def label(self) -> str:
        return self.name if self.options() == type(self)().options() else repr(self)

    def check_length(self, n: int) -> None:
        if n < (needed := max(self.shortest(n), FEWEST_VALUES)):
            advice = " Use a longer series, or fewer lags." if needed > 2 * FEWEST_VALUES else ""
            raise InputError(f"{self!r} needs at least {needed:,} values, not {n:,}.{advice}")

    def null_distribution(self, n: int) -> Null:
        self.check_length(n)
        return _null_distribution(self, n)

    def prepare(self, n: int) -> None:
        self.null_distribution(n)

    def _judged(self, paths: Floats, draws: Draws) -> tuple[Outcome, Null]:
        null = self.null_distribution(paths.shape[1])
        found = self.compute(paths)
        null = null.given(paths, draws)
        pvalues = null.pvalues(as_floats(evidence(found.statistics, self.tail)), found.lags)
        values = {"statistic": found.statistics, "pvalue": np.maximum(pvalues, SMALLEST_P)}
        failures = failures_from(found.failures, self.reasons)
        return Outcome({**values, "lags": found.lags, **found.details}, failures), null

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        """Each row's statistic, p-value, lags and details. A row that fails does so alone."""
        return self._judged(paths, draws)[0]

    def __call__(self, y: ArrayLike) -> TestResult[Self]:
        """Test one series, or each row of a batch."""
        paths, single = as_paths(y)
        outcome, null = self._judged(paths, Draws(NULL_SEED, 0, len(paths)))
        if single and outcome.failures:
            reason = next(iter(outcome.failures))
            raise InputError(f"{self.name} is undefined for this series: {reason}.")
        dates = oldest_first(y).index if single and hasattr(y, "iloc") else None
        return TestResult(self, paths.shape[1], outcome, null, single, dates)


@lru_cache(maxsize=1024)
def _null_distribution(test: Test, n: int) -> Null:
    if test.null != "simulated":
        return test.known_null(n)
    count = test.null_replications or min(max(200_000 // n, 1), 100) * 1000 - 1
    process = test.null_process
    # A branch of its own keeps these paths apart from those of any study.
    batches = (process.block(draws.branch(Branch.NULL), n) for draws in blocks(NULL_SEED, count, n))
    values = np.concatenate([test.compute(paths).statistics for paths in batches])
    values = np.sort(evidence(values[np.isfinite(values)], test.tail))
    name = f"simulated from {len(values):,} paths of {process!r} at n = {n:,}"
    return Simulated(name, values)
