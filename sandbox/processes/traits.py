"""The facts about a process that decide whether a hypothesis is true of it."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Traits:
    """What is true of a process, by which a study marks each rate as size, power or neither.

    The defaults describe the constant zero, so a random process says `random=True`. Roots are
    counted after common factors cancel.

    Parameters
    ----------
    known : bool
        False where nothing is claimed, and every mark is "unknown".
    random, explosive, fixed_start : bool
    unit_roots : int
        How many differences make it stationary.
    fractional : float
        The memory d less `unit_roots`, where d is not whole: 0.3 for d = 0.3, and −0.2 for d = 0.8.
    other_unit_roots : bool
        Seasonal or cyclical ones.
    regime_unit_root : bool
        Whether it wanders in some regimes only, and so is neither I(0) nor I(1).
    ma_errors, ma_unit_root : bool
        Whether there is an MA part, and whether it is over-differenced.
    uncorrelated, uncorrelated_steps : bool
        Whether the random part is white noise, and whether its differences are.
    trend_degree : int
        Of the mean: -1 zero, 0 a constant, 1 a line, and so on.
    level_shifts, trend_breaks : int
    seasons : bool
        Whether the mean is seasonal.
    gaussian, volatility_clusters, changing_variance, fourth_moment : bool

    Examples
    --------
    >>> sb.Traits(random=True, unit_roots=1, trend_degree=1).obstacles()
    ['a unit root', 'a trend in its mean']
    >>> sb.AR(phi=[0.7, 0.3]).traits.unit_roots
    1
    """

    known: bool = True
    random: bool = False
    explosive: bool = False
    unit_roots: int = 0
    fractional: float = 0.0
    other_unit_roots: bool = False
    regime_unit_root: bool = False
    ma_unit_root: bool = False
    ma_errors: bool = False
    uncorrelated: bool = False
    uncorrelated_steps: bool = False
    fixed_start: bool = False

    trend_degree: int = -1
    level_shifts: int = 0
    trend_breaks: int = 0
    seasons: bool = False

    gaussian: bool = True
    volatility_clusters: bool = False
    changing_variance: bool = False
    fourth_moment: bool = True

    @classmethod
    def of_sum(cls, parts: Sequence["Traits"]) -> "Traits":
        """Of independent parts, where nothing cancels between them."""
        rules: dict[str, Any] = {"level_shifts": sum, "trend_breaks": sum}
        rules |= dict.fromkeys(["known", "gaussian", "fourth_moment"], all)
        merged = {
            field.name: rules.get(field.name, max)(getattr(part, field.name) for part in parts)
            for field in fields(cls)
        }
        random = [part for part in parts if part.random]
        for name in "uncorrelated", "uncorrelated_steps":
            merged[name] &= all(getattr(part, name) for part in random)
        if len(random) > 1:
            merged["ma_errors"] = not (merged["uncorrelated"] or merged["uncorrelated_steps"])
            merged["ma_unit_root"] = all(part.ma_unit_root for part in random)
        merged["fractional"] = max(random, key=cls._order).fractional if random else 0.0
        return cls(**merged)

    def _order(self) -> float:
        return round(self.unit_roots + (self.fractional or -self.ma_unit_root), 12)

    @property
    def memory(self) -> float | None:
        """The d for which the random part is I(d); None if there is none, or it is not known."""
        unruly = self.explosive or self.other_unit_roots or self.regime_unit_root
        uncounted = self.ma_unit_root and not self.fractional
        return (
            float(self._order())
            if self.known and self.random and not (unruly or uncounted)
            else None
        )

    def obstacles(self) -> list[str]:
        """What keeps the process from being weakly stationary; empty if nothing does."""
        found = {
            "an explosive root": self.explosive,
            f"a memory of d = {self._order():g}": self.fractional and self.unit_roots,
            "a unit root": self.unit_roots == 1 and not self.fractional,
            f"{self.unit_roots} unit roots": self.unit_roots > 1 and not self.fractional,
            "a unit root that depends on the regime": self.regime_unit_root,
            "a seasonal or cyclical unit root": self.other_unit_roots,
            "a trend in its mean": self.trend_degree > 0 and not self.explosive,
            "a shift in its level": self.level_shifts > 0,
            "a break in its trend": self.trend_breaks > 0,
            "a seasonal mean": self.seasons,
            "a variance that changes over time": self.changing_variance,
        }
        reasons = [reason for reason, holds in found.items() if holds]
        return reasons or (["a fixed starting value"] if self.fixed_start else [])
