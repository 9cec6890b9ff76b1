"""Guessing an order from the correlogram, as Box and Jenkins did."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sandbox.core.arrays import as_paths
from sandbox.core.errors import InputError
from sandbox.diagnostics import acf, acf_band, pacf

LAGS = 10
LONGEST = 3


class Suggestion(NamedTuple):
    order: tuple[int, int, int]
    reason: str


def _cut_off(values: np.ndarray, band: np.ndarray) -> int:
    """The last lag outside the band."""
    return int(np.flatnonzero(abs(values) > band).max())


def suggest_order(y: ArrayLike) -> Suggestion:
    """A first guess from where the sample ACF and PACF cut off. `select` does better.

    The series is differenced, at most twice, while its ACF hardly decays. Then a PACF that cuts
    off after lag p suggests AR(p), an ACF that cuts off after lag q MA(q), and neither ARMA(1,1).

    Parameters
    ----------
    y : array_like
        One series.

    Returns
    -------
    Suggestion
        The `order` (p, d, q), and the `reason` in words.

    Raises
    ------
    InputError
        For a batch, fewer than 20 values, missing values, or a series without variance.

    References
    ----------
    Box and Jenkins (1970), Time Series Analysis: Forecasting and Control, chapter 6.

    Examples
    --------
    >>> sb.suggest_order(sb.AR(phi=0.6).simulate(500, seed=1))
    Suggestion(order=(1, 0, 0), reason='The PACF cuts off after lag 1: try AR(1).')
    """
    paths, single = as_paths(y)
    if not single or paths.shape[1] < 20:
        raise InputError("suggest_order takes one series of 20 values or more.")
    y, d = paths[0], 0
    # A walk's first autocorrelation is about 1 - 5/n, and seldom below 1 - 15/n.
    while d < 2 and acf(y, 1)[1] > max(1 - 15 / len(y), 0.6):
        y, d = np.diff(y), d + 1
    lead = f"The ACF hardly decays, so difference {('once', 'twice')[d - 1]}. " * bool(d)
    lags, alpha = min(LAGS, len(y) // 4), 0.05 / LAGS  # so that one stray bar does not decide
    q = _cut_off(acf(y, lags), acf_band(y, lags, kind="bartlett", alpha=alpha))
    p = _cut_off(pacf(y, lags), acf_band(y, lags, alpha=alpha))
    if not (p or q):
        return Suggestion((0, d, 0), f"{lead}No bar stands clear of the band: white noise.")
    if min(p or q, q or p) > LONGEST:
        return Suggestion((1, d, 1), f"{lead}Neither the ACF nor the PACF cuts off: try ARMA(1,1).")
    if p and (p <= q or not q):
        return Suggestion((p, d, 0), f"{lead}The PACF cuts off after lag {p}: try AR({p}).")
    return Suggestion((0, d, q), f"{lead}The ACF cuts off after lag {q}: try MA({q}).")
