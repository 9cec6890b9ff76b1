"""A straight line through two series, with the textbook errors that assume independent noise."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr

from sandbox.core.arrays import Floats, as_floats
from sandbox.core.errors import InputError


@dataclass(frozen=True, eq=False)
class LineFit:
    """y = intercept + slope x + residuals, by least squares along the last axis."""

    intercept: Floats
    slope: Floats
    se: Floats
    correlation: Floats
    residuals: Floats

    @classmethod
    def of(cls, y: Floats, x: Floats) -> "LineFit":
        x_mean, y_mean = x.mean(axis=-1, keepdims=True), y.mean(axis=-1, keepdims=True)
        x, y = x - x_mean, y - y_mean
        xx, xy, yy = (np.einsum("...t,...t", a, b) for a, b in ((x, x), (x, y), (y, y)))
        slope = xy / xx
        residuals = y - slope[..., None] * x
        se = np.sqrt(np.einsum("...t,...t", residuals, residuals) / ((y.shape[-1] - 2) * xx))
        intercept = y_mean[..., 0] - slope * x_mean[..., 0]
        return cls(intercept, slope, se, xy / np.sqrt(xx * yy), residuals)

    @property
    def t(self) -> Floats:
        return self.slope / self.se

    @property
    def pvalue(self) -> Floats:
        return 2 * stdtr(self.residuals.shape[-1] - 2, -abs(self.t))

    @property
    def r_squared(self) -> Floats:
        return self.correlation**2


def fit_line(y: ArrayLike, x: ArrayLike) -> LineFit:
    """Fit y = intercept + slope x by least squares, with errors that assume independent noise.

    Parameters
    ----------
    y : array_like
        A series, or a batch of shape (paths, n).
    x : array_like
        A series as long, or a batch of the same shape.

    Returns
    -------
    LineFit
        With `intercept`, `slope`, `correlation`, `r_squared` and `residuals`, and the slope's `se`,
        `t` and `pvalue`. For a batch, each has an entry a path.

    Raises
    ------
    InputError
        If the shapes differ, or there are fewer than three values.

    Examples
    --------
    >>> line = sb.fit_line([1, 3, 2, 5], [1, 2, 3, 4])
    >>> round(float(line.slope), 2), round(float(line.r_squared), 2)
    (1.1, 0.69)
    """
    y, x = as_floats(y), as_floats(x)
    if y.ndim not in (1, 2) or x.shape not in (y.shape, y.shape[-1:]) or y.shape[-1] < 3:
        raise InputError(
            "y must be a series or a batch of at least 3 values, and x a series as long or a "
            f"batch of the same shape, not of shapes {y.shape} and {x.shape}."
        )
    return LineFit.of(y, x)
