"""Long memory: an ARIMA filter driven by stationary fractional noise."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Checked, Number, Numbers
from sandbox.core.text import number
from sandbox.data.fractional import convolved
from sandbox.processes import equations, polynomials
from sandbox.processes.draws import Draws
from sandbox.processes.family import ARIMA, ARMA
from sandbox.processes.filters import filtered
from sandbox.processes.fractional_noise import FractionalNoise
from sandbox.processes.polynomials import ONE
from sandbox.processes.roots import Root
from sandbox.processes.shocks import Shocks
from sandbox.processes.theory import ExactProcess
from sandbox.processes.traits import Traits
from sandbox.processes.wording import with_details

SLOWEST_ROOT = 0.9999
FORGOTTEN = 1e-9  # what a run-in leaves of the AR part's start
_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True, kw_only=True, repr=False)
class ARFIMA(ExactProcess):
    """Fractional integration: φ(B) (1 − B)ᵈ yₜ = θ(B) εₜ, with signs as in `ARMA`.

    Below d = 0.5 it is stationary, starts in its stationary law, and has autocorrelations that
    fall like k²ᵈ⁻¹. From 0.5 on its differences do, and are summed from y₀ = 0. A whole d gives
    the paths of that `ARIMA`. For a mean, add a `Trend`.

    Parameters
    ----------
    d : float
        The memory, from −5 to 5.
    phi, theta : float or list of float
        The coefficients of the short run.
    sigma : float
        The standard deviation of the shocks ε.
    shocks : Shocks
        Their law, whose variance must not change over the sample.

    Raises
    ------
    InputError
        If the shocks' variance changes, or an inverse AR root lies between 0.9999 and 1.

    References
    ----------
    Granger and Joyeux (1980), Journal of Time Series Analysis 1, 15-29.
    Hosking (1981), Biometrika 68, 165-176.

    Examples
    --------
    >>> sb.ARFIMA(d=0.25).acf(100)[[1, 10, 100]].round(3).tolist()
    [0.333, 0.107, 0.034]
    >>> sb.ARFIMA(d=0.8).verdict.headline
    'Not stationary: d = 0.8.'
    """

    d: Number = Number("memory", 0.3, symbol="d", low=-5, high=5, slider=(-0.5, 1.5, 0.01))
    phi: Numbers = ARMA.phi
    theta: Numbers = ARMA.theta
    sigma: Number = ARMA.sigma
    shocks: Checked[Shocks] = ARMA.shocks
    is_arima = False

    def __post_init__(self) -> None:
        if self.shocks.changing:
            raise InputError(
                f"ARFIMA takes shocks of constant variance, not {self.shocks!r}: its start stands "
                "for an endless past."
            )
        if self._slowest > SLOWEST_ROOT and self._noise.d:
            raise InputError(
                f"ARFIMA's stationary AR part may have inverse roots up to {SLOWEST_ROOT}, not "
                f"{number(self._slowest, 10)}. For a unit root, add 1 to d."
            )

    # The two factors.

    @cached_property
    def _noise(self) -> FractionalNoise:
        d = round(self.d, 12)  # so that 0.7 - 0.2 is 0.5
        return FractionalNoise(round(d - math.floor(d + 0.5), 12))

    @cached_property
    def _arima(self) -> ARIMA:
        """All but the fraction. Whole differences below zero are MA factors."""
        whole, theta = round(self.d - self._noise.d), np.array(self.theta)
        for _ in range(-whole):
            theta = np.convolve([1, *theta], [1, -1])[1:]
        options = self.options() | {"d": max(whole, 0), "theta": theta}
        return ARIMA(**options)

    @cached_property
    def _short_run(self) -> ARMA:
        return ARMA(phi=self.phi, theta=self.theta)

    @cached_property
    def _slowest(self) -> float:
        arima = self._arima.filter
        fading = arima.ar_roots[~polynomials.on_circle(arima.ar_roots)]
        return 0.0 if arima.explosive else float(abs(fading).max(initial=0))

    @cached_property
    def _run_in(self) -> int:
        """A power of two, so that a path seldom changes its remote past as a slider moves."""
        arima = self._arima.filter
        if arima.explosive:
            return 0
        steps = math.log(FORGOTTEN) / math.log(self._slowest) if self._slowest else 0
        needed = math.ceil(steps) + len(arima.ar) + len(arima.ma) - 2
        return needed and 1 << (needed - 1).bit_length()

    @property
    def linear_parts(self) -> tuple[Any, ...]:
        return (self if self._noise.d else self._arima,)

    @cached_property
    def traits(self) -> Traits:
        if not self._noise.d:
            return self._arima.traits
        needless = int(polynomials.at_one(self._arima.filter.ma_roots).sum())
        return replace(
            self._arima.traits,
            fractional=round(self._noise.d - needless, 12),
            ma_errors=True,
            uncorrelated=False,
            uncorrelated_steps=False,
        )

    @property
    def has_zero_mean(self) -> bool:
        return True

    def raw_mean(self, n: int) -> Floats:
        return np.zeros(n)

    def differenced(self) -> "ARFIMA":
        return self.replace(d=round(self.d - 1, 12))

    def random_part(self) -> "ARFIMA":
        return self

    # As a part of a process, where d is not whole.

    def deviations(self, draws: Draws, part: int, n: int) -> Floats:
        arima, before = self._arima.filter, self._run_in
        paths, rows = np.empty((draws.count, n)), max(_VALUES_AT_ONCE // (before + n), 1)
        for first in range(0, draws.count, rows):
            some = draws.within(first, rows)
            noise = self._noise.from_shocks(self._arima.drawn_shocks(some, part, before, n))
            steps = filtered(noise, arima.sigma * arima.ma, arima.ar)[:, before:]
            paths[first : first + rows] = filtered(steps, unit=arima.unit)
        return paths

    def own_autocovariance(self, lags: int) -> Floats:
        """Of the stationary part: the noise's autocovariances, smoothed by the ARMA's."""
        reach = 2 * self._run_in
        short = self._arima.filter.autocovariance(reach)
        long = self._noise.autocovariance(lags + reach)
        if not reach:
            return short[0] * long
        mirrored = (np.append(side[reach:0:-1], side) for side in (long, short))
        return as_floats(convolved(*mirrored)[2 * reach :])

    def own_spectrum(self, frequencies: Floats) -> Floats:
        gain = abs(2 * np.sin(frequencies / 2))
        with np.errstate(all="ignore"):
            density = self._arima.filter.spectrum(frequencies) * gain ** (-2 * self._noise.d)
        return np.where(gain == 0, np.inf if self.traits.fractional > 0 else 0.0, density)

    def own_impulse_response(self, lags: int) -> Floats:
        arima = self._arima.filter
        return filtered(self._noise.impulse_response(lags), arima.ma, arima.ar, arima.unit)

    def _from_rest(self, n: int) -> tuple[Floats, tuple[Floats, Floats, Floats]]:
        """The autocovariances of a stationary series, and the filter that makes y of it."""
        arima = self._arima.filter
        if arima.explosive:
            return self._noise.autocovariance(n - 1), (arima.sigma * arima.ma, arima.ar, arima.unit)
        return self.own_autocovariance(n - 1), (ONE, ONE, arima.unit)

    def own_variance(self, n: int, through: Floats) -> Floats:
        covariances, (ma, ar, unit) = self._from_rest(n)
        weights, crossed = filtered(
            np.vstack([np.eye(1, n), covariances]), np.convolve(ma, through), ar, unit
        )
        return np.cumsum(weights * (2 * crossed - weights * covariances[0]))

    def own_covariance_with(self, weights: Floats) -> Floats:
        covariances, arima = self._from_rest(weights.shape[1])
        backwards = filtered(weights[:, ::-1], *arima)
        earlier = convolved(backwards[:, ::-1], covariances)
        later = (convolved(backwards, covariances) - covariances[0] * backwards)[:, ::-1]
        return filtered(earlier + later, *arima)

    @cached_property
    def own_roots(self) -> list[Root]:
        """Those of φ and θ. (1 - B)ᵈ is no polynomial, and has none."""
        return self._short_run.roots

    @property
    def own_invertible(self) -> bool:
        roots = self._arima.filter.ma_roots
        others = abs(roots[~polynomials.at_one(roots)])
        return bool((others <= 1 - polynomials.ON_CIRCLE).all()) and self.traits.fractional > -1

    @property
    def own_start_convention(self) -> str:
        return self._arima.own_start_convention

    @property
    def own_verdict(self) -> str:
        d, arima = self.traits.unit_roots + self.traits.fractional, self._arima
        if arima.traits.explosive or arima.traits.other_unit_roots:
            return self._short_run.verdict.stationarity
        shifted = abs(d - self.d) > 1e-9
        sentences = [
            f"With the roots at z = 1 in its ARMA part, d is {number(d, 6)} in all." * shifted,
            _memory_words(d, self.traits.unit_roots),
            "An MA root on or inside the unit circle makes it not invertible."
            * (not self._short_run.is_invertible and not shifted),
        ]
        return " ".join(filter(None, sentences))

    @property
    def own_name(self) -> str:
        orders = (len(np.trim_zeros(list(side), "b")) for side in (self.phi, self.theta))
        name = "ARFIMA({},d,{})".format(*orders)
        return with_details(name, self, {"d": (self.d,), "φ": self.phi, "θ": self.theta})

    def latex_lines(self, y: str = "y", e: str = r"\varepsilon") -> list[str]:
        d = equations.coefficient(self.d)
        left = equations.factor(self.phi, -1) + (f"(1 - B)^{{{d}}}" if self.d else "")
        right = equations.factor(self.theta, +1)
        return [
            f"{left}{y}_{{t}} = {right}{e}_{{t}}",
            equations.law_of(e, self.shocks, self.sigma),
        ]


def _memory_words(d: float, differences: int) -> str:
    if d < 0:
        return (
            f"With d = {number(d, 6)}, below 0, each shock is undone in the long run: the "
            "autocorrelations from lag 1 on sum to -0.5, and the spectrum is zero at frequency 0."
        )
    if not differences:
        return (
            f"With d = {number(d, 6)}, between 0 and 0.5, distant autocorrelations fall like the "
            f"lag to the power {number(2 * d - 1, 6)}, too slowly to have a sum."
        )
    fate = "a shock still fades, though slowly" if d < 1 else "a shock's effect keeps growing"
    cure = "Its differences have" if differences == 1 else f"Differencing {differences} times gives"
    return (
        "From d = 0.5 on the variance grows without limit, so there is no ACF. "
        f"As d is {'below' if d < 1 else 'above'} 1, {fate}. "
        f"{cure} d = {number(d - differences, 6)}."
    )
