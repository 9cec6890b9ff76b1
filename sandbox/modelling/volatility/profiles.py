"""Intervals and p-values from the profile likelihood, which respects the limits and the skew.

Ratios are divided by their inflation, so that they hold when the innovations are not normal.
"""

import numpy as np
from scipy.special import stdtr, stdtrit

from sandbox.core.arrays import Bools, Floats, Ints
from sandbox.modelling.laws import tail_beyond
from sandbox.modelling.volatility.estimates import WEAK_RATIO, Estimates, highest
from sandbox.modelling.volatility.model import Model

MOST_ROUNDS = 16
CLOSE = 0.03  # on the scale of a normal score; the last secant does the rest
LOOSE = 2e-3


def _holding(points: Floats, columns: Ints, values: Floats, model: Model) -> Floats:
    """The points with one coefficient each set, and the others moved within the limits."""
    points, held = points.copy(), np.eye(points.shape[1], dtype=bool)[columns]
    weights, omega = model.persistence, model.ar + 1
    before = points @ weights
    points[held] = values
    least = np.where(held, points, 0)  # the feasible point of least persistence
    for gamma in model.columns("gamma"):
        alpha = gamma - model.order[0]
        least[:, alpha] = np.maximum(least[:, alpha], -least[:, gamma])
        least[:, gamma] -= np.where(held[:, alpha], least[:, alpha], 0)
        short = np.maximum(-points[:, alpha] - points[:, gamma], 0)
        points[:, alpha] += short * held[:, gamma]
        points[:, gamma] += short * ~held[:, gamma]
    now, floor = points @ weights, least @ weights
    ceiling = np.maximum(np.minimum(before, 1), (floor + 3) / 4)
    kept = np.clip((ceiling - floor) / np.maximum(now - floor, 1e-300), 0, 1)
    points = np.where(weights > 0, least + kept[:, None] * (points - least), points)
    # Keep about the same average variance.
    moved = np.maximum(points[:, omega] + before - points @ weights, points[:, omega] / 4)
    points[:, omega] = np.where(held[:, omega], values, moved)
    return points


def _distances(
    found: Estimates, rows: Ints, columns: Ints, values: Floats, near: Floats
) -> tuple[Floats, Floats]:
    """The root of the likelihood ratio against each value, and the best point that has it."""
    model = found.model
    heights, points = np.empty(len(rows)), np.empty(near.shape)
    weak = found.ratios[rows] < 2 * WEAK_RATIO
    for chosen, others in (~weak, model.starts[:0]), (weak, model.starts[1:3]):
        if chosen.any():
            tries = [near[chosen], *(np.tile(start, (int(chosen.sum()), 1)) for start in others)]
            starts = np.stack(
                [_holding(x, columns[chosen], values[chosen], model) for x in tries], 1
            )
            points[chosen], heights[chosen], _ = highest(
                found.z, rows[chosen], starts, model, columns[chosen], LOOSE
            )
    ratios = 2 * np.maximum(found.heights[rows] - heights, 0) / found.inflation[rows]
    return np.sqrt(np.minimum(ratios, 1e6)), points


def _profile_ends(found: Estimates, rows: Ints, columns: Ints, sides: Ints, cuts: Floats) -> Floats:
    """Where the distance reaches each cut, by secants within a bracket, or else the limit."""
    near, limit = found.points[rows], found.model.ranges[(sides + 1) // 2, columns]
    at = found.points[rows, columns]
    room = abs(limit - at)
    guess = np.fmin(np.sqrt(found.peaks.robust[rows, columns]) * cuts, 0.25)
    offsets = np.minimum(np.where(room < 2 * guess, room / 2, guess), room)
    inner, outer = np.zeros((2, len(rows))), np.array([room, np.full(len(rows), np.inf)])
    going = np.flatnonzero(room > 0)
    for turn in range(MOST_ROUNDS):
        if not len(going):
            break
        tried, cut = offsets[going], cuts[going]
        values = at[going] + sides[going] * tried
        distance, points = _distances(found, rows[going], columns[going], values, near[going])
        inside = distance < cut
        near[going[inside]] = points[inside]
        inner[:, going[inside]] = tried[inside], distance[inside]
        outer[:, going[~inside]] = tried[~inside], distance[~inside]
        (low, below), (high, above) = inner[:, going], outer[:, going]
        share = (cut - below) / (above - below)
        close = abs(distance - cut) < CLOSE
        between = low + np.where(close, share, share.clip(0.1, 0.9)) * (high - low)
        # A profile can level off just short of the cut, so each miss makes the next stride bolder.
        stride = (cut / np.maximum(below, cut / 4)) ** np.where(close, 1, 1.2 + 1.5 * turn)
        beyond = np.minimum(low * np.minimum(stride, 4), high)
        offsets[going] = np.where(np.isinf(above), beyond, between)
        going = going[~close & (high - low > 1e-3 * high)]
    return at + sides * offsets


def _is_regular(found: Estimates) -> Bools:
    """Whether the likelihood is near enough to a parabola, once `_bent_ends` has bent it."""
    model = found.model
    if model.order != (1, 1) or model.asymmetric or model.shape.tails:
        return np.zeros(len(found.z), bool)
    beta, variance = found.points[:, -1], found.peaks.robust[:, -1]
    return (found.ratios > 2 * WEAK_RATIO) & (beta**2 > 16 * variance) & (beta < 0.99)


def _bent_ends(points: Floats, margins: Floats) -> Floats:
    """Of ω, α and β, from margins that are even in ∛ω, √α and log(1 - β)."""
    omega, alpha, beta = points.T
    moves = np.array([-margins.T, margins.T])
    ends = (
        omega * np.maximum(1 + moves[:, 0] / (3 * omega), 0) ** 3,
        np.minimum(alpha * np.maximum(1 + moves[:, 1] / (2 * alpha), 0) ** 2, 1),
        np.maximum(1 - (1 - beta) * np.exp(-moves[:, 2] / (1 - beta)), 0),
    )
    return np.stack(ends, axis=-1)


def ends(found: Estimates, coverage: float) -> Floats:
    """The lower and the upper ends, as points."""
    tail, means = tail_beyond(coverage), found.model.ar + 1
    distinct, which = np.unique(found.freedom, return_inverse=True)
    cuts = -stdtrit(distinct, tail)[which]
    margins = np.sqrt(found.peaks.robust)
    margins[:, :means] *= -stdtrit(found.nobs, tail)
    margins[:, means:] *= cuts[:, None]
    out = np.array([found.points - margins, found.points + margins])
    regular = _is_regular(found)
    if regular.any():
        out[:, regular, means:] = _bent_ends(
            found.points[regular, means:], margins[regular, means:]
        )
    wanted = np.zeros((len(cuts), out.shape[2], 2), bool)
    wanted[~regular & (found.codes == 0), means:] = True
    unidentified = ~found.clustered[:, None] & (found.model.weights(beta=1) > 0)
    out[0][unidentified], out[1][unidentified], wanted[unidentified] = 0, 1, False
    rows, columns, upper = np.nonzero(wanted)
    if len(rows):
        out[upper, rows, columns] = _profile_ends(found, rows, columns, 2 * upper - 1, cuts[rows])
    return out


def tails(found: Estimates) -> Floats:
    """Half the p-value of each coefficient being zero. ω and ν cannot be, and have NaN."""
    model, df = found.model, found.freedom
    out, means = np.full(found.points.shape, np.nan), model.ar + 1
    gaps = found.in_units(found.points)[:, :means] / found.units[:, :means]
    out[:, :means] = stdtr(found.nobs, -abs(gaps) / np.sqrt(found.peaks.robust[:, :means]))
    tested = model.columns("alpha", "gamma", "beta")
    rows, columns = np.arange(len(out)).repeat(len(tested)), np.tile(tested, len(out))
    distance, _ = _distances(found, rows, columns, np.zeros(len(rows)), found.points[rows])
    out[rows, columns] = stdtr(df[rows], -distance)
    out[np.flatnonzero(~found.clustered)[:, None], model.columns("beta")] = 0.5
    return np.where(found.codes[:, None], np.nan, out)
