"""Processes, their shocks, their exact theory, and simulation."""

from sandbox.processes.deterministic import LevelShift, Seasons, Trend, TrendBreak
from sandbox.processes.draws import Draws, blocks
from sandbox.processes.ensemble import Ensemble
from sandbox.processes.family import AR, ARIMA, ARMA, MA, RandomWalk, WhiteNoise
from sandbox.processes.linear import LinearProcess
from sandbox.processes.process import Process
from sandbox.processes.shocks import (
    ARCH,
    GARCH,
    ChangingVariance,
    Gaussian,
    Shocks,
    Skewed,
    StudentT,
    Uniform,
)
from sandbox.processes.sums import Sum
from sandbox.processes.traits import Traits

__all__ = [
    "AR", "ARCH", "ARIMA", "ARMA", "GARCH", "MA", "ChangingVariance", "Draws", "Ensemble",
    "Gaussian", "LevelShift", "LinearProcess", "Process", "RandomWalk", "Seasons", "Shocks",
    "Skewed", "StudentT", "Sum", "Traits", "Trend", "TrendBreak", "Uniform", "WhiteNoise", "blocks",
]  # fmt: skip
