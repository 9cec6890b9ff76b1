"""The likelihood ratios of a record of breaches, and their exact distributions.

A record counts only through its breaches, its runs of them, and whether it starts and ends in one.
The records with each such summary can be counted, so nothing is simulated.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln, xlogy

from sandbox.core.arrays import Floats, Ints
from sandbox.diagnostics.nulls import Null

TIE = 1e-9


class Record(NamedTuple):
    days: int
    breaches: Any
    runs: Any = 0
    first: Any = 0
    last: Any = 0

    @classmethod
    def of(cls, breaches: Floats) -> "Record":
        hits = breaches == 1
        runs = hits[:, 0] + (hits[:, 1:] > hits[:, :-1]).sum(axis=1)
        return cls(hits.shape[1], hits.sum(axis=1), runs, 1 * hits[:, 0], 1 * hits[:, -1])


def _best_fit(ones: Any, zeros: Any) -> Floats:
    total = np.maximum(ones + zeros, 1)
    return xlogy(ones, ones / total) + xlogy(zeros, zeros / total)


def _at_level(record: Record, level: float) -> Floats:
    return record.breaches * math.log(level) + (record.days - record.breaches) * math.log1p(-level)


def coverage_ratio(record: Record, level: float) -> Floats:
    best = _best_fit(record.breaches, record.days - record.breaches)
    return np.maximum(2 * (best - _at_level(record, level)), 0)


def independence_ratio(record: Record) -> Floats:
    again, into, out = (
        record.breaches - record.runs,
        record.runs - record.first,
        record.runs - record.last,
    )
    calm = record.days - 1 - again - into - out
    apart = _best_fit(again, out) + _best_fit(into, calm)
    return np.maximum(2 * (apart - _best_fit(again + into, out + calm)), 0)


def _log_choices(n: Any, k: Any) -> Floats:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _log_splits(total: Ints, parts: Ints) -> Floats:
    """Of the ways to cut `total` days into `parts` runs, where there are any."""
    return _log_choices(np.maximum(total - 1, 0), np.maximum(parts - 1, 0))


def _plausible(mean: float, most: int) -> Ints:
    """The values of a count that hold all but about 1e-20 of its probability."""
    reach = 10 * math.sqrt(mean) + 20
    return np.arange(max(int(mean - reach), 0), min(int(mean + reach), most) + 1)


def _records(days: int, counts: Ints, rate: float) -> tuple[Record, Floats]:
    """Every possible summary with these numbers of breaches, and the log of how many have it."""
    grid = np.meshgrid(counts, _plausible(days * rate**2, days), [0, 1], [0, 1])
    breaches, again, first, last = (values.ravel() for values in grid)
    runs, calm = breaches - again, days - breaches
    gaps = runs + 1 - first - last
    possible = (runs >= first) & (runs >= last) & (gaps >= 0) & (gaps <= calm)
    possible &= ((runs > 0) == (breaches > 0)) & ((gaps > 0) == (calm > 0))
    record = Record(days, *(values[possible] for values in (breaches, runs, first, last)))
    ways = _log_splits(record.breaches, record.runs) + _log_splits(calm[possible], gaps[possible])
    return record, ways


@dataclass(frozen=True, eq=False)
class Exact(Null):
    """Rising `values`, each with the probability of it or more, and then a 0."""

    name: str
    values: Floats
    beyond: Floats

    @classmethod
    def of(cls, name: str, values: Floats, logs: Floats) -> "Exact":
        order = np.argsort(values)
        beyond = np.exp(logs[order])[::-1].cumsum()[::-1]
        return cls(name, values[order], np.append(beyond / beyond[0], 0))

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        found = self.beyond[np.searchsorted(self.values, evidence - TIE)]
        return np.where(np.isnan(evidence), np.nan, found)

    def critical(self, alpha: float, lags: int) -> float:
        kept = self.values[self.pvalues(self.values, np.zeros(0, int)) > alpha]
        return float(kept[-1]) + 2 * TIE


@lru_cache(maxsize=64)
def coverage_null(days: int, level: float) -> Exact:
    record = Record(days, _plausible(days * level, days))
    logs = _log_choices(days, record.breaches) + _at_level(record, level)
    return Exact.of(f"exact binomial, for {days:,} days", coverage_ratio(record, level), logs)


@lru_cache(maxsize=16)
def joint_null(days: int, level: float) -> Exact:
    record, ways = _records(days, _plausible(days * level, days), level)
    ratios = coverage_ratio(record, level) + independence_ratio(record)
    return Exact.of(
        f"exact, for {days:,} independent days", ratios, ways + _at_level(record, level)
    )


@lru_cache(maxsize=1024)
def _shuffled_null(days: int, breaches: int) -> Exact:
    record, ways = _records(days, np.array([breaches]), breaches / days)
    return Exact.of("", independence_ratio(record), ways - _log_choices(days, breaches))


@dataclass(frozen=True, eq=False)
class GivenTheCount(Null):
    """Every order of a record's own breaches is as likely, whatever their true rate."""

    days: int
    counts: Ints | None = None
    name = "exact, given the number of breaches"

    def given(self, paths: Floats, draws: Any) -> "GivenTheCount":
        return GivenTheCount(self.days, Record.of(paths).breaches)

    def _each(self, work: Any) -> Floats:
        assert self.counts is not None
        out = np.empty(len(self.counts))
        for count in np.unique(self.counts):
            rows = self.counts == count
            out[rows] = work(_shuffled_null(self.days, int(count)), rows)
        return out

    def pvalues(self, evidence: Floats, lags: Ints) -> Floats:
        return self._each(lambda null, rows: null.pvalues(evidence[rows], lags))

    def critical_values(self, alpha: float, lags: Ints) -> Floats:
        return self._each(lambda null, _: null.critical(alpha, 0))
