"""ADF and KPSS read together, since their nulls are opposites."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.charts import Text
from sandbox.core.arrays import Floats
from sandbox.core.printing import Report
from sandbox.core.text import p_equals
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.result import TestResult
from sandbox.diagnostics.test import Test
from sandbox.diagnostics.unit_roots import ADF, AROUND

# In the order of 2 × (ADF rejects) + (KPSS rejects).
READINGS = ("inconclusive", "unit root", "no unit root", "conflicting")
_MEANINGS = {
    "inconclusive": "Neither test rejects: this sample cannot tell a unit root from persistence.",
    "unit root": "KPSS rejects and ADF does not: both point to a unit root, or to a root near one.",
    "no unit root": "ADF rejects and KPSS does not: both point to a series that returns to {}.",
    "conflicting": "Both tests reject: look for a break, long memory or a changing variance.",
}


def reading_codes(adf_pvalues: Any, kpss_pvalues: Any, alpha: float = 0.05) -> Any:
    """Positions in READINGS, or -1 where either test failed."""
    codes = 2 * (adf_pvalues <= alpha) + (kpss_pvalues <= alpha)
    return np.where(np.isnan(adf_pvalues + kpss_pvalues), -1, codes)


@dataclass(frozen=True, repr=False)
class JointReading(Report):
    """ADF and KPSS read together. `joint_reading` makes one that is fit for a real series.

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

    @staticmethod
    def of(y: Floats, trend: str, alpha: float) -> "JointReading":
        """With the tests' default options."""
        return JointReading(ADF(trend=trend)(y), KPSS(trend=trend)(y), alpha)

    @property
    def trend(self) -> str:
        return str(self.kpss.options["trend"])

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
