"""What a law of shocks is, and the laws whose shocks are independent and alike.

All are transforms of the same standard normals, so changing the law keeps a path's shape.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.parameters import Number
from sandbox.core.values import Value
from sandbox.processes.draws import Draws


def normals_after_run_in(draws: Draws, stream: int, before: int, n: int) -> Floats:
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
    symmetric: ClassVar[bool] = False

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

    @cached_property
    def downside(self) -> tuple[float, float]:
        """The parts of E ε² and of E ε⁴ that come from negative shocks."""
        if self.symmetric:
            return 0.5, self.kurtosis / 2
        if type(self).draw is Shocks.draw:
            z, step = np.linspace(-12, 12, 240_000, retstep=True)
            falls, weights = self.from_normals(z), np.exp(-(z**2) / 2) * step / math.tau**0.5
        else:  # nothing is known of it but its draws
            falls = self.draw(Draws(0, 0, 1), 0, 0, 1_000_000)[0]
            weights = np.full(len(falls), 1 / len(falls))
        squares = np.where(np.isfinite(falls) & (falls < 0), falls, 0) ** 2
        return float(weights @ squares), float(weights @ squares**2)

    def from_normals(self, z: Floats) -> Floats:
        """Standard normals turned into shocks, each by itself."""
        return z

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        """Shocks at t = 1 - before, ..., n, from `STREAMS` streams starting at `stream`."""
        return self.from_normals(normals_after_run_in(draws, stream, before, n))

    def variances(self, n: int) -> Floats:
        """The unconditional variance at t = 1..n."""
        return np.ones(n)

    def accumulated(self, weights: Floats) -> Floats:
        """Σ weights[j] × variance[t - j] at each t, in time proportional to n."""
        return np.cumsum(weights)

    @property
    def short_name(self) -> str:
        return self.description.format(**self.options()) or type(self).__name__

    def latex(self, variance: str) -> str:
        return rf"\text{{{self.short_name}}}(0, {variance})"


@dataclass(frozen=True, repr=False)
class Gaussian(Shocks):
    """Independent normal shocks, the default.

    Examples
    --------
    >>> sb.AR(phi=0.5).shocks == sb.Gaussian()
    True
    """

    description = "N"
    gaussian = symmetric = True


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
    symmetric = True

    @property
    def kurtosis(self) -> float:
        return 3 + 6 / (self.df - 4) if self.df > 4 else math.inf

    def draw(self, draws: Draws, stream: int, before: int, n: int) -> Floats:
        # Bailey's polar method on two normals: exact, and it tends to the first as df grows.
        z = normals_after_run_in(draws, stream, before, n)
        radius = (z**2 + normals_after_run_in(draws, stream + 2, before, n) ** 2) / self.df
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
    symmetric = True

    def from_normals(self, z: Floats) -> Floats:
        from scipy.special import erf

        return math.sqrt(3) * erf(z / math.sqrt(2))
