"""Monte Carlo studies: their design, running them, and what can be read from their results."""

from sandbox.montecarlo.custom import CustomEstimator, CustomProcess, CustomTest
from sandbox.montecarlo.grids import grid
from sandbox.montecarlo.planning import required_n, required_replications
from sandbox.montecarlo.regression import Regression
from sandbox.montecarlo.results import Results
from sandbox.montecarlo.study import Study, stream

__all__ = [
    "CustomEstimator", "CustomProcess", "CustomTest",
    "Regression", "Results", "Study", "grid", "required_n",
    "required_replications", "stream",
]  # fmt: skip
