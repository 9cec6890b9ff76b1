"""The ARIMA family: φ(B) Φ(Bˢ) (1 - B)ᵈ (1 - Bˢ)ᴰ yₜ = constant + θ(B) Θ(Bˢ) εₜ."""

import math
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import Checked, Integer, Number, Numbers, Optional
from sandbox.core.text import number
from sandbox.processes import equations, polynomials
from sandbox.processes.deterministic import MeanSteps, Trend, degree_of
from sandbox.processes.draws import Draws
from sandbox.processes.form import Form, filtered
from sandbox.processes.polynomials import ONE, Complexes, inverse_roots, lag_polynomial
from sandbox.processes.process import Process
from sandbox.processes.recursions import filter_paths
from sandbox.processes.roots import Root
from sandbox.processes.shocks import Gaussian, Shocks, forgetting_time
from sandbox.processes.traits import Traits

if TYPE_CHECKING:
    from sandbox.processes.family import ARIMA

_Side = tuple[Floats, Complexes]

MAX_ORDER = 1000  # the longest lag on either side; finding roots takes seconds beyond it


def _coefficients(label: str, symbol: str, reach: float) -> Numbers:
    return Numbers(label, (), symbol=symbol, low=-1e12, high=1e12, slider=(-reach, reach, 0.01))


class LinearProcess(Process):
    """What the family shares. Each member takes some of these parameters as arguments.

    Paths start in the stationary distribution where there is one. With unit roots the
    differences do, and are summed from y₀ = 0; an explosive process starts from rest.
    `start` instead sets y to that value for every t ≤ 0, with no earlier shocks.
    """

    phi = _coefficients("AR coefficients", "φ", 2)
    theta = _coefficients("MA coefficients", "θ", 2)
    d = Integer("differences", 0, symbol="d", low=0, high=20, slider=(0, 2, 1))
    seasonal_phi = _coefficients("seasonal AR coefficients", "Φ", 1.2)
    seasonal_theta = _coefficients("seasonal MA coefficients", "Θ", 1.2)
    seasonal_d = Integer("seasonal differences", 0, symbol="D", low=0, high=5, slider=(0, 1, 1))
    period = Integer("period", 1, symbol="s", low=1, high=MAX_ORDER, slider=(2, 24, 1))
    constant = Number("constant", 0.0, symbol="c", slider=(-2, 2, 0.01))
    sigma = Number("shock size", 1.0, symbol="σ", low=1e-100, high=1e100, slider=(0.1, 5, 0.1))
    shocks: Checked[Shocks] = Checked(
        "shocks", Gaussian(), "a law such as StudentT(5)", lambda law: isinstance(law, Shocks)
    )
    start = Optional(Number("starting value", 0.0, symbol="y₀", slider=(-20, 20, 0.5)))

    def __post_init__(self) -> None:
        if self.period == 1 and (self.seasonal_phi or self.seasonal_theta or self.seasonal_d):
            raise InputError("Seasonal terms need a period of 2 or more, such as period=12.")
        longest = max(
            len(self.phi) + self.d + self.period * (len(self.seasonal_phi) + self.seasonal_d),
            len(self.theta) + self.period * len(self.seasonal_theta),
        )
        if longest > MAX_ORDER:
            raise InputError(f"The longest lag may be {MAX_ORDER:,}, not {longest:,}.")

    @classmethod
    def example(cls) -> str:
        examples = {"phi": "phi=0.7", "theta": "theta=0.4", "d": "d=1", "drift": "drift=0.1"}
        shown = [text for name, text in examples.items() if name in cls.__dataclass_fields__]
        return f"{cls.__name__}({', '.join(shown) or 'sigma=2'})"

    def as_arima(self) -> "ARIMA":
        from sandbox.processes.family import ARIMA

        return ARIMA(**{name: getattr(self, name) for name in ARIMA.__dataclass_fields__})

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
    def written_form(self) -> Form:
        """The form as given, before common factors cancel."""
        ar, roots = self._ar_side
        ma, ma_roots = self._side(self.theta, self.seasonal_theta, +1)
        circle = polynomials.on_circle(roots)
        if circle.any():
            ar = polynomials.from_inverse_roots(roots[~circle])
        return Form(ar, ma, np.append(roots, self._difference_roots), ma_roots, self.sigma)

    @cached_property
    def form(self) -> Form:
        return self.written_form.reduced()

    @cached_property
    def own_roots(self) -> list[Root]:
        return (
            Root.listed("AR", self._ar_side[1])
            + Root.listed("difference", self._difference_roots)
            + Root.listed("MA", self.written_form.ma_roots)
        )

    @property
    def linear_parts(self) -> tuple["LinearProcess", ...]:
        return (self,)

    @cached_property
    def traits(self) -> Traits:
        form = self.form
        memory = len(form.ar_roots) + len(form.ma_roots)
        return Traits(
            random=True,
            explosive=form.explosive,
            unit_roots=form.unit_roots,
            other_unit_roots=len(form.unit) - 1 > form.unit_roots,
            ma_unit_root=bool(polynomials.at_one(form.ma_roots).any()),
            ma_errors=len(form.ma_roots) > 0,
            uncorrelated=memory == 0,
            uncorrelated_steps=memory == form.unit_roots == 1,
            fixed_start=self.start is not None and bool(memory or np.ptp(self.raw_mean(3))),
            trend_degree=degree_of(self.polynomial_trend()),
            seasons=bool(self.constant) and len(self.written_form.unit) - 1 > self._summations,
            gaussian=self.shocks.gaussian,
            volatility_clusters=self.shocks.clustered,
            changing_variance=self.shocks.changing,
            fourth_moment=math.isfinite(self.shocks.kurtosis),
        )

    # The start.

    @property
    def _has_past(self) -> bool:
        return self.start is None and not self.form.explosive

    @property
    def own_start_convention(self) -> str:
        if self._has_past and len(self.form.unit) == 1:
            return "stationary start"
        return f"y₀ = {number(self.start or 0, 6)}"

    @cached_property
    def _run_in(self) -> int:
        """A Gaussian start has the right covariances; a run-in gives it the shocks' shape too."""
        if self.shocks.gaussian or not self._has_past:
            return 0
        roots = self.form.ar_roots
        slowest = abs(roots[~polynomials.on_circle(roots)]).max(initial=0)
        return len(self.form.ma_roots) + forgetting_time(slowest, 1e-2)

    # The mean.

    @property
    def _summations(self) -> int:
        return self.written_form.unit_roots

    @property
    def has_zero_mean(self) -> bool:
        return not (self.constant or self.start)

    @cached_property
    def stationary_mean(self) -> float:
        """c / φ(1): the mean, or with a unit root the drift, the mean step."""
        form = self.written_form
        elsewhere = polynomials.on_circle(form.ar_roots) & ~polynomials.at_one(form.ar_roots)
        return float(self.constant / form.ar.sum() / np.prod(1 - form.ar_roots[elsewhere]).real)

    def polynomial_trend(self) -> Floats:
        times = self._summations  # summing a constant k times gives t(t + 1)...(t + k - 1) / k!
        rising = np.atleast_1d(np.poly(-np.arange(times)))[::-1] / math.factorial(times)
        trend = self.stationary_mean * rising
        trend[0] += (self.start or 0) if times else 0
        return trend

    def raw_mean(self, n: int) -> Floats:
        form = self.written_form
        if self._has_past:
            return filtered(np.full(n, self.constant / form.ar.sum()), unit=form.unit)
        start = self.start or 0.0
        pull = 0 if self._summations else start * form.ar.sum() * form.unit.sum()
        return start + filtered(np.full(n, self.constant - pull), ONE, form.ar, form.unit)

    # Deviations from the mean.

    def deviations(self, draws: Draws, part: int, n: int) -> Floats:
        """Paths less their mean. Each `part` of a sum draws from streams of its own."""
        form = self.form
        stream = part * (Shocks.STREAMS + 1)
        shocks = self.shocks.draw(draws, stream, self._run_in, n)
        if self.traits.uncorrelated and self.sigma == 1:
            return shocks
        loading = form.start_loading if self._has_past else np.empty((0, 0))
        past = draws.normals(stream + Shocks.STREAMS, len(loading)) if len(loading) else loading
        paths = np.empty((draws.count, n))
        filter_paths(paths, shocks, self.sigma * form.ma, form.ar, form.unit, past, loading)
        return paths

    def own_variance(self, n: int, through: Floats) -> Floats:
        form = self.form
        if self._has_past and len(form.unit) == len(through) == 1 and not self.shocks.changing:
            return np.full(n, form.autocovariance(0)[0])
        weights = filtered(form.impulse_response(n - 1), self.sigma * through)
        variance = self.shocks.accumulated(weights**2)
        if self._has_past:
            for response in filtered(form.start_responses(n), through):
                variance += response**2
        return variance

    def own_covariance_with(self, weights: Floats) -> Floats:
        n = weights.shape[1]
        on_shocks = self.form.response(weights[:, ::-1])[:, ::-1]
        covariances = self.form.response(on_shocks * self.shocks.variances(n))
        if self._has_past:
            for response in self.form.start_responses(n):
                covariances += np.outer(weights @ response, response)
        return covariances

    # Related processes.

    def random_part(self) -> "LinearProcess":
        if self.has_zero_mean:
            return self
        return self.as_arima().replace(constant=0, start=None if self.start is None else 0)

    def _with_form(self, form: Form) -> "ARIMA":
        elsewhere = form.ar_roots[~polynomials.at_one(form.ar_roots)]
        plain = len(form.unit) - 1 == form.unit_roots
        return self.as_arima().replace(
            seasonal_phi=(),
            seasonal_theta=(),
            seasonal_d=0,
            period=1,
            constant=0,
            phi=-(form.ar if plain else polynomials.from_inverse_roots(elsewhere))[1:],
            theta=form.ma[1:],
            d=form.unit_roots,
            sigma=form.sigma,
            start=None if self.start is None else 0,
        )

    def differenced(self) -> Process:
        if self.d:
            return self.as_arima().replace(d=self.d - 1, start=None if self.start is None else 0)
        form = self.form
        ma, ma_roots = np.convolve(form.ma, [1, -1]), np.append(form.ma_roots, 1)
        steps = self._with_form(Form(form.ar, ma, form.ar_roots, ma_roots, self.sigma).reduced())
        if self.has_zero_mean or (self._summations and not self.constant):
            return steps
        if self._has_past and not self.traits.seasons:
            trend = Trend.of(self.polynomial_trend()).differenced()
            return steps if trend == Trend() else trend + steps
        return MeanSteps(of=self) + steps

    def invertible_twin(self) -> "ARIMA":
        """The process with the same autocovariances and no MA root inside the unit circle."""
        changes: dict[str, object] = {}
        sigma = self.sigma
        for name in ("theta", "seasonal_theta"):
            roots = inverse_roots(lag_polynomial(getattr(self, name), +1))
            flipped = polynomials.outside_circle(roots)
            if flipped.any():
                sigma *= abs(roots[flipped]).prod()
                roots[flipped] = 1 / roots[flipped].conj()
                changes[name] = np.poly(roots).real[1:]
        return self.as_arima().replace(sigma=sigma, **changes)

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
        variance = equations.coefficient(self.sigma)
        if self.sigma != 1:
            variance = f"({variance})^{{2}}" if "^" in variance else f"{variance}^{{2}}"
        lines = [f"{left}_{{t}} = {equations.sum_of([(self.constant, ''), *terms])}"]
        if self.start is not None:
            lines.append(f"{y}_{{0}} = {equations.coefficient(self.start)}")
        return [*lines, rf"{e}_{{t}} \sim {self.shocks.latex(variance)}"]
