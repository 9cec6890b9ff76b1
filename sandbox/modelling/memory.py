"""The memory parameter d, from the slope of the periodogram near frequency zero."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.fft import rfft
from scipy.special import stdtrit

from sandbox.charts import Axis, Chart, Line, Points
from sandbox.charts.blocks import with_minus_signs
from sandbox.core.arrays import CountPerPath, Floats, Ints, PerPath, as_floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome, failures_from
from sandbox.core.parameters import Choice, Integer, Number, Optional
from sandbox.core.printing import Report
from sandbox.core.text import fixed, level
from sandbox.diagnostics import Estimator
from sandbox.modelling.loops.whittle import whittle_minima
from sandbox.processes import Draws, Process

SHORTEST, FEWEST = 30, 7
FREQUENCIES = Optional(Integer("frequencies", 30, symbol="m", low=FEWEST))
TREND = Choice("trend", "c", {"c": "constant", "ct": "constant and trend"})
COVERAGE = Number("coverage", 0.95, above=0, below=1)
# The plain estimate is normal for d from -0.5 to 0.75, so that of the differences is from 0.5 on.
# Changing over inside that overlap leaves no d at the edge of both.
DIFFERENCE_FROM = 0.6
MOST_DIFFERENCES = 2
VALID = (-0.5, 2.5)
REASONS = {
    1: "a value is not finite",
    2: "nothing varies at the low frequencies, as in a constant, a line or a fixed cycle",
}
_OF = ["", " of the differences", " of the second differences"]


def local_whittle(y: ArrayLike, frequencies: int | None = None, *, trend: str = "c") -> "Memory":
    """Estimate the memory parameter d from the lowest frequencies of the periodogram I.

        d minimises  log Σ I(λⱼ) xⱼ²ᵈ − 2d mean(log xⱼ),    xⱼ = 2 sin(λⱼ / 2),  λⱼ = 2πj / n

    Where that gives 0.6 or more, d is one more than that of the differences, so the estimate and
    its interval hold for d from −0.5 to 2.5, stationary or not. Strong short-run correlation,
    breaks and omitted trends all raise it.

    Parameters
    ----------
    y : array_like
        A series of shape (n,), or a batch of shape (paths, n).
    frequencies : int, optional
        How many are used: from 7 to under n / 2, and by default ⌊n^0.6⌋. More of them narrow the
        interval, and let in more of the short run.
    trend : {"c", "ct"}
        Whether to allow for a mean, or for a straight line, which costs the lowest frequency.

    Returns
    -------
    Memory
        With `d`, its `standard_error`, `interval()` and `chart()`. A path that fails has NaN.

    Raises
    ------
    InputError
        If there are fewer than 30 values, or a single series has missing values or is degenerate.

    References
    ----------
    Robinson (1995), Annals of Statistics 23, 1630-1661.
    Velasco (1999), Journal of Time Series Analysis 20, 87-127.

    Examples
    --------
    >>> found = sb.local_whittle(sb.RandomWalk().simulate(5000, seed=2))
    >>> lower, upper = found.interval()
    >>> lower < 1 < upper, found.frequencies
    (True, 165)
    """
    return Memory(y, FREQUENCIES.check(frequencies, "frequencies"), TREND.check(trend))


def _frequency_count(n: int, asked: int | None) -> int:
    if n < SHORTEST:
        raise InputError(f"Local Whittle needs at least {SHORTEST} values, not {n}.")
    if asked and asked > (most := (n - 1) // 2):
        raise InputError(f"frequencies must be at most {most:,} for {n:,} values, not {asked:,}.")
    return asked or math.floor(n**0.6 + 1e-9)


@lru_cache(maxsize=16)
def _centred_logs(n: int, skipped: int, m: int) -> Floats:
    logs = np.log(np.sin(np.pi * np.arange(skipped + 1, m + 1) / n))
    return logs - logs.mean()


def _amplitudes(paths: Floats, differences: int, trend: str, m: int) -> Floats:
    """|DFT| of the differences, at the first m Fourier frequencies of the levels."""
    n, values = paths.shape[1], np.diff(paths, differences)
    values = values - values.mean(axis=1, keepdims=True)
    if trend == "ct" and not differences:
        t = np.arange(n) - (n - 1) / 2
        values -= np.outer(np.vecdot(values, t / (t @ t)), t)
    return np.abs(rfft(values, n)[:, 1 : m + 1])


class Memory(Report):
    """What `local_whittle` found. For a batch, each number is an array with one for each path.

    Attributes
    ----------
    d : float
    standard_error : float
        It depends on n and the number of frequencies alone.
    frequencies : int
    differences : int
        How often the series was differenced on the way.
    failures : dict of str to array
        The paths without an estimate, under each reason.
    """

    def __init__(self, y: ArrayLike, frequencies: int | None, trend: str) -> None:
        self._paths, self._single = as_paths(y)
        self.n, self.trend = self._paths.shape[1], trend
        self.frequencies = _frequency_count(self.n, frequencies)
        # A fitted line takes much of the lowest frequency with it, which would lower d.
        self._skipped = int(trend == "ct")
        self._logs = _centred_logs(self.n, self._skipped, self.frequencies)
        with np.errstate(all="ignore"):
            d, differences, codes = self._estimates()
        if self._single and codes[0]:
            raise InputError(f"Local Whittle is undefined here: {REASONS[codes[0]]}.")
        self.failures = failures_from(codes, REASONS)
        self.d: PerPath = self._each(np.where(codes, np.nan, d))
        self.differences: CountPerPath = self._each(differences)
        self.standard_error = 1 / (2 * math.sqrt(self._logs @ self._logs))

    def _each(self, values: np.ndarray) -> Any:
        return values[0].item() if self._single else values

    def _estimates(self) -> tuple[Floats, Ints, Ints]:
        paths = self._paths
        sizes = np.maximum(paths.max(axis=1), -paths.min(axis=1))
        codes = np.where(np.isfinite(sizes), 0, 1)
        d, differences, rows = np.zeros(len(paths)), np.zeros_like(codes), np.arange(len(paths))
        for order in range(MOST_DIFFERENCES + 1):
            left = paths if len(rows) == len(paths) else paths[rows]
            amplitudes = _amplitudes(left, order, self.trend, self.frequencies)
            relative = amplitudes[:, self._skipped :] / sizes[rows, None]
            only_rounding = ~(relative.max(axis=1) > 1e-14 * math.sqrt(self.n))
            codes[rows[only_rounding & (codes[rows] == 0)]] = 2
            found = whittle_minima(as_floats(relative), self._logs)
            d[rows], differences[rows] = order + found, order
            rows = rows[(found >= DIFFERENCE_FROM) & ~only_rounding]
            if not len(rows):
                break
        return d, differences, codes

    def interval(self, coverage: float = 0.95) -> tuple[PerPath, PerPath]:
        """The lower and upper ends of a confidence interval for d.

        A few of the lowest frequencies carry most of the weight, so the normal law is too narrow.
        Student's t, with degrees of freedom that count them, was matched to simulations.
        """
        squares = self._logs**2
        freedom = 3 * squares.sum() ** 2 / (squares @ squares) - 2
        margin = float(stdtrit(freedom, (1 + COVERAGE.check(coverage)) / 2)) * self.standard_error
        d: Any = self.d
        return d - margin, d + margin

    def chart(self, title: str = "Periodogram") -> Chart:
        """The periodogram on logarithmic axes, with the fitted line, whose slope is -2d."""
        if not self._single:
            raise InputError("A chart is of one series, and this is a batch.")
        n, m, order = self.n, self.frequencies, int(self.differences)
        shown = min((n - 1) // 2, max(m, 2000))
        cycles = np.arange(1, shown + 1) / n
        gain = 2 * np.sin(np.pi * cycles)
        amplitudes = _amplitudes(self._paths, order, self.trend, shown)[0] / gain**order
        used, unused = np.s_[self._skipped : m], np.r_[: self._skipped, m:shown]
        power, shape = amplitudes**2 / (2 * np.pi * n), gain[used] ** (-2 * self.d)
        power[power < 1e-20 * power.max()] = np.nan  # zero but for rounding
        line, named = shape * np.nansum(power[used] / shape) / len(shape), f"d = {fixed(self.d, 2)}"
        marks = [
            Points(cycles[unused], power[unused], name="not used", colour="muted", size=1.2),
            Points(cycles[used], power[used], label="used", size=2.2),
            Line(cycles[used], line, label=with_minus_signs(f"fitted: {named}"), colour="green"),
        ]
        return Chart(
            title,
            marks,
            Axis("cycles per period", log=True),
            Axis("periodogram", log=True),
            f"The periodogram on logarithmic axes. Its lowest {m:,} frequencies give {named}.",
        )

    def as_text(self) -> str:
        used = f"from {self.frequencies:,} frequencies"
        if not self._single:
            failed = sum(map(len, self.failures.values()))
            return f"Local Whittle on {len(self._paths):,} paths, {used} each; {failed:,} failed."
        lower, upper = (fixed(end, 2) for end in self.interval())
        doubt = " The interval holds only for d from -0.5 to 2.5."
        return (
            f"Local Whittle: d = {fixed(self.d, 2)}, with {level(0.95)} interval {lower} to "
            f"{upper}, {used}{_OF[self.differences]}.{doubt * (not VALID[0] < self.d < VALID[1])}"
        )


@dataclass(frozen=True, kw_only=True, repr=False)
class LocalWhittle(Estimator):
    """The estimate of `local_whittle`, as something that a study repeats.

    Its quantity is d, with its 95% interval. It aims at the memory of the random part, so what a
    break or an omitted trend adds shows as bias.

    Parameters
    ----------
    frequencies : int, optional
        How many are used; by default ⌊n^0.6⌋.
    trend : {"c", "ct"}
        Whether to allow for a mean, or for a straight line.

    Raises
    ------
    InputError
        If an option is not valid, or a study's n is too small for it.

    Examples
    --------
    >>> study = sb.Study([sb.ARFIMA(d=0.8)], estimators=[sb.LocalWhittle()], n=1000)
    >>> found = study.run(progress=False).estimates().set_index("quantity")
    >>> round(float(found["mean"]["d"]), 1), bool(0.92 < found.coverage["d"] < 0.98)
    (0.8, True)
    """

    frequencies: Optional[int] = FREQUENCIES
    trend: Choice[str] = TREND
    quick = True

    def check_length(self, n: int) -> None:
        _frequency_count(n, self.frequencies)

    def apply(self, paths: Floats, draws: Draws) -> Outcome:
        found = Memory(paths, self.frequencies, self.trend)
        lower, upper = found.interval()
        return Outcome({"d": found.d, "d.lower": lower, "d.upper": upper}, found.failures)

    def targets(self, process: Process, n: int) -> dict[str, float]:
        return {} if (d := process.traits.memory) is None else {"d": d}
