"""The facts about a process that decide whether a hypothesis is true of it."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Traits:
    """Roots are counted after common factors cancel. The defaults describe the constant zero."""

    random: bool = False
    explosive: bool = False
    unit_roots: int = 0  # at z = 1
    other_unit_roots: bool = False  # elsewhere on the circle: seasonal or cyclical
    ma_unit_root: bool = False  # at z = 1, as after over-differencing
    ma_errors: bool = False
    uncorrelated: bool = False  # the random part is white noise
    uncorrelated_steps: bool = False  # its differences are
    fixed_start: bool = False

    trend_degree: int = -1  # of the mean: -1 zero, 0 constant, 1 linear, ...
    level_shifts: int = 0
    trend_breaks: int = 0
    seasons: bool = False

    gaussian: bool = True
    volatility_clusters: bool = False
    changing_variance: bool = False
    fourth_moment: bool = True

    def obstacles(self) -> list[str]:
        """What keeps the process from being weakly stationary; empty if nothing does."""
        found = {
            "an explosive root": self.explosive,
            "a unit root": self.unit_roots == 1,
            f"{self.unit_roots} unit roots": self.unit_roots > 1,
            "a seasonal or cyclical unit root": self.other_unit_roots,
            "a trend in its mean": self.trend_degree > 0 and not self.explosive,
            "a shift in its level": self.level_shifts > 0,
            "a break in its trend": self.trend_breaks > 0,
            "a seasonal mean": self.seasons,
            "a variance that changes over time": self.changing_variance,
        }
        reasons = [reason for reason, holds in found.items() if holds]
        return reasons or (["a fixed starting value"] if self.fixed_start else [])
