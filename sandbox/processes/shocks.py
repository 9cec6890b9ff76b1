"""Laws of the shocks, each with mean 0 and variance 1 before a process scales them by σ.

Here are those whose variance moves, with the past or with the date.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer, Number, Optional, Parameter
from sandbox.core.text import number
from sandbox.core.values import from_plain
from sandbox.processes.draws import Draws
from sandbox.processes.innovations import (
    Gaussian,
    Shocks,
    Skewed,
    StudentT,
    Uniform,
    normals_after_run_in,
)
from sandbox.processes.loops.recursions import garch_shocks

__all__ = [
    "ARCH", "GARCH", "ChangingVariance", "Gaussian", "Shocks", "Skewed", "StudentT", "Uniform",
]  # fmt: skip

LONGEST_RUN_IN = 5000
AT = Number("break at", 0.5, above=0, below=1, slider=(0.05, 0.95, 0.01))
_LAGS = Integer("lags", 20, low=0, high=10_000_000)


def last_date_before(fraction: float, n: int) -> int:
    """⌊fraction × n⌋, without rounding making 0.29 × 100 into 28."""
    return math.floor(fraction * n * (1 + 1e-14))


def forgetting_time(persistence: float, remaining: float) -> int:
    """Steps until `persistence` to that power falls to `remaining`."""
    if persistence == 0:
        return 0
    return min(math.ceil(math.log(remaining) / math.log(persistence)), LONGEST_RUN_IN)


class _Innovations(Parameter[Shocks]):
    def expected(self) -> str:
        return "a law of independent shocks with one variance, such as StudentT(6)"

    def convert(self, value: Any) -> Shocks:
        law = from_plain(value)  # `formerly` holds it as a file would
        if not isinstance(law, Shocks) or isinstance(law, _Clustered | ChangingVariance):
            raise TypeError
        if law.clustered or law.changing:
            raise ValueError
        return law


class _Clustered(Shocks):
    alpha = Number("reaction", 0.15, symbol="α", low=0, below=1, slider=(0, 0.95, 0.01))
    beta = Number("memory", 0.0, symbol="β", low=0, below=1, slider=(0, 0.95, 0.01))
    gamma = Number("extra reaction to falls", 0.0, symbol="γ", above=-1, slider=(0, 0.4, 0.01))
    innovations = _Innovations("innovations", Gaussian())

    def __post_init__(self) -> None:
        if self.alpha + self.gamma < 0:
            raise InputError(
                f"alpha + gamma must be at least 0, not {number(self.alpha + self.gamma)}: "
                "a large fall would make the variance negative."
            )
        if self.persistence > 1 - 1e-12:
            falls = f" + {number(self.innovations.downside[0])} gamma" if self.gamma else ""
            raise InputError(
                f"alpha + beta{falls} must be below 1, not {number(self.persistence)}: "
                "from 1 on, the variance of GARCH shocks does not exist."
            )

    @property
    def gaussian(self) -> bool:
        return not self.clustered and self.innovations.gaussian

    @property
    def clustered(self) -> bool:
        return self.alpha > 0 or self.gamma != 0

    @property
    def _falls(self) -> tuple[float, float]:
        return self.innovations.downside if self.gamma else (0.0, 0.0)

    @property
    def persistence(self) -> float:
        """The share of a rise in variance that is expected to be left a step later."""
        return self.alpha + self.beta + self.gamma * self._falls[0]

    @property
    def half_life(self) -> float:
        """The steps until half of a rise in variance is expected to have gone."""
        return math.log(0.5) / math.log(self.persistence) if self.persistence else 0.0

    @property
    def _omega(self) -> float:
        return 1 - self.alpha - self.beta - self.gamma * self._falls[0]

    @property
    def kurtosis(self) -> float:
        own, alpha, beta, gamma = self.innovations.kurtosis, self.alpha, self.beta, self.gamma
        if math.isinf(own):
            return own
        # hₜ₊₁ = ω + cₜ hₜ, and E h² is finite if E c² < 1.
        reaction = alpha**2 * own + gamma * (2 * alpha + gamma) * self._falls[1]
        room = 1 - reaction - beta * (2 * self.persistence - beta)
        return own * (1 - self.persistence**2) / room if room > 0 else math.inf

    def squares_acf(self, lags: int) -> Floats:
        """The ACF of the squared shocks at lags 0..lags."""
        lags = _LAGS.check(lags)
        if math.isinf(self.kurtosis):
            raise InputError(f"{self!r} has no fourth moment, so its squares have no ACF.")
        if self.kurtosis < 1 + 1e-12:
            raise InputError(f"The squares of {self!r} are constant, so they have no ACF.")
        own = self.innovations.kurtosis
        carried = self.beta + self.alpha * own + self.gamma * self._falls[1]
        first = (self._omega + carried * self.kurtosis / own - 1) / (self.kurtosis - 1)
        return np.append(1.0, first * self.clustered * self.persistence ** np.arange(lags))

    def news_impact(self, shocks: ArrayLike) -> Floats:
        """The next variance after each of these shocks, on a day of average variance, 1."""
        news = np.asarray(shocks, float)
        return self._omega + self.beta + (self.alpha + self.gamma * (news < 0)) * news**2

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        run_in = forgetting_time(self.persistence, 1e-3)
        z = as_floats(self.innovations.draw(draws, stream, before + run_in, n))
        return garch_shocks(z, self._omega, self.alpha, self.beta, self.gamma, run_in)


@dataclass(frozen=True, repr=False)
class GARCH(_Clustered):
    """Shocks whose sizes cluster: εₜ = √hₜ zₜ, with hₜ = ω + (α + γ [εₜ₋₁ < 0]) ε²ₜ₋₁ + β hₜ₋₁.

    ω makes the unconditional variance σ². The exact theory is in `persistence`, `half_life`,
    `kurtosis`, `squares_acf` and `news_impact`.

    Parameters
    ----------
    alpha, beta : float
    gamma : float
        The extra reaction to a fall, which makes it the GJR model.
    innovations : Shocks
        The law of the independent zₜ.

    Raises
    ------
    InputError
        Unless the persistence is below 1. For symmetric innovations it is α + β + γ / 2.

    References
    ----------
    Bollerslev (1986), Journal of Econometrics 31, 307-327.
    Glosten, Jagannathan and Runkle (1993), Journal of Finance 48, 1779-1801.

    Examples
    --------
    >>> sb.GARCH(alpha=0.1, beta=0.8).squares_acf(2).round(3).tolist()
    [1.0, 0.14, 0.126]
    >>> law = sb.GARCH(alpha=0.05, beta=0.85, gamma=0.1, innovations=sb.StudentT(6))
    >>> round(law.half_life, 1), law.news_impact([-2, 2]).round(2).tolist()
    (13.5, [1.5, 1.1])
    """

    alpha: Number = _Clustered.alpha
    beta: Number = _Clustered.beta.but(default=0.8)
    gamma: Number = _Clustered.gamma
    innovations: _Innovations = _Clustered.innovations
    formerly: ClassVar = {"gamma": 0.0, "innovations": {"type": "Gaussian"}}

    @property
    def short_name(self) -> str:
        name, falls = ("GJR", f", {self.gamma:g}") if self.gamma else ("GARCH", "")
        law = "" if self.innovations == Gaussian() else f"-{self.innovations.short_name}"
        return f"{name}[{self.alpha:g}, {self.beta:g}{falls}]{law}"


@dataclass(frozen=True, repr=False)
class ARCH(_Clustered):
    """`GARCH` with β = 0: hₜ = ω + α ε²ₜ₋₁.

    Parameters
    ----------
    alpha : float
        Below 1.

    References
    ----------
    Engle (1982), Econometrica 50, 987-1007.

    Examples
    --------
    >>> sb.ARCH(0.5).kurtosis
    9.0
    """

    alpha: Number = _Clustered.alpha.but(default=0.5)
    description = "ARCH[{alpha:g}]"


@dataclass(frozen=True, repr=False)
class ChangingVariance(Shocks):
    """Independent normal shocks whose standard deviation goes from σ to `ratio` × σ.

    Parameters
    ----------
    ratio : float
    at : float, optional
        The share of the sample before it jumps. Without it, the variance moves in a straight
        line from t = 1 to t = n.

    Examples
    --------
    >>> sb.WhiteNoise(shocks=sb.ChangingVariance(3, at=0.5)).variance(4).tolist()
    [1.0, 1.0, 9.0, 9.0]
    """

    ratio: Number = Number("final σ ÷ first", 3.0, low=1e-6, high=1e6, slider=(0.1, 10, 0.1))
    at: Optional[float] = Optional(AT)
    gaussian = True

    @property
    def changing(self) -> bool:
        return self.ratio != 1

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        scales = np.append(np.ones(before), np.sqrt(self.variances(n)))
        return scales * normals_after_run_in(draws, stream, before, n)

    def variances(self, n: int) -> Floats:
        return self.accumulated(np.eye(1, n)[0])

    def accumulated(self, weights: Floats) -> Floats:
        n = len(weights)
        total: Floats = np.cumsum(weights)
        change: Floats
        if self.at is None:
            date, change = 1, np.cumsum(total) / max(n - 1, 1)
        else:
            date, change = last_date_before(self.at, n), total
        return total + (self.ratio**2 - 1) * np.append(np.zeros(date), change[: n - date])

    def latex(self, variance: str) -> str:
        when = "over the sample" if self.at is None else f"at {self.at:g} n"
        return rf"\text{{N}}(0, {variance})\text{{, s.d. × {self.ratio:g} {when}}}"
