"""The one ARIMA with the autocovariances of a sum of independent ones.

Multiplying the parts' polynomials out loses every digit when their roots lie close together, so
all is done with roots. On the unit circle, a root r puts the factor (1 - r)² + 2ru into a
spectrum, where u = 1 - cos ω. The sum's MA roots come from the zeros in u of its numerator.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
from numpy.polynomial import chebyshev

from sandbox.core.arrays import Floats
from sandbox.processes.filters import ArimaFilter
from sandbox.processes.loops.recursions import cascade
from sandbox.processes.polynomials import (
    Complexes,
    from_inverse_roots,
    on_circle,
    outside_circle,
    without_common,
)

_Term = tuple[float, Complexes]  # σ² Π((1 - r)² + 2ru), as σ and the roots r
_NONE = np.empty(0, complex)
_ANY_FREQUENCY = np.array([0.7316 + 0j])
_MOST_STEPS = 500


@dataclass(frozen=True, eq=False)
class WoldFilter(ArimaFilter):
    """Its polynomials are only as good as doubles allow, so nothing here goes through them."""

    parts: Sequence[ArimaFilter] = ()

    def impulse_response(self, lags: int) -> Floats:
        return cascade(_spread(self.ma_roots), _spread(self.ar_roots), lags + 1)

    def autocovariance(self, lags: int) -> Floats:
        total = np.zeros(lags + 1)
        for part in self.parts:
            needless = without_common(self.ar_roots[on_circle(self.ar_roots)], part.ar_roots)[0]
            ma = np.convolve(part.ma, from_inverse_roots(needless))
            total += ArimaFilter(part.ar, ma, _NONE, _NONE, part.sigma).autocovariance(lags)
        return total


def wold_filter(parts: Sequence[ArimaFilter]) -> ArimaFilter:
    ar_roots = _NONE
    for part in parts:
        ar_roots = np.append(ar_roots, without_common(part.ar_roots, ar_roots)[0])
    if not parts:
        return ArimaFilter.from_roots(_NONE, _NONE, 0.0)
    numerators = [np.append(p.ma_roots, without_common(ar_roots, p.ar_roots)[0]) for p in parts]
    # A root on the circle is a zero of every term, so taking these out leaves none there.
    shared = reduce(lambda a, b: without_common(a, without_common(a, b)[0])[0], numerators)
    terms = [
        (p.sigma, without_common(r, shared)[0]) for p, r in zip(parts, numerators, strict=True)
    ]
    roots = _roots_of(_zeros(terms))
    logs = [_logs(*term, _ANY_FREQUENCY)[0].real for term in terms]
    variance = np.logaddexp.reduce(logs) - _logs(1, roots, _ANY_FREQUENCY)[0].real
    flipped = outside_circle(shared)
    sigma = math.exp(variance / 2) * float(abs(shared[flipped]).prod())
    ma_roots = np.append(roots, np.where(flipped, 1 / shared.conj(), shared))
    reduced = ArimaFilter.from_roots(*without_common(ar_roots, ma_roots), sigma)
    return WoldFilter(**vars(reduced), parts=parts)


def _factors(roots: Complexes, u: Complexes) -> Complexes:
    return (1 - roots) ** 2 + 2 * np.outer(u, roots)


def _logs(sigma: float, roots: Complexes, u: Complexes) -> Complexes:
    return 2 * math.log(sigma) + np.log(_factors(roots, u)).sum(axis=1)


def _rough_zeros(terms: Sequence[_Term]) -> Complexes:
    """From the polynomial multiplied out, which also shows how many of its terms cancel."""
    order = max(len(roots) for _, roots in terms)
    largest = max(sigma for sigma, _ in terms)
    lags, leading = np.zeros(order + 1), []
    for sigma, roots in terms:
        ma = sigma / largest * from_inverse_roots(roots)
        lags[: len(ma)] += np.correlate(ma, ma, "full")[len(ma) - 1 :]
        if len(roots) == order:
            leading.append((sigma / largest) ** 2 * np.prod(-roots).real)
    floor = 1e-14 * lags[0]
    if abs(sum(leading)) < 1e-12 * sum(map(abs, leading)):
        lags = np.trim_zeros(np.where(abs(lags) < floor, 0, lags), "b")
    lags[-1] = math.copysign(max(abs(lags[-1]), floor), lags[-1])
    lags[1:] *= 2
    return 1 - chebyshev.chebroots(lags).astype(complex)


def _zeros(terms: Sequence[_Term]) -> Complexes:
    """Aberth's iteration, on the terms as products."""
    u = _rough_zeros(terms)
    u += (1e-7 * abs(u) + 1e-30) * np.exp(1j * np.arange(1, len(u) + 1))  # off any symmetry
    with np.errstate(all="ignore"):
        for _ in range(_MOST_STEPS):
            logs = np.array([_logs(*term, u) for term in terms])
            values = np.exp(logs - logs.real.max(axis=0))
            slopes = [(2 * roots / _factors(roots, u)).sum(axis=1) for _, roots in terms]
            newton = values.sum(axis=0) / (values * slopes).sum(axis=0)
            repulsion = (1 / (u[:, None] - u + np.diag(np.full(len(u), np.inf)))).sum(axis=1)
            step = np.nan_to_num(newton / (1 - newton * repulsion), posinf=0, neginf=0)
            u -= step
            if (abs(step) <= 1e-12 * abs(u)).all():
                break
    return u


def _roots_of(u: Complexes) -> Complexes:
    """Each zero stands for r and 1/r, and the invertible filter takes the smaller."""
    plus, minus = 1 - u + np.sqrt(u * (u - 2)), 1 - u - np.sqrt(u * (u - 2))
    roots = 1 / np.where(abs(plus) > abs(minus), plus, minus)
    mirrored = [roots[abs(roots - root.conjugate()).argmin()].conjugate() for root in roots]
    return (roots + mirrored) / 2  # exactly real, or exactly in pairs


def _spread(roots: Complexes) -> Complexes:
    """In an order whose every beginning lies all round the circle, so no stage grows large."""
    ordered = roots[np.lexsort([abs(roots), np.angle(roots)])]
    return ordered[np.argsort(np.arange(len(roots)) * 0.6180339887 % 1)]
