"""Reading tail probabilities off a table of quantiles."""

import math

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.compiling import compiled


@compiled
def upper_tails(values: Floats, rows: Ints, quantiles: Floats, scores: Floats) -> Floats:
    """Each value's share above it in its own row, which is linear in the normal score."""
    tails = np.empty(values.size)
    for i in range(values.size):
        row, value = rows[i], values[i]
        low, width = 0, scores.size - 1
        while width > 1:
            half = width >> 1
            low += half * (quantiles[row, low + half] <= value)
            width -= half
        share = (value - quantiles[row, low]) / (quantiles[row, low + 1] - quantiles[row, low])
        score = scores[low] + share * (scores[low + 1] - scores[low])
        tails[i] = math.erfc(score / math.sqrt(2)) / 2
    return tails
