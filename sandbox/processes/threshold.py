"""An autoregression whose coefficient depends on where the series last was."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sandbox.charts import Chart
from sandbox.core.arrays import Floats
from sandbox.core.parameters import BOUNDED, Checked, Integer, Number, Optional
from sandbox.core.text import number
from sandbox.processes import equations, regime_charts
from sandbox.processes.described import Described
from sandbox.processes.draws import Draws
from sandbox.processes.family import AR
from sandbox.processes.loops.regimes import threshold_paths
from sandbox.processes.polynomials import ON_CIRCLE
from sandbox.processes.process import Process
from sandbox.processes.roots import Root
from sandbox.processes.shocks import LONGEST_RUN_IN, Shocks, forgetting_time
from sandbox.processes.traits import Traits
from sandbox.processes.wording import with_details

_REGIME = Number("coefficient", 0.0, low=-1e6, high=1e6, slider=(-3, 1.2, 0.01))
SHORTEST_RUN_IN = 100  # quick regimes may still change places seldom


@dataclass(frozen=True, kw_only=True, repr=False)
class ThresholdAR(Described):
    """Two regimes: yₜ = c + φ yₜ₋₁ + εₜ, where φ is `below` if yₜ₋₁ < `threshold`, or else `above`.

    It is stationary if both coefficients and their product are below 1, so one of them may be far
    below −1. It then starts after a run-in, and otherwise from y₀ = 0. It has no exact moments:
    see `simulated_acf`.

    Parameters
    ----------
    below, above : float
        The coefficient in each regime.
    threshold : float
    constant : float
        c, in both regimes.
    sigma : float
        The standard deviation of the shocks ε.
    shocks : Shocks
        Their law.
    start : float, optional
        y₀, in place of a run-in.

    References
    ----------
    Tong and Lim (1980), Journal of the Royal Statistical Society B 42, 245-292.
    Chan, Petruccelli, Tong and Woolford (1985), Journal of Applied Probability 22, 267-279.

    Examples
    --------
    >>> sb.ThresholdAR(below=-3, above=0.5).is_stationary
    True
    >>> sb.ThresholdAR(below=0.9, above=0.3).simulated_acf(1).round(1).tolist()
    [1.0, 0.8]
    """

    below: Number = _REGIME.but(symbol="φ below", default=0.9)
    above: Number = _REGIME.but(symbol="φ above", default=0.3)
    threshold: Number = Number("threshold", 0.0, symbol="r", **BOUNDED, slider=(-5, 5, 0.1))
    constant: Number = AR.constant
    sigma: Number = AR.sigma
    shocks: Checked[Shocks] = AR.shocks
    start: Optional[float] = AR.start

    @cached_property
    def _lower(self) -> AR:
        """The lower regime by itself, which is the whole process if both are alike."""
        shared = {name: getattr(self, name) for name in ("constant", "sigma", "shocks", "start")}
        return AR(phi=self.below, **shared)

    @property
    def _is_linear(self) -> bool:
        return self.below == self.above

    @property
    def persistence(self) -> float:
        """The factor by which a far-off value shrinks in a period, at the slowest.

        It stays in a regime with a positive coefficient, and alternates between two negative ones.
        """
        largest = max(self.below, self.above)
        rate = largest if largest >= 0 else math.sqrt(self.below * self.above)
        return 1.0 if abs(rate - 1) < ON_CIRCLE else rate

    @property
    def _settles(self) -> bool:
        if self.persistence != 1 or self._is_linear:
            return self.persistence < 1
        # On the boundary, the constant decides whether far-off values drift back.
        if max(self.below, self.above) < 0:
            return self.constant * (1 + self.above) > 0
        return self.constant * (self.below - self.above) > 0

    @cached_property
    def _run_in(self) -> int:
        if self.start is not None or not self._settles:
            return 0
        if self.persistence == 1:
            return LONGEST_RUN_IN
        return max(forgetting_time(self.persistence, 1e-4), SHORTEST_RUN_IN)

    def paths(self, draws: Draws, n: int) -> Floats:
        shocks = self._lower.drawn_shocks(draws, 0, self._run_in, n)
        paths = np.empty((draws.count, n))
        regimes = self.below, self.above, self.threshold
        threshold_paths(paths, shocks, *regimes, self.constant, self.sigma, self.start or 0.0)
        return paths

    @cached_property
    def traits(self) -> Traits:
        if self._is_linear:
            return self._lower.traits
        return replace(
            AR(shocks=self.shocks).traits,
            explosive=self.persistence > 1,
            regime_unit_root=self.persistence == 1 and not self._settles,
            fixed_start=self.start is not None,
            trend_degree=0,  # unequal regimes pull the mean off zero
            ma_errors=True,
            uncorrelated=False,
            gaussian=False,
        )

    @property
    def start_convention(self) -> str:
        if self._run_in:
            return f"a run-in of {self._run_in:,} steps"
        return f"y₀ = {number(self.start or 0, 6)}"

    def differenced(self) -> Process:
        return self._lower.differenced() if self._is_linear else ThresholdSteps(of=self)

    def random_part(self) -> Process:
        """The process itself, unless it is linear: its mean is not known, to be taken out."""
        return self._lower.random_part() if self._is_linear else self

    @property
    def roots(self) -> list[Root]:
        """Each regime's own. They do not decide stationarity: see `region_chart`."""
        regimes = {"below": self.below, "above": self.above}
        return [Root(side, complex(phi)) for side, phi in regimes.items() if phi]

    def region_chart(self, draggable: bool = False) -> Chart:
        """The two coefficients, against those that are stationary whatever the constant."""
        return regime_charts.region_chart(self, draggable)

    def skeleton_chart(self) -> Chart:
        """The expected value against the last one."""
        return regime_charts.skeleton_chart(self)

    def charts(self, n: int = 250, *, paths: int = 20, seed: int = 1) -> list[Chart]:
        simulated = super().charts(n, paths=paths, seed=seed)
        return [*simulated, self.skeleton_chart(), self.region_chart()]

    @property
    def own_verdict(self) -> str:
        if self._is_linear:
            return f"The regimes are alike, so this is an AR(1). {self._lower.verdict.stationarity}"
        product, side = self.below * self.above, "below" if self.below > self.above else "above"
        alternates, largest = max(self.below, self.above) < 0, max(self.below, self.above)
        if self.persistence < 1:
            bounds = (
                f"Both coefficients are below 1, and so is their product, {number(product, 4)}."
            )
            if min(self.below, self.above) <= -1:
                return f"{bounds} One regime is unstable, but throws the series into the other."
            return f"{bounds} How fast a shock fades depends on the side of the threshold."
        cause = (
            f"Far-off values alternate between the regimes, whose coefficients' product is "
            f"{number(product, 6)}"
            if alternates
            else f"The coefficient {side} the threshold is {number(largest, 6)}"
        )
        if self.persistence > 1:
            return f"{cause}, so a path that gets far enough out runs away. There is no ACF."
        if self._settles:
            return f"{cause}, but the constant pushes far-off values back."
        return f"{cause}, so nothing pulls far-off values back. It is neither I(0) nor I(1)."

    @property
    def own_name(self) -> str:
        given = {"φ below": self.below, "φ above": self.above, "threshold": self.threshold}
        return with_details("threshold AR", self, {key: [value] for key, value in given.items()})

    def latex_lines(self, y: str = "y", e: str = r"\varepsilon") -> list[str]:
        last, threshold = f"{y}_{{t-1}}", equations.coefficient(self.threshold)
        lower, upper = (
            equations.sum_of([(self.constant, ""), (phi, last), (1, f"{e}_{{t}}")])
            for phi in (self.below, self.above)
        )
        return [
            rf"{y}_{{t}} = {lower}\text{{ if }}{last} < {threshold}",
            rf"\text{{or else }}{upper}",
            *self._lower.latex_lines(y, e)[1:],
        ]


@dataclass(frozen=True, kw_only=True, repr=False)
class ThresholdSteps(Described):
    """The differences of a threshold autoregression with unequal regimes."""

    of: Checked[ThresholdAR] = Checked(
        "of", ThresholdAR(), "a ThresholdAR", lambda of: isinstance(of, ThresholdAR)
    )
    times: Integer = Integer("times", 1, low=1, high=20)

    def code(self, prefix: str = "sb.") -> str:
        return f"{self.of.code(prefix)}{'.differenced()' * self.times}"

    def paths(self, draws: Draws, n: int) -> Floats:
        return np.diff(self.of.paths(draws, n + self.times), self.times)

    @property
    def traits(self) -> Traits:
        levels = self.of.traits
        settles = not (levels.explosive or levels.regime_unit_root)
        return replace(levels, ma_unit_root=settles, trend_degree=-1 if settles else 0)

    def differenced(self) -> Process:
        return self.replace(times=self.times + 1)

    def random_part(self) -> Process:
        return self

    @property
    def own_verdict(self) -> str:
        if self.traits.explosive:
            return "The steps of a path that runs away grow with it."
        if self.traits.regime_unit_root:
            return "A step's law depends on the regime, whose chances keep changing."
        return "Each step is partly undone by later ones, as the series returns to its level."

    def latex_lines(self, y: str = "y", e: str = r"\varepsilon") -> list[str]:
        steps = equations.power(r"\Delta ", self.times) + y.upper()
        return [f"{y}_{{t}} = {steps}_{{t}}", *self.of.latex_lines(y.upper(), e)]
