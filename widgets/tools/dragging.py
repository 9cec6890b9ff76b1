"""Where a drag leaves a lag polynomial 1 - φ₁B - ... - φₚBᵖ. It catches at a unit root.

A pixel spans about 0.02, so without a catch no drag would land on one.
"""

from collections.abc import Sequence

import numpy as np

import sandbox as sb
from sandbox.core.arrays import Floats
from sandbox.processes.polynomials import on_circle

# The catch lies mostly on the explosive side, which leaves 0.98 within reach.
CATCH_INSIDE, CATCH_OUTSIDE = 0.015, 0.08
OFF_THE_AXIS = 0.15
TRIANGLE_REACH = (2.0, 1.2)  # within both the chart and the sliders
DECIMALS = 2


def _catches(excess: float) -> bool:
    return -CATCH_INSIDE < excess < CATCH_OUTSIDE


def unit_root_values(phi: Sequence[float], lag: int) -> list[float]:
    """The values of one coefficient that give a unit root, with the others as they are."""
    others = [(k, value) for k, value in enumerate(phi, 1) if k != lag]
    found = [z**lag * (1 - sum(value * z**k for k, value in others)) for z in (1, -1)]
    if len(phi) == lag == 2 and abs(phi[0]) < 2:
        found.append(-1)  # a complex pair on the circle
    return [round(value, 10) for value in found]


def in_triangle(x: float, y: float) -> list[float]:
    """φ₁ and φ₂ for a point dragged about the AR(2) triangle."""
    wide, high = TRIANGLE_REACH
    x, y = round(min(max(x, -wide), wide), DECIMALS), min(max(y, -high), high)
    top = round(1 - abs(x), DECIMALS)
    return [x, top if _catches(y - top) else -1 if _catches(-1 - y) else round(y, DECIMALS)]


def in_region(x: float, y: float) -> dict[str, float]:
    """A threshold AR's coefficients, for a point dragged about its region of stationarity."""
    low, high, _ = sb.ThresholdAR.below.slider or (x, x, 0)
    held = {"below": min(max(x, low), high), "above": min(max(y, low), high)}
    return {name: 1 if _catches(at - 1) else round(at, DECIMALS) for name, at in held.items()}


def with_root_at(phi: Floats, index: int, place: complex) -> list[float]:
    """The coefficients once one inverse root has been moved."""
    roots = [root.inverse for root in sb.AR(phi=phi).roots]
    roots += [0j] * (len(phi) - len(roots))
    held = roots.pop(index)
    real = [root for root in roots if not root.imag]
    # Complex roots come in pairs: a real root pulled off the axis takes its neighbour along.
    paired = bool(held.imag or (abs(place.imag) > OFF_THE_AXIS and real))
    place = place if paired else complex(place.real)
    if _catches(abs(place) - 1):
        place /= abs(place)
    if paired:
        roots.remove(min(roots if held.imag else real, key=lambda z: abs(z - held.conjugate())))
        roots.append(place.conjugate())
    moved = np.array([*roots, place])
    # Rounding the product would push the unit roots off the circle again.
    factors = (moved[on_circle(moved)], moved[~on_circle(moved)])
    unit, rest = (np.atleast_1d(np.poly(factor)).real.round(DECIMALS) for factor in factors)
    return (-np.convolve(unit, rest)[1:]).round(2 * DECIMALS).tolist()
