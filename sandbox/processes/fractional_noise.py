"""Stationary fractional noise, (1 - B)ᵈ xₜ = εₜ with d from -0.5 to under 0.5, made exactly.

Its best predictor from a finite past has a closed form (Hosking 1981). With aₜ = Γ(t + 1 - d) / t!
for t = 0, 1, ..., the errors e of that predictor obey aₜ eₜ = (1 - B)ᵈ (aₜ xₜ), from rest. So the
Cholesky factor of its covariances is one convolution between two scalings. Unlike a circulant
embedding, that takes any law of shocks, and a longer sample extends a shorter one.
"""

import math
from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.data.fractional import convolved, difference_weights


def _running_product(first: float, ratios: Floats) -> Floats:
    return first * np.append(1.0, np.cumprod(ratios))


@dataclass(frozen=True)
class FractionalNoise:
    d: float

    @property
    def variance(self) -> float:
        return math.gamma(1 - 2 * self.d) / math.gamma(1 - self.d) ** 2

    def autocovariance(self, lags: int) -> Floats:
        k = np.arange(1, lags + 1)
        return _running_product(self.variance, (k - 1 + self.d) / (k - self.d))

    def impulse_response(self, lags: int) -> Floats:
        return difference_weights(-self.d, lags + 1)

    def from_shocks(self, shocks: Floats) -> Floats:
        """Each row of standardised shocks, taken as the errors of prediction."""
        n, d = shocks.shape[1], self.d
        t = np.arange(1, n)
        scales = _running_product(1.0, (t - d) / t)
        unexplained = _running_product(self.variance, 1 - (d / (t - d)) ** 2)
        errors = shocks * (scales * np.sqrt(unexplained))
        return convolved(errors, self.impulse_response(n - 1)) / scales
