"""Whether a series has a linear trend, for the choice of differences."""

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.diagnostics import ADF
from sandbox.diagnostics.lags import usual_maximum
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.loops.sums import long_run_variance


def has_trend(y: Floats) -> bool:
    """Whether the steps have a mean, or the series keeps to a line that slopes.

    A walk's slope looks significant by chance, so the slope counts only without a unit root,
    or where the line is most of what there is to see.
    """
    around_a_line = ADF(trend="ct", null="finite")(y).rejects(0.025)  # halved, as a second chance
    y = y / abs(y).max()
    steps = np.diff(y)
    if abs(steps.mean()) > 2.5 * _long_run_sd(steps - steps.mean()) / np.sqrt(len(steps)):
        return True
    line = LineFit.of(y, np.arange(len(y), dtype=float))
    inflation = _long_run_sd(line.residuals) / line.residuals.std()
    return bool(line.r_squared > 0.85 or (around_a_line and abs(line.t) > 3 * inflation))


def _long_run_sd(deviations: Floats) -> float:
    n = len(deviations)
    return np.sqrt(long_run_variance(np.cumsum(deviations), n, min(usual_maximum(n), n // 4)))
