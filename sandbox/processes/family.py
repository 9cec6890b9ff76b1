"""The members of the ARIMA family. Coefficients are named, and have their textbook signs."""

from dataclasses import dataclass

from sandbox.core.parameters import Checked, Integer, Number, Numbers, Optional
from sandbox.processes.linear import LinearProcess
from sandbox.processes.shocks import Shocks


@dataclass(frozen=True, kw_only=True, repr=False)
class WhiteNoise(LinearProcess):
    """yₜ = constant + εₜ"""

    constant: Number = LinearProcess.constant
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks


@dataclass(frozen=True, kw_only=True, repr=False)
class RandomWalk(LinearProcess):
    """yₜ = drift + yₜ₋₁ + εₜ, from y₀ = `start` or 0."""

    drift: Number = Number("drift", 0.0, symbol="δ", slider=(-1, 1, 0.01))
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks
    start: Optional[float] = LinearProcess.start
    d = LinearProcess.d.but(default=1)

    @property
    def constant(self) -> float:  # type: ignore[override]
        return self.drift


@dataclass(frozen=True, kw_only=True, repr=False)
class AR(LinearProcess):
    """yₜ = constant + φ₁ yₜ₋₁ + ... + φₚ yₜ₋ₚ + εₜ. The constant is not the mean."""

    phi: Numbers = LinearProcess.phi
    constant: Number = LinearProcess.constant
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks
    start: Optional[float] = LinearProcess.start


@dataclass(frozen=True, kw_only=True, repr=False)
class MA(LinearProcess):
    """yₜ = constant + εₜ + θ₁ εₜ₋₁ + θ₂ εₜ₋₂ + ..."""

    theta: Numbers = LinearProcess.theta
    constant: Number = LinearProcess.constant
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks
    start: Optional[float] = LinearProcess.start


@dataclass(frozen=True, kw_only=True, repr=False)
class ARMA(LinearProcess):
    """φ(B) yₜ = constant + θ(B) εₜ, with φ(B) = 1 - φ₁B - ... and θ(B) = 1 + θ₁B + ..."""

    phi: Numbers = LinearProcess.phi
    theta: Numbers = LinearProcess.theta
    constant: Number = LinearProcess.constant
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks
    start: Optional[float] = LinearProcess.start


@dataclass(frozen=True, kw_only=True, repr=False)
class ARIMA(LinearProcess):
    """φ(B) Φ(Bˢ) (1 - B)ᵈ (1 - Bˢ)ᴰ yₜ = constant + θ(B) Θ(Bˢ) εₜ, with s = `period`."""

    phi: Numbers = LinearProcess.phi
    theta: Numbers = LinearProcess.theta
    d: Integer = LinearProcess.d
    seasonal_phi: Numbers = LinearProcess.seasonal_phi
    seasonal_theta: Numbers = LinearProcess.seasonal_theta
    seasonal_d: Integer = LinearProcess.seasonal_d
    period: Integer = LinearProcess.period
    constant: Number = LinearProcess.constant
    sigma: Number = LinearProcess.sigma
    shocks: Checked[Shocks] = LinearProcess.shocks
    start: Optional[float] = LinearProcess.start
