"""ADF and KPSS read together, since their nulls are opposites."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts import Text
from sandbox.core.arrays import Floats, as_paths
from sandbox.core.errors import InputError
from sandbox.core.parameters import ALPHA, Choice
from sandbox.core.printing import Report
from sandbox.core.text import p_equals
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.lags import usual_maximum
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.loops.sums import long_run_variance
from sandbox.diagnostics.result import TestResult
from sandbox.diagnostics.test import Test
from sandbox.diagnostics.unit_roots import ADF, AROUND, LEVEL_OR_TREND

# In the order of 2 × (ADF rejects) + (KPSS rejects).
READINGS = ("inconclusive", "unit root", "no unit root", "conflicting")
_MEANINGS = {
    "inconclusive": "Neither test rejects: this sample cannot tell a unit root from persistence.",
    "unit root": "KPSS rejects and ADF does not: both point to a unit root, or to a root near one.",
    "no unit root": "ADF rejects and KPSS does not: both point to a series that returns to {}.",
    "conflicting": "Both tests reject: look for a break, long memory or a changing variance.",
}
TREND = Choice("trend", "auto", {"auto": "automatic", **LEVEL_OR_TREND.options})


def reading_codes(adf_pvalues: Any, kpss_pvalues: Any, alpha: float = 0.05) -> Any:
    """Positions in READINGS, or -1 where either test failed."""
    codes = 2 * (adf_pvalues <= alpha) + (kpss_pvalues <= alpha)
    return np.where(np.isnan(adf_pvalues + kpss_pvalues), -1, codes)


@dataclass(frozen=True, repr=False)
class JointReading(Report):
    """ADF and KPSS read together. `joint_reading` makes one with the tests' usual options.

    Parameters
    ----------
    adf, kpss : result
        Of the two tests on one series, with the same `trend`.
    alpha : float
        The level of each.

    Attributes
    ----------
    outcome : {"unit root", "no unit root", "inconclusive", "conflicting"}

    Examples
    --------
    >>> y = sb.AR(phi=0.5).simulate(200, seed=2)
    >>> sb.JointReading(sb.ADF(lags=0)(y), sb.KPSS()(y)).outcome
    'no unit root'
    """

    adf: TestResult[Test]
    kpss: TestResult[Test]
    alpha: float = 0.05

    @property
    def trend(self) -> str:
        return str(self.adf.options["trend"])

    @property
    def outcome(self) -> str:
        return READINGS[reading_codes(self.adf.pvalue, self.kpss.pvalue, self.alpha)]

    def block(self) -> Text:
        headline = {"unit root": "Unit root not rejected", "no unit root": "Unit root rejected"}
        meaning = _MEANINGS[self.outcome].format(AROUND[self.trend])
        numbers = f"ADF {p_equals(self.adf.pvalue)}, KPSS {p_equals(self.kpss.pvalue)}"
        return Text(
            f"{meaning} ({numbers}, allowing for {AROUND[self.trend]}.)",
            headline.get(self.outcome, self.outcome.capitalize()) + ".",
        )

    def as_text(self) -> str:
        return str(self.block())


def joint_reading(y: ArrayLike, *, trend: str = "auto", alpha: float = 0.05) -> JointReading:
    """ADF and KPSS on one series, read together since their nulls are opposites.

    Parameters
    ----------
    y : array_like
    trend : {"auto", "c", "ct"}
        "auto" allows for a linear trend if the series has one.
    alpha : float

    Returns
    -------
    JointReading

    Raises
    ------
    InputError
        For a series that is too short, has a gap, or leaves the statistic undefined.

    Examples
    --------
    >>> sb.joint_reading(sb.WhiteNoise().simulate(250, seed=2)).outcome
    'no unit root'
    """
    paths, single = as_paths(y)
    if not single:
        raise InputError("joint_reading takes one series. For a batch, use reading_codes.")
    if TREND.check(trend) == "auto":
        trend = "ct" if has_trend(paths[0]) else "c"
    return JointReading(ADF(trend=trend)(y), KPSS(trend=trend)(y), ALPHA.check(alpha))


def has_trend(y: Floats) -> bool:
    """Whether the steps have a mean, or the series keeps to a line that slopes.

    A walk's slope looks significant by chance, so the slope counts only without a unit root,
    or where the line is most of what there is to see.
    """
    around_a_line = ADF(trend="ct")(y).rejects(0.025)  # halved, as it is a second chance to reject
    y = y / abs(y).max()
    steps = np.diff(y)
    if abs(steps.mean()) > 2.5 * _long_run_sd(steps - steps.mean()) / np.sqrt(len(steps)):
        return True
    line = LineFit.of(y, np.arange(len(y), dtype=float))
    inflation = _long_run_sd(line.residuals) / line.residuals.std()
    return bool(line.r_squared > 0.85 or (around_a_line and abs(line.t) > 3 * inflation))


def _long_run_sd(deviations: Floats) -> float:
    n = len(deviations)
    return np.sqrt(long_run_variance(np.cumsum(deviations), n, min(usual_maximum(n), n // 4)))
