"""Jarque and Bera's test of normality."""

from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.diagnostics import truth
from sandbox.diagnostics.loops.sums import shape_moments
from sandbox.diagnostics.nulls import ChiSquare, Null
from sandbox.diagnostics.test import Computed, Test
from sandbox.diagnostics.truth import Truth
from sandbox.processes import Process

MOMENTS = ("mean", "variance", "skewness", "kurtosis")


@dataclass(frozen=True, kw_only=True, repr=False)
class JarqueBera(Test):
    """A test of normality: n (skewness² / 6 + (kurtosis - 3)² / 24).

    The result has `mean`, `variance`, `skewness` and `kurtosis`, all with divisor n.

    Parameters
    ----------
    null, null_replications
        The null distribution, as for `Test`.

    Raises
    ------
    InputError
        When called on a series that is too short, has a gap, or leaves the statistic undefined.

    References
    ----------
    Jarque and Bera (1987), International Statistical Review 55, 163-172.

    Examples
    --------
    >>> result = sb.JarqueBera()(sb.WhiteNoise(shocks=sb.Uniform()).simulate(5000, seed=1))
    >>> result.rejects(), round(result.kurtosis, 1)
    (True, 1.8)
    """

    name = "Jarque-Bera"
    null_hypothesis = "normal"
    alternative_hypothesis = "skewness or kurtosis unlike the normal's"
    columns = 7

    def conclusion(self, rejected: bool) -> str:
        if rejected:
            return "Normality is rejected; the test assumes independent values"
        return "Normality is not rejected; only skewness and kurtosis were looked at"

    def compute(self, paths: Floats) -> Computed:
        moments, failures = shape_moments(paths)
        statistics = paths.shape[1] / 6 * (moments[2] ** 2 + (moments[3] - 3) ** 2 / 4)
        details = dict(zip(MOMENTS, moments, strict=True))
        return Computed(statistics, np.zeros(len(paths), np.int64), failures, details)

    def known_null(self, n: int) -> Null:
        return ChiSquare(2)

    def truth(self, process: Process, n: int) -> Truth:
        traits = process.traits
        if outside := truth.outside_the_model(traits, 1, 0):
            return Truth("neither", outside)
        if traits.changing_variance:
            return Truth("neither", "the variance changes, so the sample mixes laws")
        note = "" if traits.uncorrelated else "autocorrelated values"
        return Truth("size" if traits.gaussian else "power", note)
