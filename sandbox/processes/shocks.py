"""Laws of the shocks, each with mean 0 and variance 1 before a process scales them by σ.

All are transforms of the same standard normals, so changing the law keeps a path's shape.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Number, Optional
from sandbox.core.text import number
from sandbox.core.values import Value
from sandbox.processes.draws import Draws
from sandbox.processes.loops.recursions import garch_shocks

LONGEST_RUN_IN = 5000
AT = Number("break at", 0.5, above=0, below=1, slider=(0.05, 0.95, 0.01))


def last_date_before(fraction: float, n: int) -> int:
    """⌊fraction × n⌋, without rounding making 0.29 × 100 into 28."""
    return math.floor(fraction * n * (1 + 1e-14))


def forgetting_time(persistence: float, remaining: float) -> int:
    """Steps until `persistence` to that power falls to `remaining`."""
    if persistence == 0:
        return 0
    return min(math.ceil(math.log(remaining) / math.log(persistence)), LONGEST_RUN_IN)


def _normals(draws: Draws, stream: int, before: int, n: int) -> Floats:
    """A run-in and the sample. The run-in is drawn backwards, so a longer one extends it."""
    sample = draws.normals(stream, n)
    return np.hstack([draws.normals(stream + 1, before)[:, ::-1], sample]) if before else sample


class Shocks(Value):
    """A law for a process's shocks, which are uncorrelated, with mean 0 and variance 1.

    Subclass it for your own. Supply `from_normals`, or `draw` for shocks that are not
    independent, and the `kurtosis`.

    Examples
    --------
    >>> class Signs(sb.Shocks):
    ...     kurtosis = 1
    ...     def from_normals(self, z):
    ...         return np.sign(z)
    >>> set(abs(sb.WhiteNoise(shocks=Signs()).simulate(9)).tolist())
    {1.0}
    >>> print(sb.WhiteNoise(shocks=Signs()).equation.text)
    yₜ = εₜ, εₜ ~ Signs(0, 1)
    """

    STREAMS: ClassVar[int] = 4
    description: ClassVar[str] = ""

    @property
    def gaussian(self) -> bool:
        return False

    @property
    def clustered(self) -> bool:
        return False

    @property
    def changing(self) -> bool:
        return False

    @property
    def kurtosis(self) -> float:
        """E ε⁴ / σ⁴, which is 3 for the normal law, and infinite where it does not exist."""
        return 3.0

    def from_normals(self, z: Floats) -> Floats:
        """Standard normals turned into shocks, each by itself."""
        return z

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        """Shocks at t = 1 - before, ..., n, from `STREAMS` streams starting at `stream`."""
        return self.from_normals(_normals(draws, stream, before, n))

    def variances(self, n: int) -> Floats:
        """The unconditional variance at t = 1..n."""
        return np.ones(n)

    def accumulated(self, weights: Floats) -> Floats:
        """Σ weights[j] × variance[t - j] at each t, in time proportional to n."""
        return np.cumsum(weights)

    def latex(self, variance: str) -> str:
        name = self.description.format(**self.options()) or type(self).__name__
        return rf"\text{{{name}}}(0, {variance})"


@dataclass(frozen=True, repr=False)
class Gaussian(Shocks):
    """Independent normal shocks, the default.

    Examples
    --------
    >>> sb.AR(phi=0.5).shocks == sb.Gaussian()
    True
    """

    description = "N"
    gaussian = True


@dataclass(frozen=True, repr=False)
class StudentT(Shocks):
    """Independent heavy-tailed shocks: Student's t, scaled to variance 1.

    Parameters
    ----------
    df : float
        Degrees of freedom, above 2 so that the variance exists.

    Examples
    --------
    >>> sb.WhiteNoise(shocks=sb.StudentT(10)).shocks.kurtosis  # 3 + 6 / (df - 4)
    4.0
    """

    df: Number = Number("degrees of freedom", 5.0, symbol="ν", above=2, slider=(2.5, 30, 0.5))
    description = "t[{df:g}]"

    @property
    def kurtosis(self) -> float:
        return 3 + 6 / (self.df - 4) if self.df > 4 else math.inf

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        # Bailey's polar method on two normals: exact, and it tends to the first as df grows.
        z = _normals(draws, stream, before, n)
        radius = (z**2 + _normals(draws, stream + 2, before, n) ** 2) / self.df
        return z * np.sqrt(np.expm1(radius) / radius * (1 - 2 / self.df))


@dataclass(frozen=True, repr=False)
class Skewed(Shocks):
    """Independent log-normal shocks, shifted and scaled to mean 0 and variance 1.

    Parameters
    ----------
    skewness : float
        A negative one mirrors the law.

    Examples
    --------
    >>> y = sb.WhiteNoise(shocks=sb.Skewed(1)).simulate(1_000_000, seed=1)
    >>> round(float(np.mean(y**3)), 1)
    1.0
    """

    skewness: Number = Number("skewness", 2.0, low=-100, high=100, slider=(-6, 6, 0.1))
    description = "skewed[{skewness:g}]"

    @property
    def gaussian(self) -> bool:
        return abs(self.skewness) < 1e-12

    @property
    def _spread(self) -> float:
        """The log-normal's coefficient of variation c, which solves c³ + 3c = skewness."""
        return 2 * math.sinh(math.asinh(self.skewness / 2) / 3)

    @property
    def kurtosis(self) -> float:
        w = 1 + self._spread**2
        return w**4 + 2 * w**3 + 3 * w**2 - 3

    def from_normals(self, z: Floats) -> Floats:
        if self.gaussian:
            return z
        shape = math.copysign(math.sqrt(math.log1p(self._spread**2)), self.skewness)
        return np.expm1(shape * z - shape**2 / 2) / self._spread


@dataclass(frozen=True, repr=False)
class Uniform(Shocks):
    """Independent shocks spread evenly over ±σ√3.

    Examples
    --------
    >>> round(float(sb.WhiteNoise(shocks=sb.Uniform()).simulate(10_000, seed=1).max()), 2)
    1.73
    """

    description = "uniform"
    kurtosis = 1.8

    def from_normals(self, z: Floats) -> Floats:
        from scipy.special import erf

        return math.sqrt(3) * erf(z / math.sqrt(2))


class _Clustered(Shocks):
    alpha = Number("reaction", 0.15, symbol="α", low=0, below=1, slider=(0, 0.95, 0.01))
    beta = Number("memory", 0.0, symbol="β", low=0, below=1, slider=(0, 0.95, 0.01))

    def __post_init__(self) -> None:
        if self.alpha + self.beta > 1 - 1e-12:
            raise InputError(
                f"alpha + beta must be below 1, not {number(self.alpha + self.beta)}: "
                "from 1 on, the variance of GARCH shocks does not exist."
            )

    @property
    def gaussian(self) -> bool:
        return self.alpha == 0

    @property
    def clustered(self) -> bool:
        return self.alpha > 0

    @property
    def kurtosis(self) -> float:
        room = 1 - (self.alpha + self.beta) ** 2
        return 3 * room / (room - 2 * self.alpha**2) if room > 2 * self.alpha**2 else math.inf

    def squares_acf(self, lags: int) -> Floats:
        """The ACF of the squared shocks at lags 0..lags."""
        if math.isinf(self.kurtosis):
            raise InputError(f"{self!r} has no fourth moment, so its squares have no ACF.")
        alpha, beta = self.alpha, self.beta
        first = alpha * (1 - alpha * beta - beta**2) / (1 - 2 * alpha * beta - beta**2)
        return np.append(1.0, first * (alpha + beta) ** np.arange(lags))

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        run_in = forgetting_time(self.alpha + self.beta, 1e-3)
        normals = _normals(draws, stream, before + run_in, n)
        return garch_shocks(normals, self.alpha, self.beta, run_in)


@dataclass(frozen=True, repr=False)
class GARCH(_Clustered):
    """Shocks whose sizes cluster: εₜ = √hₜ zₜ, with hₜ = ω + α ε²ₜ₋₁ + β hₜ₋₁.

    The zₜ are normal, and ω makes the unconditional variance σ².

    Parameters
    ----------
    alpha, beta : float

    Raises
    ------
    InputError
        Unless α + β < 1.

    References
    ----------
    Bollerslev (1986), Journal of Econometrics 31, 307-327.

    Examples
    --------
    >>> sb.GARCH(alpha=0.1, beta=0.8).squares_acf(2).round(3).tolist()
    [1.0, 0.14, 0.126]
    """

    alpha: Number = _Clustered.alpha
    beta: Number = _Clustered.beta.but(default=0.8)
    description = "GARCH[{alpha:g}, {beta:g}]"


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
        return scales * _normals(draws, stream, before, n)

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
