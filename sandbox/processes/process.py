"""What every process can do: simulate itself and give its exact theory."""

import secrets
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.charts import Chart, Equation, figure
from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError
from sandbox.core.parameters import LENGTH, SEED, Integer
from sandbox.core.text import listing
from sandbox.core.values import Value
from sandbox.processes.draws import Draws, blocks
from sandbox.processes.equations import equation_from
from sandbox.processes.form import Form
from sandbox.processes.polynomials import ONE, Complexes
from sandbox.processes.recursions import pacf_from_acf
from sandbox.processes.roots import Root
from sandbox.processes.traits import Traits

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from sandbox.processes.ensemble import Ensemble
    from sandbox.processes.linear import LinearProcess
    from sandbox.processes.verdict import Verdict

MAX_VALUES = 500_000_000  # 4 GB; a study has no such limit, as it works in blocks
PATHS = Integer("paths", 20, low=1, high=MAX_VALUES, slider=(1, 100, 1))
LAGS = Integer("lags", 20, low=0, high=10_000_000, slider=(5, 60, 1))


class Process(Value):
    """A mean that is known in advance, plus independent linear parts. Time runs t = 1..n."""

    # What each kind of process supplies.

    @property
    def traits(self) -> Traits:
        raise NotImplementedError

    @property
    def linear_parts(self) -> tuple["LinearProcess", ...]:
        return ()

    def raw_mean(self, n: int) -> Floats:
        """The mean at t = 1..n, unchecked: an explosive one may hold infinities."""
        raise NotImplementedError

    @property
    def has_zero_mean(self) -> bool:
        """True only if the mean is plainly zero, which saves simulation a pass."""
        return False

    def polynomial_trend(self) -> Floats:
        """Coefficients of 1, t, t², ... in the mean, in the long run."""
        return np.zeros(1)

    def latex_lines(self) -> list[str]:
        raise NotImplementedError

    def differenced(self) -> "Process":
        """The process yₜ - yₜ₋₁. Unit roots that remain start it afresh from zero."""
        raise NotImplementedError

    def random_part(self) -> "Process":
        """The deviations from the mean."""
        raise NotImplementedError

    # Simulation.

    def paths(self, draws: Draws, n: int) -> Floats:
        """One block's paths, unchecked and possibly shared: never write to them."""
        paths = None
        with np.errstate(all="ignore"):
            for index, part in enumerate(self.linear_parts):
                own = part.deviations(draws, index, n)
                paths = own if paths is None else paths + own
            if paths is None:
                return np.tile(self.raw_mean(n), (draws.count, 1))
            return paths if self.has_zero_mean else paths + self.raw_mean(n)

    def simulate(
        self, n: int, *, paths: int | None = None, seed: int | None = None, first: int = 0
    ) -> Floats:
        """One path of shape (n,), or an array of shape (paths, n).

        With the same seed, more paths or a longer sample extend what was drawn before, and other
        processes see the same shocks. `first` skips that many paths, without drawing them.
        """
        n = LENGTH.check(n)
        count = 1 if paths is None else PATHS.check(paths)
        seed = secrets.randbits(64) if seed is None else SEED.check(seed)
        if count * n > MAX_VALUES:
            raise InputError(
                f"{count:,} paths of length {n:,} would take {count * n * 8e-9:,.0f} GB. Ask for "
                f"at most {MAX_VALUES:,} values, or use a Study, which works in blocks."
            )
        values = np.empty((count, n))
        first = PATHS.but(low=0, high=10**12).check(first, "first")
        for draws in blocks(seed, count, n, first):
            values[draws.first - first :][: draws.count] = self.finite(self.paths(draws, n))
        return values[0] if paths is None else values

    def finite(self, values: Floats, what: str = "values") -> Floats:
        """`values`, whose last axis is time, unless they have overflowed."""
        if np.isfinite(values).all():
            return values
        date = int(np.argmin(np.isfinite(np.atleast_2d(values)).all(axis=0)))
        cause = "is explosive" if self.traits.explosive else "grows too fast"
        raise InputError(
            f"{self!r} {cause}: its {what} outgrow the largest floating-point number after "
            f"{date:,} steps. Ask for fewer."
        )

    def ensemble(
        self, n: int = 250, *, paths: int = 20, seed: int = 1, view: str = "levels"
    ) -> "Ensemble":
        """Paths with their exact mean and variance, as "levels", "differences" or "detrended"."""
        from sandbox.processes.ensemble import Ensemble

        return Ensemble.of(self, n, paths, seed, view)

    # Moments at each date.

    def _by_date(self, moments: Callable[[int], Floats], n: int, what: str) -> Floats:
        with np.errstate(all="ignore"):
            return self.finite(moments(n), what)

    def mean(self, n: int) -> Floats:
        """E yₜ at t = 1..n."""
        return self._by_date(self.raw_mean, LENGTH.check(n), "means")

    def raw_variance(self, n: int, through: Floats = ONE) -> Floats:
        """The variance of through(B) yₜ, unchecked, at dates whose lags are in the sample."""
        return sum((part.own_variance(n, through) for part in self.linear_parts), np.zeros(n))

    def variance(self, n: int) -> Floats:
        """Var yₜ at t = 1..n."""
        return self._by_date(self.raw_variance, LENGTH.check(n), "variances")

    def covariance_with(self, weights: Floats) -> Floats:
        """Cov(yₜ, Σ weights[s] yₛ) at each t, for each row of weights."""
        covariances = (part.own_covariance_with(weights) for part in self.linear_parts)
        return sum(covariances, np.zeros(weights.shape))

    def covariance(self, s: int, t: int, *, n: int | None = None) -> float:
        """Cov(yₛ, yₜ). Shocks whose variance changes over the sample need its length `n`."""
        s, t = sorted([LENGTH.check(s, "s"), LENGTH.check(t, "t")])
        if n is None and self.traits.changing_variance:
            raise InputError("The shocks' variance depends on the sample's length: give n too.")
        n = t if n is None else LENGTH.but(low=t).check(n)
        with np.errstate(all="ignore"):
            covariances = self.covariance_with(np.eye(1, n, s - 1))[0]
        return float(self.finite(covariances[:t], "covariances")[-1])

    # Theory of stationary processes.

    @property
    def is_stationary(self) -> bool:
        """Weakly stationary: a constant mean, and covariances that depend on the lag alone."""
        return not self.traits.obstacles()

    def _stationary_forms(self, what: str) -> list[Form]:
        if not self.is_stationary:
            from sandbox.processes.verdict import what_exists

            raise InputError(
                f"{self!r} has no {what}: it is not stationary, having "
                f"{listing(self.traits.obstacles())}. {what_exists(self)}"
            )
        if not self.traits.random:
            raise InputError(f"{self!r} has no {what}, as nothing in it is random.")
        return [part.form for part in self.linear_parts]

    def autocovariance(self, lags: int = 20) -> Floats:
        """γ at lags 0..lags."""
        lags = LAGS.check(lags)
        return np.sum([form.autocovariance(lags) for form in self._stationary_forms("ACF")], axis=0)

    def acf(self, lags: int = 20) -> Floats:
        """ρ at lags 0..lags."""
        autocovariance = self.autocovariance(lags)
        return autocovariance / autocovariance[0]

    def pacf(self, lags: int = 20) -> Floats:
        """Partial autocorrelations at lags 0..lags."""
        pacf = pacf_from_acf(self.acf(LAGS.but(high=50_000).check(lags))[None, :])[0]
        if not self.traits.ma_errors:
            pacf[len(self.form.ar) :] = 0  # exactly, where the recursion leaves rounding
        return pacf

    def spectrum(self, frequencies: ArrayLike) -> Floats:
        """The spectral density at frequencies in radians; over (-π, π) it integrates to γ₀."""
        forms = self._stationary_forms("spectrum")
        return np.sum([form.spectrum(as_floats(frequencies)) for form in forms], axis=0)

    # Dynamics.

    @cached_property
    def form(self) -> Form:
        """The random part as one ARIMA without common factors."""
        forms = [part.form for part in self.linear_parts]
        return forms[0] if len(forms) == 1 else Form.of_sum(forms)

    def impulse_response(self, lags: int = 20) -> Floats:
        """ψ at lags 0..lags. For several random parts, the response to a one-step surprise."""
        if not self.traits.random:
            raise InputError(f"{self!r} has no impulse response, as it has no shocks.")
        return self._by_date(self.form.impulse_response, LAGS.check(lags), "responses")

    @property
    def is_invertible(self) -> bool:
        return self.form.invertible

    @property
    def roots(self) -> list[Root]:
        """Every root with its modulus and cycle length, those of differencing included."""
        if len(self.linear_parts) == 1:
            return self.linear_parts[0].own_roots
        return Root.listed("AR", self.form.ar_roots) + Root.listed("MA", self.form.ma_roots)

    @property
    def ar_roots(self) -> Complexes:
        """The roots of φ(z), nearest to zero first. Stationary ones lie outside the unit circle."""
        return np.array([root.value for root in self.roots if root.side == "AR"], dtype=complex)

    @property
    def ma_roots(self) -> Complexes:
        """The roots of θ(z), nearest to zero first. Invertible ones lie outside the unit circle."""
        return np.array([root.value for root in self.roots if root.side == "MA"], dtype=complex)

    # Words and pictures.

    @property
    def start_convention(self) -> str:
        """How paths begin, in words."""
        starts = dict.fromkeys(part.own_start_convention for part in self.linear_parts)
        return listing(starts) if starts else "no random part"

    @property
    def verdict(self) -> "Verdict":
        """Stationarity, invertibility and common factors, in words."""
        from sandbox.processes.verdict import verdict_on

        return verdict_on(self)

    @property
    def equation(self) -> Equation:
        return equation_from(self.latex_lines())

    def charts(self, n: int = 250, *, paths: int = 20, seed: int = 1) -> list[Chart]:
        """Paths, and whichever of the ACF, PACF, spectrum, impulse response and roots exist."""
        from sandbox.processes.charts import theory_charts

        return [self.ensemble(n, paths=paths, seed=seed).chart(), *theory_charts(self)]

    def plot(self, n: int = 250, *, paths: int = 20, seed: int = 1) -> "Figure":
        return figure(self.charts(n, paths=paths, seed=seed))

    def __add__(self, other: Any) -> "Process":
        from sandbox.processes.sums import Sum

        if not isinstance(other, Process):
            raise InputError(
                f"Only processes add, not {other!r}. For a constant, add Trend(intercept=...)."
            )
        return Sum(parts=(self, other))

    def __str__(self) -> str:
        return str(self.equation)

    def _repr_latex_(self) -> str:
        return f"${self.equation.latex}$"
