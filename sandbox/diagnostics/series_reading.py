"""The verdict on a real series: a unit root or not, how large a root, and what stands out."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts import Mark, Points, Rule, Text
from sandbox.core.arrays import Floats, as_paths
from sandbox.core.dates import dates_of
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Choice
from sandbox.core.text import count, fixed, level, listing, number, p_equals
from sandbox.diagnostics.correlations import acf
from sandbox.diagnostics.irregularities import Irregularity, without_outliers
from sandbox.diagnostics.joint import JointReading
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.largest_root import root_interval
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.unit_root_verdict import UnitRootVerdict, judge
from sandbox.diagnostics.unit_roots import ADF, LEVEL_OR_TREND

if TYPE_CHECKING:
    from pandas import Index

TREND = Choice("trend", "auto", {"auto": "automatic", **LEVEL_OR_TREND.options})
MOST_NAMED = 3


@dataclass(frozen=True, repr=False, kw_only=True, eq=False)
class SeriesReading(JointReading):
    """What `joint_reading` finds.

    Attributes
    ----------
    outcome : {"unit root", "no unit root", "inconclusive", "conflicting"}
    adf, kpss : TestResult
        Of the series with its outliers smoothed. KPSS allows for any break too.
    root_interval : (float, float)
        For the largest modulus among the inverse AR roots, at 1 - alpha.
    breaks, outliers : list
        Dates, or without dates positions from 0. A break's is the first value after it.
    """

    values: Floats
    dates: "Index | None"
    verdict: UnitRootVerdict
    smoothed: list[Irregularity]

    def _when(self, found: Irregularity) -> object:
        return found.position if self.dates is None else self.dates[found.position]

    @property
    def breaks(self) -> list[object]:
        return [self._when(self.verdict.found)] if self.verdict.found else []

    @property
    def outliers(self) -> list[object]:
        return list(map(self._when, self.smoothed))

    @cached_property
    def root_interval(self) -> tuple[float, float]:
        lower, upper = root_interval(self.verdict.adjusted, self.trend, 1 - self.alpha)
        # The verdict alone counts in the choice of trend and break, so 1 is out only if it says so.
        return lower, upper if self.adf.rejects(self.alpha) else max(upper, 1.0)

    def root_in_words(self) -> str:
        lower, upper = self.root_interval
        at = f"at {level(1 - self.alpha)} confidence"
        near = min((abs(1 - end) for end in (lower, upper) if end != 1), default=1)
        digits = int(np.clip(np.ceil(-np.log10(near)), 2, 6))
        high = f"to {fixed(upper, digits)}" if np.isfinite(upper) else "upwards"
        remark = " That is explosive, which neither test is about." * (lower > 1)
        if lower <= 1 <= upper and self.adf.rejects(self.alpha):
            remark = " This counts seasonal and cyclical roots too, which ADF does not test."
        return f"Its largest root is anything from {fixed(lower, digits)} {high}, {at}.{remark}"

    def _place(self, found: Irregularity) -> str:
        when = str(self._when(found)).removesuffix(" 00:00:00")
        counted = self.dates is None or when == str(found.position + 1)
        return f"at t = {found.position + 1:,}" if counted else f"at {when}"

    def block(self) -> Text:
        plain = super().block()
        return Text(f"{plain.text} {self.root_in_words()}", plain.heading)

    def remarks(self) -> list[Text]:
        """Any break and outliers, and what they change."""
        remarks, verdict = [], self.verdict
        if found := verdict.found:
            what = "slope" if found.kind == "bend" else "level"
            words = f"The {what} {'rises' if found.size > 0 else 'falls'} by "
            words += f"{number(abs(found.size))} {self._place(found)}. "
            if verdict.adjusted is verdict.whole:
                words += "The tests take that as one large shock, which the bootstrap allows for."
            else:
                ignoring = JointReading.of(verdict.whole.y, verdict.whole.trend, self.alpha)
                words += "The verdict allows for it"
                if self.outcome == "inconclusive":
                    words += ", and for the chance that a unit root only mimics it"
                words += f". Ignoring it, {_plainly(ignoring)}"
            remarks.append(Text(words, "A break.", "warning"))
        if self.smoothed:
            largest = sorted(self.smoothed, key=lambda one: -abs(one.size))[:MOST_NAMED]
            named = [f"{number(one.size)} {self._place(one)}" for one in sorted(largest)]
            rest = len(self.smoothed) - len(named)
            kept = JointReading.of(self.values, verdict.whole.trend, self.alpha)
            words = (
                f"Off by {listing(named + [f'{rest:,} more'] * bool(rest))}. The tests put "
                f"{'each' if len(self.smoothed) > 1 else 'it'} in line with its neighbours. "
                f"Without that, {_plainly(kept)}"
            )
            remarks.append(Text(words, f"{count(len(self.smoothed), 'outlier')}.", "warning"))
        return remarks

    def marks(self, x: np.ndarray) -> list[Mark]:
        """The break and the outliers, for a chart of the series against x."""
        marks: list[Mark] = []
        if found := self.verdict.found:
            marks.append(Rule(x=x[found.position], colour="theory", label="break"))
        if at := [one.position for one in self.smoothed]:
            style = {"shape": "ring", "size": 6, "colour": "theory", "label": "outlier"}
            marks.append(Points(x[at], self.values[at], **style))  # type: ignore[arg-type]
        return marks

    def as_text(self) -> str:
        return "\n".join(map(str, [self.block(), *self.remarks()]))


def _plainly(reading: JointReading) -> str:
    return (
        f"plain ADF and KPSS would read “{reading.outcome}” ({p_equals(reading.adf.pvalue)} "
        f"and {p_equals(reading.kpss.pvalue)})."
    )


def joint_reading(y: ArrayLike, *, trend: str = "auto", alpha: float = 0.05) -> SeriesReading:
    """Whether a real series has a unit root, by ADF and KPSS, whose nulls are opposites.

    ADF's p-value is from a wild bootstrap of the whole procedure, so it holds under changing
    variance and MA errors. Outliers are smoothed first, and one break is looked for.

    Parameters
    ----------
    y : array_like
    trend : {"auto", "c", "ct"}
        "auto" allows for a linear trend if the series has one.
    alpha : float

    Returns
    -------
    SeriesReading
        With `outcome`, `root_interval`, `breaks` and `outliers`.

    Raises
    ------
    InputError
        For a series that is too short, has a gap, or leaves a statistic undefined.

    References
    ----------
    Hansen (1999), Review of Economics and Statistics 81, 594-607.

    Examples
    --------
    >>> y = (sb.AR(phi=0.3) + sb.LevelShift(size=5, at=0.4)).simulate(250, seed=1)
    >>> reading = sb.joint_reading(y)
    >>> reading.outcome, reading.breaks
    ('no unit root', [100])
    """
    paths, single = as_paths(y)
    if not single:
        raise InputError("joint_reading takes one series. For a batch, call it on each row.")
    values, trend, alpha = paths[0].copy(), TREND.check(trend), ALPHA.check(alpha)
    ADF(trend="c" if trend == "auto" else trend).checked(values)
    cleaned, smoothed = without_outliers(values)
    verdict = judge(cleaned, trend, values)
    tested = verdict.adjusted
    slopes = trend == "auto" and verdict.adf.rejects(alpha) and _slopes(tested.y)
    kpss = KPSS(trend="ct" if slopes else tested.trend)(tested.y)
    dates = dates_of(y)
    return SeriesReading(
        verdict.adf, kpss, alpha, values=values, dates=dates, verdict=verdict, smoothed=smoothed
    )


def _slopes(y: Floats) -> bool:
    """Without a unit root, even a slight slope can be told from chance."""
    line = LineFit.of(y / abs(y).max(), np.arange(len(y), dtype=float))
    rho = acf(line.residuals, 1)[1]
    return bool(line.t**2 * (1 - rho) > 9 * (1 + rho))
