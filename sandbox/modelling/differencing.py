"""How often to difference, settled by tests before any likelihoods are compared."""

import math
from functools import lru_cache
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.text import fixed, p_equals, percent
from sandbox.diagnostics import ADF, KPSS, acf
from sandbox.diagnostics.lags import usual_maximum
from sandbox.diagnostics.lines import LineFit
from sandbox.diagnostics.loops.sums import long_run_variance
from sandbox.diagnostics.test import NULL_SEED
from sandbox.processes import ARIMA

OCSB_LAGS = 2
STRONG_SEASONS = 0.64  # Wang, Smith and Hyndman's threshold


def ocsb(paths: Floats, period: int) -> Floats:
    """Osborn, Chui, Smith and Birchenhall's t-ratio; far below zero, no seasonal unit root.

    It is that of β₂ in Δ Δₛ yₜ = c + β₁ Δₛ yₜ₋₁ + β₂ Δ yₜ₋ₛ + lags of Δ Δₛ y.
    """
    seasonal, plain = paths[:, period:] - paths[:, :-period], np.diff(paths)
    both = np.diff(seasonal)
    rows = both.shape[1] - OCSB_LAGS
    lagged = [both[:, OCSB_LAGS - k : OCSB_LAGS - k + rows] for k in range(1, OCSB_LAGS + 1)]
    columns = [seasonal[:, -rows - 1 : -1], plain[:, -rows - period : -period], both[:, -rows:]]
    r: Any = np.linalg.qr(np.stack([np.ones_like(columns[0]), *lagged, *columns], axis=2), mode="r")
    with np.errstate(all="ignore"):
        ratio = np.sign(r[:, -2, -2]) * r[:, -2, -1] / abs(r[:, -1, -1])
    return ratio * np.sqrt(rows - OCSB_LAGS - 3)


@lru_cache
def ocsb_critical_value(period: int, cycles: int) -> float:
    """The 5% point under the null, simulated; it has settled by ten cycles."""
    null = ARIMA(d=1, seasonal_d=1, period=period)
    n = max(period * cycles, period + 20)
    paths = null.simulate(n, paths=min(2000, 400_000 // n + 200), seed=NULL_SEED)
    return float(np.quantile(ocsb(paths, period), 0.05))


def seasonal_strength(y: Floats, period: int) -> float:
    """The share of variance around a one-cycle moving average that seasonal means explain."""
    weights = np.convolve(np.ones(period), [1] if period % 2 else [0.5, 0.5]) / period
    edge = len(weights) // 2
    left = y[edge:-edge] - np.convolve(y, weights, "valid")
    season = np.arange(len(left)) % period
    noise = left - (np.bincount(season, left) / np.bincount(season))[season]
    total = left.var(ddof=1)
    return max(1 - float(noise @ noise) / (len(left) - period) / total, 0) if total else 0.0


def choose_seasonal_d(y: Floats, period: int) -> tuple[int, str]:
    if len(y) < max(3 * period, period + 20):
        return 0, "D = 0, as the series is too short to test for a seasonal unit root."
    y = (y - y[0]) / (abs(y - y[0]).max() or 1)
    statistic = float(ocsb(y[None, :], period)[0])
    critical = ocsb_critical_value(period, min(len(y) // period, 10))
    found = f"(t = {fixed(statistic, 2)} against {fixed(critical, 2)})"
    if statistic > critical:
        return 1, f"D = 1, as OCSB does not reject a seasonal unit root {found}."
    if (strength := seasonal_strength(y, period)) > STRONG_SEASONS:
        return 1, (
            f"D = 1: OCSB rejects a seasonal unit root {found}, but a steady pattern explains "
            f"{percent(strength, 0)} of the variance around the trend."
        )
    return 0, f"D = 0, as OCSB rejects a seasonal unit root {found}."


def choose_d(y: Floats, after_seasonal: bool = False) -> tuple[int, bool, str]:
    """The number of differences, whether a linear trend is left, and why.

    Where the tests cannot tell, one difference is the safer mistake for forecasts, and two are not.
    """
    stages = ["seasonal differences"] if after_seasonal else ["levels", "differences"]
    found, d, trend = [], 0, "c"
    for stage in stages:
        try:
            trend, adf, kpss = _evidence(y, may_trend=stage == "levels")
        except InputError:
            found.append(f"the {stage} are too few or too regular to test")
            break
        words = "ADF is undefined" if math.isnan(adf) else f"ADF {p_equals(adf)}"
        around = " around a trend" * (trend == "ct")
        found.append(f"in {stage}{around}, {words} and KPSS {p_equals(kpss)}")
        if _is_enough(y, stage, trend, adf, kpss):
            break
        y, d, trend = np.diff(y), d + 1, "c"
    return d, trend == "ct", f"d = {d}: {'; '.join(found)}."


def _evidence(y: Floats, may_trend: bool) -> tuple[str, float, float]:
    """The trend allowed for, and the p-values of ADF and KPSS. A smooth curve has only KPSS's."""
    try:
        trend = "ct" if may_trend and _has_trend(y) else "c"
        adf: float = ADF(trend=trend, lags="bic", null="finite")(y).pvalue
    except InputError:
        trend, adf = "c", math.nan
    return trend, adf, KPSS(trend=trend, null="asymptotic")(y).pvalue


def _is_enough(y: Floats, stage: str, trend: str, adf: float, kpss: float) -> bool:
    """Whether these p-values let the series stay without another difference."""
    if stage == "differences" or math.isnan(adf):
        return adf <= 0.05 or kpss > 0.05
    if trend == "ct":
        return adf <= 0.01 and kpss > 0.05
    likely = stage == "seasonal differences" or adf <= 0.1 or acf(y, 1)[1] < 0.7
    return (likely and kpss > 0.05) or (adf <= 0.001 and kpss > 0.01)


def _has_trend(y: Floats) -> bool:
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
