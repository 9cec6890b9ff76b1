"""Null distributions. One object gives a test's p-values, critical values and so its verdict.

Each describes the *evidence*: the statistic turned so that large values count against the null.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import MappingProxyType

import numpy as np
from scipy import special

from sandbox.core.arrays import Floats, Ints
from sandbox.diagnostics.loops.lookup import upper_tails
from sandbox.processes import Draws


class Null:
    name: str
    kept: Mapping[str, Floats] = MappingProxyType({})  # for a study to store with each path

    def given(self, paths: Floats, draws: Draws) -> "Null":
        """The null for these very series. One that resamples them does so here."""
        return self

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        raise NotImplementedError

    def critical(self, alpha: float, lags: int) -> float:
        """Evidence above this has a p-value of at most alpha."""
        raise NotImplementedError

    def critical_values(self, alpha: float, lags: Ints) -> Floats:
        """`critical` for each series."""
        used, which = np.unique(lags, return_inverse=True)
        return np.array([self.critical(alpha, each) for each in used])[which]


@dataclass(frozen=True)
class ChiSquare(Null):
    freedom: int

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"asymptotic χ²({self.freedom})"

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        return special.chdtrc(self.freedom, evidence)

    def critical(self, alpha: float, lags: int) -> float:
        return float(special.chdtri(self.freedom, alpha))


class TwoSidedNormal(Null):
    name = "asymptotic normal"

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        return special.erfc(evidence / math.sqrt(2))

    def critical(self, alpha: float, lags: int) -> float:
        return float(-special.ndtri(alpha / 2))


@dataclass(frozen=True)
class Student(Null):
    freedom: int
    both: bool

    @property
    def name(self) -> str:  # type: ignore[override]
        return f"Student's t({self.freedom:,})"

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        return (1 + self.both) * special.stdtr(self.freedom, -evidence)

    def critical(self, alpha: float, lags: int) -> float:
        return float(-special.stdtrit(self.freedom, alpha / (1 + self.both)))


@dataclass(frozen=True, eq=False)
class Tabulated(Null):
    """Rising `quantiles` at normal `scores`: one row, or one for each number of lags."""

    name: str
    quantiles: Floats
    scores: Floats

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        rows = lags if len(self.quantiles) > 1 else np.zeros(len(lags), np.int64)
        return upper_tails(evidence, rows, self.quantiles, self.scores)

    def critical(self, alpha: float, lags: int) -> float:
        row, score = self.quantiles[min(lags, len(self.quantiles) - 1)], -special.ndtri(alpha)
        low = min(max(np.searchsorted(self.scores, score) - 1, 0), len(row) - 2)
        share = (score - self.scores[low]) / (self.scores[low + 1] - self.scores[low])
        return float(row[low] + share * (row[low + 1] - row[low]))


@dataclass(frozen=True, eq=False)
class Simulated(Null):
    """Sorted `draws`. The observed value counts as one more, so that p is valid and never 0."""

    name: str
    draws: Floats
    kept: Mapping[str, Floats] = field(default_factory=dict)

    @classmethod
    def of(cls, name: str, evidence: Floats) -> "Simulated":
        return cls(name, np.sort(evidence[np.isfinite(evidence)]))

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        as_large = len(self.draws) - np.searchsorted(self.draws, evidence)
        return np.where(np.isnan(evidence), np.nan, (as_large + 1) / (len(self.draws) + 1))

    def critical(self, alpha: float, lags: int) -> float:
        rank = math.floor(alpha * (len(self.draws) + 1) * (1 + 1e-15))
        return float(self.draws[-rank]) if rank else math.inf
