"""The ARIMA family: φ(B) Φ(Bˢ) (1 - B)ᵈ (1 - Bˢ)ᴰ yₜ = constant + θ(B) Θ(Bˢ) εₜ."""

import math
from functools import cached_property
from typing import Self

import numpy as np

from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import BOUNDED, Checked, Integer, Number, Numbers, Optional
from sandbox.core.text import number
from sandbox.processes import equations, polynomials
from sandbox.processes.deterministic import degree_of
from sandbox.processes.draws import Draws
from sandbox.processes.filters import ArimaFilter, filtered
from sandbox.processes.loops.recursions import filter_paths
from sandbox.processes.polynomials import ONE, Complexes, inverse_roots, lag_polynomial
from sandbox.processes.roots import Root
from sandbox.processes.shocks import Gaussian, Shocks, forgetting_time
from sandbox.processes.theory import ExactProcess
from sandbox.processes.traits import Traits
from sandbox.processes.wording import arima_name

_Side = tuple[Floats, Complexes]
_STREAMS = Shocks.STREAMS + 1  # of each part: its shocks', and one for its start

MAX_ORDER = 1000  # the longest lag on either side; finding roots takes seconds beyond it


def _coefficients(label: str, symbol: str, reach: float) -> Numbers:
    return Numbers(label, (), symbol=symbol, low=-1e12, high=1e12, slider=(-reach, reach, 0.01))


class ArimaTheory(ExactProcess):
    """What the family shares. Each member takes some of these parameters as arguments.

    Paths start in the stationary distribution where there is one. With unit roots the
    differences do, and are summed from y₀ = 0; an explosive process starts from rest.
    `start` instead sets y to that value for every t ≤ 0, with no earlier shocks.
    """

    is_arima = True

    phi = _coefficients("AR coefficients", "φ", 2)
    theta = _coefficients("MA coefficients", "θ", 2)
    d = Integer("differences", 0, symbol="d", low=0, high=20, slider=(0, 2, 1))
    seasonal_phi = _coefficients("seasonal AR coefficients", "Φ", 1.2)
    seasonal_theta = _coefficients("seasonal MA coefficients", "Θ", 1.2)
    seasonal_d = Integer("seasonal differences", 0, symbol="D", low=0, high=5, slider=(0, 1, 1))
    period = Integer("period", 1, symbol="s", low=1, high=MAX_ORDER, slider=(2, 24, 1))
    constant = Number("constant", 0.0, symbol="c", **BOUNDED, slider=(-2, 2, 0.01))
    sigma = Number("shock size", 1.0, symbol="σ", low=1e-100, high=1e100, slider=(0.1, 5, 0.1))
    shocks: Checked[Shocks] = Checked(
        "shocks", Gaussian(), "a law such as StudentT(5)", lambda law: isinstance(law, Shocks)
    )
    start = Optional(Number("starting value", 0.0, symbol="y₀", **BOUNDED, slider=(-20, 20, 0.5)))

    def __post_init__(self) -> None:
        if self.period == 1 and (self.seasonal_phi or self.seasonal_theta or self.seasonal_d):
            raise InputError("Seasonal terms need a period of 2 or more, such as period=12.")
        longest = max(
            len(self.phi) + self.d + self.period * (len(self.seasonal_phi) + self.seasonal_d),
            len(self.theta) + self.period * len(self.seasonal_theta),
        )
        if longest > MAX_ORDER:
            raise InputError(f"The longest lag may be {MAX_ORDER:,}, not {longest:,}.")

    # Polynomials and roots.

    def _side(self, plain: tuple[float, ...], seasonal: tuple[float, ...], sign: int) -> _Side:
        first = lag_polynomial(plain, sign)
        if not any(seasonal):
            return first, inverse_roots(first)
        seasonal_roots = inverse_roots(lag_polynomial(seasonal, sign), self.period)
        product = np.convolve(first, lag_polynomial(seasonal, sign, self.period))
        return product, np.append(inverse_roots(first), seasonal_roots)

    @cached_property
    def _ar_side(self) -> _Side:
        return self._side(self.phi, self.seasonal_phi, -1)

    @cached_property
    def _difference_roots(self) -> Complexes:
        if not self.seasonal_d:
            return np.ones(self.d, complex)
        seasonal = inverse_roots(np.array([1.0, -1.0]), self.period)
        return np.append(np.ones(self.d, complex), np.tile(seasonal, self.seasonal_d))

    @cached_property
    def written_filter(self) -> ArimaFilter:
        """The filter as given, before common factors cancel."""
        ar, roots = self._ar_side
        ma, ma_roots = self._side(self.theta, self.seasonal_theta, +1)
        circle = polynomials.on_circle(roots)
        if circle.any():
            ar = polynomials.from_inverse_roots(roots[~circle])
        return ArimaFilter(ar, ma, np.append(roots, self._difference_roots), ma_roots, self.sigma)

    @cached_property
    def filter(self) -> ArimaFilter:
        return self.written_filter.reduced()

    @cached_property
    def own_roots(self) -> list[Root]:
        return (
            Root.listed("AR", self._ar_side[1])
            + Root.listed("difference", self._difference_roots)
            + Root.listed("MA", self.written_filter.ma_roots)
        )

    @property
    def linear_parts(self) -> tuple[Self, ...]:
        return (self,)

    @cached_property
    def traits(self) -> Traits:
        arima = self.filter
        remembers = len(arima.ar_roots) or len(arima.ma_roots)
        return Traits(
            random=True,
            **arima.traits,
            fixed_start=self.start is not None and bool(remembers or np.ptp(self.raw_mean(3))),
            trend_degree=degree_of(self.polynomial_trend()),
            seasons=bool(self.constant) and len(self.written_filter.unit) - 1 > self._summations,
            gaussian=self.shocks.gaussian,
            volatility_clusters=self.shocks.clustered,
            changing_variance=self.shocks.changing,
            fourth_moment=math.isfinite(self.shocks.kurtosis),
        )

    # The start.

    @property
    def _has_past(self) -> bool:
        return self.start is None and not self.filter.explosive

    @property
    def own_start_convention(self) -> str:
        if self._has_past and len(self.filter.unit) == 1:
            return "stationary start"
        return f"y₀ = {number(self.start or 0, 6)}"

    @cached_property
    def _run_in(self) -> int:
        """A Gaussian start has the right covariances; a run-in gives it the shocks' shape too."""
        if self.shocks.gaussian or not self._has_past:
            return 0
        roots = self.filter.ar_roots
        slowest = abs(roots[~polynomials.on_circle(roots)]).max(initial=0)
        return len(self.filter.ma_roots) + forgetting_time(float(slowest), 1e-2)

    # The mean.

    @property
    def _summations(self) -> int:
        return self.written_filter.unit_roots

    @property
    def has_zero_mean(self) -> bool:
        return not (self.constant or self.start)

    @cached_property
    def stationary_mean(self) -> float:
        """c / φ(1): the mean, or with a unit root the drift, the mean step."""
        arima = self.written_filter
        elsewhere = polynomials.on_circle(arima.ar_roots) & ~polynomials.at_one(arima.ar_roots)
        return float(self.constant / arima.ar.sum() / np.prod(1 - arima.ar_roots[elsewhere]).real)

    def polynomial_trend(self) -> Floats:
        times = self._summations  # summing a constant k times gives t(t + 1)...(t + k - 1) / k!
        rising = np.atleast_1d(np.poly(-np.arange(times)))[::-1] / math.factorial(times)
        trend = self.stationary_mean * rising
        trend[0] += (self.start or 0) if times else 0
        return trend

    def raw_mean(self, n: int) -> Floats:
        arima = self.written_filter
        if self._has_past:
            return filtered(np.full(n, self.constant / arima.ar.sum()), unit=arima.unit)
        start = self.start or 0.0
        pull = 0 if self._summations else start * arima.ar.sum() * arima.unit.sum()
        return start + filtered(np.full(n, self.constant - pull), ONE, arima.ar, arima.unit)

    # Deviations from the mean.

    def drawn_shocks(self, draws: Draws, part: int, before: int, n: int) -> Floats:
        """A run-in and the sample. Each `part` of a sum draws from streams of its own."""
        own = draws.afresh() if self.shocks.foreign else draws  # a user's law may write to them
        return as_floats(self.shocks.draw(own, part * _STREAMS, before, n))

    def deviations(self, draws: Draws, part: int, n: int) -> Floats:
        """Paths less their mean."""
        arima, stream = self.filter, part * _STREAMS
        shocks = self.drawn_shocks(draws, part, self._run_in, n)
        if self.traits.uncorrelated and self.sigma == 1:
            return shocks
        loading = arima.start_loading if self._has_past else np.empty((0, 0))
        past = draws.normals(stream + Shocks.STREAMS, len(loading)) if len(loading) else loading
        paths = np.empty((draws.count, n))
        filter_paths(paths, shocks, self.sigma * arima.ma, arima.ar, arima.unit, past, loading)
        return paths

    def own_variance(self, n: int, through: Floats) -> Floats:
        arima = self.filter
        if self._has_past and len(arima.unit) == len(through) == 1 and not self.shocks.changing:
            return np.full(n, arima.autocovariance(0)[0])
        weights = filtered(arima.impulse_response(n - 1), self.sigma * through)
        variance = self.shocks.accumulated(weights**2)
        if self._has_past:
            for response in filtered(arima.start_responses(n), through):
                variance += response**2
        return variance

    def own_covariance_with(self, weights: Floats) -> Floats:
        n = weights.shape[1]
        on_shocks = self.filter.response(weights[:, ::-1])[:, ::-1]
        covariances = self.filter.response(on_shocks * self.shocks.variances(n))
        if self._has_past:
            for response in self.filter.start_responses(n):
                covariances += np.outer(weights @ response, response)
        return covariances

    def own_autocovariance(self, lags: int) -> Floats:
        return self.filter.autocovariance(lags)

    def own_spectrum(self, frequencies: Floats) -> Floats:
        return self.filter.spectrum(frequencies)

    def own_impulse_response(self, lags: int) -> Floats:
        return self.filter.impulse_response(lags)

    @property
    def own_invertible(self) -> bool:
        return self.filter.invertible

    # Words.

    @property
    def own_name(self) -> str:
        return arima_name(self)

    def latex_lines(self, y: str = "y", e: str = r"\varepsilon") -> list[str]:
        if self.seasonal_phi or self.seasonal_theta or self.seasonal_d:
            left = (
                equations.factor(self.phi, -1)
                + equations.factor(self.seasonal_phi, -1, self.period)
                + equations.power("(1 - B)", self.d)
                + equations.power(equations.factor([1], -1, self.period), self.seasonal_d)
            )
            ma = equations.factor(self.theta, +1)
            ma += equations.factor(self.seasonal_theta, +1, self.period)
            left, terms = left + y, [(1.0, f"{ma}{e}_{{t}}")]
        else:
            walk = self.d == 1 and not any(self.phi + self.theta)
            left = y if walk else equations.power(r"\Delta ", self.d) + y
            terms = equations.lagged(left, (1,) if walk else self.phi)
            terms += [(1, f"{e}_{{t}}"), *equations.lagged(e, self.theta)]
        lines = [f"{left}_{{t}} = {equations.sum_of([(self.constant, ''), *terms])}"]
        if self.start is not None:
            lines.append(f"{y}_{{0}} = {equations.coefficient(self.start)}")
        return [*lines, equations.law_of(e, self.shocks, self.sigma)]
