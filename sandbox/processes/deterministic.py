"""Means that are known in advance: trends, seasons and breaks. Add one to a random process."""

from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import BOUNDED, Checked, Number, Numbers
from sandbox.processes.equations import Term, coefficient, power, sum_of
from sandbox.processes.shocks import AT, last_date_before
from sandbox.processes.theory import ExactProcess
from sandbox.processes.traits import Traits


def degree_of(coefficients: Floats) -> int:
    """A polynomial's degree, or -1 if it is zero."""
    return int(np.flatnonzero(coefficients).max(initial=-1))


class Deterministic(ExactProcess):
    """A process with nothing random in it."""

    def terms(self) -> list[Term]:
        """What it adds to the right-hand side of an equation."""
        raise NotImplementedError

    def definitions(self) -> list[str]:
        return []

    def latex_lines(self) -> list[str]:
        return [f"y_{{t}} = {sum_of(self.terms())}", *self.definitions()]

    def random_part(self) -> ExactProcess:
        return Trend()

    def differenced(self) -> ExactProcess:
        return MeanSteps(of=self)


@dataclass(frozen=True, kw_only=True, repr=False)
class Trend(Deterministic):
    """A polynomial in time: yₜ = a + b t + ...

    Parameters
    ----------
    intercept, slope : float
        a and b.
    higher : float or list of float
        The coefficients of t², t³, ...

    Examples
    --------
    >>> (sb.Trend(intercept=100, slope=0.5) + sb.AR(phi=0.7)).mean(2).tolist()
    [100.5, 101.0]
    """

    intercept: Number = Number("intercept", 0.0, symbol="a", **BOUNDED, slider=(-10, 10, 0.5))
    slope: Number = Number("trend slope", 0.0, symbol="b", **BOUNDED, slider=(-0.5, 0.5, 0.005))
    higher: Numbers = Numbers("t² coefficient", (), **BOUNDED, slider=(-0.002, 0.002, 0.00005))

    @classmethod
    def of(cls, coefficients: Floats) -> "Trend":
        intercept, slope, *higher = [*coefficients] + [0.0] * (2 - len(coefficients))
        return cls(intercept=intercept, slope=slope, higher=higher)

    @classmethod
    def example(cls) -> str:
        return "Trend(intercept=100, slope=0.5)"

    @property
    def traits(self) -> Traits:
        return Traits(trend_degree=degree_of(self.polynomial_trend()))

    def polynomial_trend(self) -> Floats:
        return np.array([self.intercept, self.slope, *self.higher])

    def raw_mean(self, n: int) -> Floats:
        return np.polyval(self.polynomial_trend()[::-1], np.arange(1.0, n + 1))

    def differenced(self) -> "Trend":
        trend = Polynomial(self.polynomial_trend())
        return Trend.of((trend - trend(Polynomial([-1, 1]))).coef.astype(float))

    def terms(self) -> list[Term]:
        return [(weight, power("t", k)) for k, weight in enumerate(self.polynomial_trend())]


@dataclass(frozen=True, kw_only=True, repr=False)
class Seasons(Deterministic):
    """A mean that repeats: yₜ = yₜ₋ₛ.

    Parameters
    ----------
    effects : list of float
        The values at t = 1, ..., s.

    Examples
    --------
    >>> sb.Seasons(effects=[3, -1, -2]).mean(4).tolist()
    [3.0, -1.0, -2.0, 3.0]
    """

    effects: Numbers = Numbers("seasonal effects", (1.0, 0.0, -1.0, 0.0), **BOUNDED)

    def __post_init__(self) -> None:
        if len(self.effects) < 2:
            raise InputError(
                f"effects must hold one value for each of 2 or more seasons, as in "
                f"Seasons(effects=[3, 0, -1, -2]), not {list(self.effects)}."
            )

    @property
    def traits(self) -> Traits:
        return Traits(
            seasons=len(set(self.effects)) > 1, trend_degree=degree_of(self.polynomial_trend())
        )

    def polynomial_trend(self) -> Floats:
        level = np.mean(self.effects)
        return np.array([level if abs(level) > 1e-13 * np.abs(self.effects).max() else 0.0])

    def raw_mean(self, n: int) -> Floats:
        return np.resize(self.effects, n)

    def differenced(self) -> "Seasons":
        return Seasons(effects=np.subtract(self.effects, np.roll(self.effects, 1)))

    def terms(self) -> list[Term]:
        return [(1, "s_{t}")]

    def definitions(self) -> list[str]:
        if len(self.effects) > 4:
            return [rf"s_{{t}} = s_{{t-{len(self.effects)}}}"]
        return [rf"s_{{t}} = {', '.join(map(coefficient, self.effects))}, \ldots"]


@dataclass(frozen=True, kw_only=True, repr=False)
class LevelShift(Deterministic):
    """A jump in the mean: yₜ = 0 up to t = ⌊at × n⌋, and `size` afterwards.

    Parameters
    ----------
    size : float
    at : float
        The share of the sample before the break.

    Examples
    --------
    >>> sb.LevelShift(size=2, at=0.5).mean(4).tolist()
    [0.0, 0.0, 2.0, 2.0]
    """

    size: Number = Number("level shift", 1.0, **BOUNDED, slider=(-10, 10, 0.1))
    at: Number = AT

    @property
    def traits(self) -> Traits:
        return Traits(level_shifts=int(self.size != 0))

    def raw_mean(self, n: int) -> Floats:
        return self.size * (np.arange(1, n + 1) > last_date_before(self.at, n)).astype(float)

    def terms(self) -> list[Term]:
        return [(self.size, rf"[t > {coefficient(self.at)}\,n]")]


@dataclass(frozen=True, kw_only=True, repr=False)
class TrendBreak(Deterministic):
    """A bend in the mean: yₜ = slope × max(0, t - ⌊at × n⌋).

    Parameters
    ----------
    slope : float
    at : float
        The share of the sample before the break.

    Examples
    --------
    >>> sb.TrendBreak(slope=2, at=0.5).mean(4).tolist()
    [0.0, 0.0, 2.0, 4.0]
    """

    slope: Number = Number("change of slope", 0.1, **BOUNDED, slider=(-0.5, 0.5, 0.005))
    at: Number = AT

    @property
    def traits(self) -> Traits:
        return Traits(trend_breaks=int(self.slope != 0))

    def raw_mean(self, n: int) -> Floats:
        return self.slope * (np.arange(1.0, n + 1) - last_date_before(self.at, n)).clip(0)

    def differenced(self) -> LevelShift:
        return LevelShift(size=self.slope, at=self.at)

    def terms(self) -> list[Term]:
        return [(self.slope, rf"\max(0, t - {coefficient(self.at)}\,n)")]


@dataclass(frozen=True, kw_only=True, repr=False)
class MeanSteps(Deterministic):
    """The change in another process's mean at each t, where it has no simpler name."""

    of: Checked[ExactProcess] = Checked(
        "of", Trend(), "a process with exact theory", lambda of: isinstance(of, ExactProcess)
    )

    @property
    def traits(self) -> Traits:
        of = self.of.traits
        return Traits(
            trend_degree=degree_of(self.polynomial_trend()),
            level_shifts=2 * of.level_shifts,  # up, and straight back
            seasons=of.seasons,
            fixed_start=of.fixed_start,
            explosive=of.explosive,
        )

    def polynomial_trend(self) -> Floats:
        return Trend.of(self.of.polynomial_trend()).differenced().polynomial_trend()

    def raw_mean(self, n: int) -> Floats:
        return np.diff(self.of.raw_mean(n), prepend=getattr(self.of, "start", None) or 0.0)

    def terms(self) -> list[Term]:
        return [(1, r"\Delta m_{t}")]

    def definitions(self) -> list[str]:
        return [rf"m_{{t}} = \text{{the mean of {type(self.of).__name__}}}"]
