"""What unit-root tests are made of, for a test of your own: on one series, or on a batch."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import CountPerPath, Floats, Ints, PerPath, as_paths
from sandbox.core.errors import InputError
from sandbox.core.parameters import Choice, Number
from sandbox.diagnostics.kernels import KERNEL, Deviations
from sandbox.diagnostics.kpss import KPSS
from sandbox.diagnostics.lags import Lags
from sandbox.diagnostics.loops import detrending, unit_roots
from sandbox.diagnostics.loops.lag_search import FIXED
from sandbox.diagnostics.loops.sums import NOT_FINITE, REASONS
from sandbox.diagnostics.unit_roots import ADF, SEARCHES, TERMS, TREND

_METHOD = Choice("method", "ols", ["ols", "gls"])
_RULE = Choice("rule", "aic", list(SEARCHES))
_ESTIMATE = Choice("kernel", "bartlett", [*KERNEL.options, "ar"])


def _given_back(values: np.ndarray, failures: Ints, single: bool, what: str) -> Any:
    if not single:
        return values
    if failures[0]:
        raise InputError(f"{what} is undefined for this series: {REASONS[failures[0]]}.")
    return values[0] if values.ndim > 1 else values.item()


def _units(paths: Floats) -> Floats:
    """What the loops divide each path by."""
    return abs(paths).mean(axis=1)


def detrend(y: ArrayLike, trend: str = "c", method: str = "ols", c: float | None = None) -> Floats:
    """A series less its mean or linear trend.

    Parameters
    ----------
    y : array_like
        A series, or a batch of shape (paths, n), where a path with a gap gives NaN.
    trend : {"c", "ct", "n"}
        A constant, a constant and a trend, or neither.
    method : {"ols", "gls"}
        GLS fits the trend to y₁ and the quasi-differences yₜ - (1 - c/n) yₜ₋₁.
    c : float, optional
        For GLS. It is 7 by default, or 13.5 with a trend.

    Returns
    -------
    ndarray
        Of the same shape.

    Examples
    --------
    >>> sb.detrend([1, 3, 2, 6]).round(6).tolist()
    [-2.0, 0.0, -1.0, 3.0]
    >>> sb.detrend(sb.RandomWalk().simulate(100, paths=5, seed=1), "ct", "gls").shape
    (5, 100)
    """
    paths, single = as_paths(y)
    terms, gls = TERMS[TREND.check(trend, "trend")], _METHOD.check(method, "method") == "gls"
    if c is not None and not gls:
        raise InputError("c is the local root of GLS detrending. Give method='gls' with it.")
    if paths.shape[1] <= terms:
        raise InputError(f"trend={trend!r} needs at least {terms + 1} values.")
    c = detrending.usual_c(terms) if c is None else Number("c", 7, low=0, high=1e9).check(c)
    found, failures = detrending.detrended(paths, terms, gls and terms > 0, float(c))
    # A path of zeros has no units, and is its own deviation.
    found = np.where(np.isnan(found), 0, found) * _units(paths)[:, None]
    found[failures == NOT_FINITE] = np.nan
    return _given_back(found, failures * (failures == NOT_FINITE), single, "The trend")


def choose_lags(
    y: ArrayLike, rule: str = "aic", trend: str = "c", max_lags: int | None = None
) -> CountPerPath:
    """How many lagged differences a Dickey-Fuller regression of this series should have.

    Parameters
    ----------
    y : array_like
        A series in levels, or a batch, where a path whose regression is undefined gets 0.
    rule : {"aic", "bic", "maic", "gts"}
        "gts" goes from general to specific, until the last lag is significant at 10%.
    trend : {"c", "ct", "n"}
        The regression's deterministic terms. Give "n" for a series that is already detrended.
    max_lags : int, optional
        By default ⌈12 (n/100)^¼⌉, but at most n/8.

    Returns
    -------
    int or ndarray

    Examples
    --------
    >>> sb.choose_lags(sb.ARIMA(d=1, phi=[0.3, 0.4]).simulate(500, seed=1), "bic")
    2
    """
    paths, single = as_paths(y)
    test = ADF(trend=trend, lags=_RULE.check(rule, "rule"), max_lags=max_lags)
    test.check_length(paths.shape[1])
    found = test.compute(paths)
    return _given_back(found.lags * (found.failures == 0), found.failures, single, "The choice")


def long_run_variance(
    y: ArrayLike, kernel: str = "bartlett", lags: Lags | None = None, trend: str = "c"
) -> PerPath:
    """The sum of all autocovariances: of y with a kernel, and of y's steps with "ar".

    Parameters
    ----------
    y : array_like
        A series, or a batch, where a path for which it is undefined gives NaN.
    kernel : {"bartlett", "parzen", "qs", "ar"}
        A kernel weights y's autocovariance at j by w(j / (lags + 1)). "ar" takes y in levels, as
        unit-root tests do, and gives σ² / (1 - Σδ)² from its Dickey-Fuller regression.
    lags : int, str or callable, optional
        With a kernel, as for `KPSS`: by default Newey and West's automatic choice. With "ar", as
        for `ADF`: by default AIC's.
    trend : {"c", "ct", "n"}
        What is fitted to y. Give "n" for residuals, or a series that is already detrended.

    Returns
    -------
    float or ndarray

    Examples
    --------
    >>> y = sb.ARIMA(d=1, theta=1).simulate(100_000, seed=1)
    >>> round(sb.long_run_variance(np.diff(y), "qs")), round(sb.long_run_variance(y, "ar"))
    (4, 4)
    """
    paths, single = as_paths(y)
    n, terms = paths.shape[1], TERMS[TREND.check(trend, "trend")]
    if _ESTIMATE.check(kernel, "kernel") == "ar":
        test = ADF(trend=trend, lags="aic" if lags is None else lags)
        test.check_length(n)
        most, rule, form = (
            test.most_lags(n),
            SEARCHES.get(str(test.lags), FIXED),
            detrending.LONG_RUN_VARIANCE,
        )
        found, _, failures = unit_roots.dickey_fuller(paths, terms, most, rule, form, False, False)
    else:
        given = KPSS.lags.fixed(KPSS.lags.check("auto" if lags is None else lags), n)
        if n < (needed := max((given or 0) + 1, 3)):
            raise InputError(f"This long-run variance needs at least {needed:,} values, not {n:,}.")
        most = n - 1 if given is None else given
        _, found, _, failures = Deviations.of(paths, terms, kernel, most, given is None)
    return _given_back(found * _units(paths) ** 2, failures, single, "The long-run variance")
