"""Monte Carlo studies: their design, running them, and what can be read from their results."""

from sandbox.charts.mathematics import Math
from sandbox.montecarlo.custom import CustomEstimator, CustomProcess
from sandbox.montecarlo.custom_test import CustomTest
from sandbox.montecarlo.envelope import power_envelope
from sandbox.montecarlo.grids import grid
from sandbox.montecarlo.planning import required_n, required_replications
from sandbox.montecarlo.regression import Regression
from sandbox.montecarlo.results import Results
from sandbox.montecarlo.study import Study, stream

__all__ = [
    "CustomEstimator", "CustomProcess", "CustomTest", "Math",
    "Regression", "Results", "Study", "grid", "power_envelope", "required_n",
    "required_replications", "stream",
]  # fmt: skip
