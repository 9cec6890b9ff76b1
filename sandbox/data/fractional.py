"""(1 - B)ᵈ for any real d."""

from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, as_paths
from sandbox.core.dates import oldest_first
from sandbox.core.errors import InputError
from sandbox.core.parameters import BOUNDED, Number
from sandbox.core.text import brief

ORDER = Number("d", 0.0, low=-5, high=5)
_LEVEL = Number("level", 0.0, **BOUNDED)


def difference_weights(d: float, count: int) -> Floats:
    """The first coefficients of (1 - B)ᵈ."""
    lags = np.arange(1, count)
    return np.append(1.0, np.cumprod((lags - 1 - d) / lags))


def convolved(values: Floats, weights: Floats) -> Floats:
    """Σ weights[j] values[t - j] along the last axis, with zeros before the sample."""
    from scipy import fft

    n = values.shape[-1]
    size = fft.next_fast_len(n + min(len(weights), n) - 1, real=True)
    transformed = fft.rfft(values, size)
    transformed *= fft.rfft(weights[:n], size)
    return fft.irfft(transformed, size, overwrite_x=True)[..., :n]


def fractional_difference(y: Any, d: float, *, level: float | str = 0.0) -> Any:
    """Apply (1 − B)ᵈ = 1 − d B − d (1 − d) B² / 2 − ... to a series that starts from rest.

    Each value uses all the values before it, so none is lost. An I(δ) series becomes I(δ − d),
    which is stationary only if δ − d is below 0.5: a random walk needs d above 0.5, whatever a
    unit-root test says of the result.

    Parameters
    ----------
    y : array_like
        A series of shape (n,), or a batch of shape (paths, n).
    d : float
        From −5 to 5. A negative one sums, and undoes the difference of that order.
    level : float, "first" or "mean"
        Where the series rested before the sample, which is subtracted first. The default of 0
        subtracts nothing, and a level L then leaks in as the trend L t⁻ᵈ / Γ(1 − d). "first" suits
        a series that wanders; "mean" suits a stationary one, but uses later values.

    Returns
    -------
    ndarray or Series
        Of the same shape. A pandas Series keeps its dates, and comes oldest first.

    Raises
    ------
    InputError
        If an option is not valid, or a single series has missing values.

    Examples
    --------
    >>> sb.fractional_difference([1, 2, 3, 4, 5], 0.5).round(4).tolist()
    [1.0, 1.5, 1.875, 2.1875, 2.4609]
    >>> sb.fractional_difference([101, 102, 103], 0.5, level="first").round(4).tolist()
    [0.0, 1.0, 1.5]
    """
    d, (paths, single) = ORDER.check(d), as_paths(y)
    with np.errstate(all="ignore"):  # in a batch, a path that is not finite fails alone
        values, whole = paths - _resting(paths, level), round(d)
        for _ in range(whole):
            values = np.diff(values, prepend=0.0)
        if d != whole:
            first = values[:, 0]
            values = convolved(values, difference_weights(d - whole, values.shape[1]))
            values[:, 0] = first  # free of the transform's rounding
        for _ in range(-whole):
            values = values.cumsum(axis=1)
    if not hasattr(y, "iloc"):
        return values[0] if single else values
    labelled = oldest_first(y).astype(float)
    labelled.iloc[:] = values.reshape(labelled.shape)
    return labelled


def _resting(paths: Floats, level: float | str) -> Floats | float:
    if not isinstance(level, str):
        return _LEVEL.check(level)
    if level not in ("first", "mean"):
        raise InputError(f"level must be a number, 'first' or 'mean', not {brief(level)}.")
    return paths[:, :1] if level == "first" else paths.mean(axis=1, keepdims=True)
