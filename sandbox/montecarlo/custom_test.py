"""A user's function as a test: of a p-value, a statistic or a decision."""

import reprlib
from dataclasses import KW_ONLY, dataclass
from itertools import chain, repeat
from typing import Any, Self
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.parameters import ALPHA, Checked, Choice, Flag, Integer, Number, Optional
from sandbox.diagnostics import Test, TestResult
from sandbox.diagnostics.bootstrap import DRAWS, Bootstrap, Resampled
from sandbox.diagnostics.hypotheses import Hypotheses
from sandbox.diagnostics.nulls import Null, Simulated
from sandbox.diagnostics.test import FEWEST_VALUES, NULL_SEED, evidence
from sandbox.diagnostics.truth import Truth
from sandbox.diagnostics.unit_roots import UnitRootTest
from sandbox.montecarlo.calling import Generators, as_numbers, name_of
from sandbox.montecarlo.custom import OfPaths
from sandbox.processes import Draws, Process, blocks
from sandbox.processes.draws import Branch

NULL_PATHS = 19_999
BOOTSTRAPS = ("bootstrap", "warp")
_TAILS = {"left": "lower", "right": "upper", "lower": "lower", "upper": "upper", "both": "both"}
_EXPECTED = {
    "pvalue": "a p-value from 0 to 1, an object with .pvalue, or (statistic, p-value)",
    "statistic": "a statistic",
    "decision": "True to reject, or False",
}
OTHERWISE = (
    "For a decision give CustomTest returns='decision', and for a statistic returns='statistic'"
)
# The processes of a task share their Draws, and so need each test's null draws only once.
_null_draws: WeakKeyDictionary[Draws, dict[tuple[int, int], Floats]] = WeakKeyDictionary()


class _Tail(Choice[str]):
    def convert(self, value: Any) -> str:
        return _TAILS[super().convert(value)] if value != "" else ""


def _is_null(given: Any) -> bool:
    return isinstance(given, Process | None) or (isinstance(given, str) and given in BOOTSTRAPS)


@dataclass(frozen=True, repr=False)
class CustomTest(OfPaths, Hypotheses):
    """A function of a series, as a test. A study takes a bare function of a p-value too.

    With a statistic and a null it can also be called on a series, as any other test.

    Parameters
    ----------
    function : callable
        Of `y`, or of `(y, rng)` to get a NumPy generator for each replication. One compiled
        with numba runs on threads.
    like : Test, optional
        A test with the same hypotheses, by which cells are marked size or power.
    returns : {"pvalue", "statistic", "decision"}, optional
        A p-value may also be an object with `.pvalue`, as in arch and SciPy, or statsmodels'
        (statistic, p-value, ...). That is the default, unless it is only ever 0 or 1.
    tail : {"left", "right", "both"}
        Where a statistic rejects. "both" is for large absolute values.
    null : Process, "bootstrap" or "warp", optional
        The source of a statistic's p-values: a process to simulate, or the bootstrap of a unit
        root, as for `ADF`. By default it is the null process of `like`. Without either there are
        critical values and size-adjusted power, but no p-values.
    null_replications : int, optional
        The most paths of a null process, 19,999 by default, or a bootstrap's draws, 1,999.
    level : float
        The level at which a decision is made.
    batch : bool
        The function takes an array with a row for each path, and for `rng` a list of generators.

    Examples
    --------
    >>> def spread(y):
    ...     return y.var() / (len(y) * np.diff(y).var())
    >>> test = sb.CustomTest(spread, like=sb.ADF(), returns="statistic", tail="left")
    >>> processes = {"walk": sb.RandomWalk(), "near": sb.AR(phi=0.7)}
    >>> sb.Study(processes, [test], n=100, replications=2000).run().table().rate.round(2).tolist()
    [0.05, 1.0]
    """

    function: Any
    like: Test | None = None
    _: KW_ONLY
    returns: Optional[str] = Optional(Choice("returns", "pvalue", list(_EXPECTED)))
    tail: _Tail = _Tail("tail", "", list(_TAILS))  # type: ignore[assignment, misc]
    null: Checked[Any] = Checked("null", None, "a process, 'bootstrap' or 'warp'", _is_null)
    null_replications: Optional[int] = Optional(Integer("", DRAWS, low=19, high=10_000_000))
    level: Number = ALPHA.but()
    batch: Flag = Flag("batch", False)
    columns = 2

    def __post_init__(self) -> None:
        if not callable(self.function) or not isinstance(self.like, Test | None):
            raise InputError("CustomTest takes a function and a test, as in (f, like=sb.ADF()).")
        if self.returns != "statistic" and (self.tail or self.null or self.null_replications):
            raise InputError("tail and null are those of a statistic. Add returns='statistic'.")
        if self.returns == "statistic" and not self.tail:
            raise InputError("A statistic needs tail='left', 'right' or 'both': where it rejects.")
        if self.null in BOOTSTRAPS and not isinstance(self.like, UnitRootTest | None):
            raise InputError(
                f"The bootstrap imposes a unit root, which is not the null of {self.like!r}."
            )

    # In words.

    @property
    def name(self) -> str:
        return name_of(self.function)

    @property
    def null_hypothesis(self) -> str:
        if self.like:
            return self.like.null_hypothesis
        return "a unit root" if self.null in BOOTSTRAPS else repr(self.null)

    @property
    def alternative_hypothesis(self) -> str:
        return self.like.alternative_hypothesis if self.like else "not stated"

    def truth(self, process: Process, n: int) -> Truth:
        if self.like is None:
            return Truth("size" if process == self.null else "unknown")
        kind, note = self.like.truth(process, n)
        return Truth(kind, "" if kind == "size" else note)  # its assumptions may differ

    # Its numbers.

    @property
    def _null_process(self) -> Process | None:
        if self.null is None and self.like and self.returns == "statistic":
            return self.like.null_process
        return self.null if isinstance(self.null, Process) else None

    @property
    def width(self) -> int | None:  # type: ignore[override]
        process = self._null_process
        return process.width if process else 1 if self.null else None

    def check_length(self, n: int) -> None:
        if self.null in BOOTSTRAPS and n < FEWEST_VALUES:
            raise InputError(f"The bootstrap needs at least {FEWEST_VALUES} values, not {n}.")

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        """A "draw" of the null beside each statistic becomes p-values once a cell is pooled."""
        more = {}
        if self.null in BOOTSTRAPS:
            null = self._bootstrapped(paths, draws)
            more = {"draw": null.draws[:, 0]}
        elif self._null_process:
            known = _null_draws.setdefault(draws, {})
            if (key := (id(self), paths.shape[1])) not in known:
                known[key] = self._simulated(draws, paths.shape[1])
            more = {"draw": known[key]}
        found = self.on(paths, draws.generators())
        if self.null == "bootstrap":
            more = {"pvalue": null.pvalues(self._evidence(found, len(paths)), np.zeros(0, int))}
        return Outcome(found.values | more, found.failures)

    def _evidence(self, found: Outcome, count: int) -> Floats:
        return evidence(found.values.get("statistic", np.full(count, np.nan)), self.tail)  # type: ignore[arg-type]

    def _evidence_of(self, paths: Floats, generators: Generators) -> Floats:
        return self._evidence(self.on(paths, generators), len(paths))

    def _simulated(self, draws: Draws, n: int) -> Floats:
        """Evidence from a null path for each replication, up to the most that are asked for."""
        found = np.full(draws.count, np.nan)
        count = min((self.null_replications or NULL_PATHS) - draws.first, draws.count)
        if count > 0 and (process := self._null_process):
            own = draws.afresh(count).branch(Branch.NULL)
            generators = own.branch(Branch.METHODS).generators()
            found[:count] = self._evidence_of(process.block(own, n), generators)
        return found

    def _bootstrapped(self, paths: Floats, draws: Draws) -> Resampled:
        each = 1 if self.null == "warp" else self.null_replications or DRAWS
        # A replication's draws take their randomness, in turn, from one generator.
        streams = draws.branch(Branch.NULL).generators()
        generators = chain.from_iterable(repeat(generator, each) for generator in streams)
        terms = self.like.terms if isinstance(self.like, UnitRootTest) else 1
        bootstrap = Bootstrap(lambda drawn: self._evidence_of(drawn, generators), terms, each)
        return bootstrap.given(paths, draws)

    def read(self, returned: Any, count: int | None) -> dict[str, Any]:
        kind, statistic, value = self.returns or "pvalue", None, returned
        if hasattr(returned, "pvalue"):
            statistic = getattr(returned, "statistic", getattr(returned, "stat", None))
            value = returned.pvalue
        elif hasattr(returned, "lb_pvalue"):
            statistic, value = returned.lb_stat.iloc[-1], returned.lb_pvalue.iloc[-1]
        elif isinstance(returned, tuple) and len(returned) > 1:
            statistic, value = returned[:2]
        if kind == "statistic" and statistic is not None:
            statistic, value = None, statistic
        found = as_numbers(value, count, truths=kind == "decision")
        if found is None or (kind != "statistic" and _any(_out_of_range(found, kind))):
            each = f" for each of {count:,} paths" if self.batch else ""
            advice = "" if self.returns else f" {OTHERWISE}."
            raise InputError(
                f"The test {self.name} must return {_EXPECTED[kind]}{each}, not "
                f"{reprlib.repr(returned)}.{advice}"
            )
        statistic = None if statistic is None else as_numbers(statistic, count)
        return {kind: found} if statistic is None else {"statistic": statistic, kind: found}

    def __call__(self, y: ArrayLike) -> TestResult[Self]:
        """Test one series, or each row of a batch."""
        paths, single = as_paths(y)
        (count, n), null = paths.shape, self._null_for(paths)
        found = self.on(paths, Draws(NULL_SEED, 0, count).branch(Branch.METHODS).generators())
        if single and found.failures:
            why = next(iter(found.failures)).rstrip(".")
            raise InputError(f"{self.name} is undefined for this series: {why}.")
        lags = np.zeros(count, np.int64)
        values = {"statistic": np.full(count, np.nan), **found.values, "lags": lags}
        values["pvalue"] = null.pvalues(self._evidence(found, count), lags)
        return TestResult(self, n, Outcome(values, found.failures), null, single, None)

    def _null_for(self, paths: Floats) -> Null:
        self.check_length(n := paths.shape[1])
        if self.null == "bootstrap":
            return self._bootstrapped(paths, Draws(NULL_SEED, 0, len(paths)))
        if not self._null_process:
            raise InputError(
                "Outside a study, a CustomTest needs returns='statistic', and for its null a "
                "process or 'bootstrap'."
            )
        each = blocks(NULL_SEED, self.null_replications or NULL_PATHS, n)
        made = Simulated.of("", np.concatenate([self._simulated(draws, n) for draws in each])).draws
        name = f"simulated from {len(made):,} paths of {self._null_process!r} at n = {n:,}"
        return Simulated(name, made)


def _out_of_range(found: Any, kind: str) -> Any:
    """NaN is not: it is a failure."""
    return (found < 0) | (found > 1) | (kind == "decision" and (found > 0) & (found < 1))


def _any(found: Any) -> bool:
    return found if isinstance(found, bool) else bool(found.any())  # np.any costs microseconds
