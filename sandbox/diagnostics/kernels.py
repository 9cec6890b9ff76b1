"""Long-run variances as weighted sums of autocovariances."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.parameters import Choice
from sandbox.diagnostics.loops import unit_roots

KERNEL = Choice(
    "kernel", "bartlett", {"bartlett": "Bartlett", "parzen": "Parzen", "qs": "quadratic spectral"}
)
STRETCH = 50_000  # lags whose weights are worked out at once
# Newey and West's rule for a bandwidth: the pilot's rate, the kernel's order, and its constant.
_AUTOMATIC = {
    "bartlett": (2 / 9, 1, 1.1447),
    "parzen": (4 / 25, 2, 2.6614),
    "qs": (2 / 25, 2, 1.3221),
}


def _parzen(z: Floats) -> Floats:
    return np.where(z < 0.5, 1 - 6 * z**2 + 6 * z**3, 2 * np.maximum(1 - z, 0) ** 3)


def _quadratic_spectral(z: Floats) -> Floats:
    x = np.maximum(1.2 * np.pi * z, 1e-3)  # below that, the difference is rounding
    return np.where(
        x > 1e-3, 3 * (np.sin(x) / x - np.cos(x)) / x**2, 1 - (1.2 * np.pi * z) ** 2 / 10
    )


_WEIGHTS: dict[str, Callable[[Floats], Floats]] = {"parzen": _parzen, "qs": _quadratic_spectral}


def room_for(paths: Floats, kernel: str, n: int) -> Floats:
    """For a loop to leave n residuals of each path in, unless it has the kernel itself."""
    return np.zeros((len(paths) * (kernel in _WEIGHTS), n))


def weighted(residuals: Floats, lags: Ints, kernel: str) -> Floats:
    """Σ w(j / (lags + 1)) γⱼ over all j. Through the periodogram, the cost is that of one lag."""
    from scipy import fft

    n = residuals.shape[1]
    size = fft.next_fast_len(n, real=True)
    used, which = np.unique(lags, return_inverse=True)
    windows = np.zeros((len(used), size + 1))
    for first in range(0, n, STRETCH):
        stop = min(first + STRETCH, n)
        windows[:, first:stop] = _WEIGHTS[kernel](np.arange(first, stop) / (used[:, None] + 1))
    windows = fft.dct(windows, 1, overwrite_x=True)[which]
    windows[:, 1:-1] *= 2

    # Cosines and sines apart, which takes half the memory of a complex transform.
    def part(transform: Callable[..., Floats], window: Floats) -> Floats:
        found = transform(residuals, 2, size)
        return np.einsum("ij,ij,ij->i", found, found, window)

    return (part(fft.dct, windows[:, :-1]) + part(fft.dst, windows[:, 1:])) / (8 * size * n)


class Deviations(NamedTuple):
    """Of each path from its mean or trend, in units of its mean absolute value."""

    squared_sums: Floats
    long_run: Floats
    lags: Ints
    failures: Ints

    @classmethod
    def of(cls, paths: Floats, terms: int, kernel: str, lags: int, automatic: bool) -> "Deviations":
        """An automatic bandwidth is at most `lags`."""
        n, (rate, order, constant) = paths.shape[1], _AUTOMATIC[kernel]
        kept, pilot = room_for(paths, kernel, n), int(n**rate) * automatic
        found = cls(*unit_roots.partial_sums(paths, terms, lags, pilot, order, constant, kept))
        if not len(kept):
            return found
        long_run = weighted(kept, found.lags, kernel)
        return found._replace(long_run=np.where(found.failures, np.nan, long_run))
