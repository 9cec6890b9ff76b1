"""The picture on the home page: random walks inside their 95% band."""

import random
from functools import cache
from itertools import accumulate
from math import sqrt

STEPS = 160
PATHS = 28


@cache
def walks() -> dict[str, list[str]]:
    """SVG point lists, with time along x and the walk's value, in steps' units, along y."""
    generator = random.Random(12)
    shocks = ([generator.gauss() for _ in range(STEPS)] for _ in range(PATHS))
    edges = [[sign * 1.96 * sqrt(t) for t in range(STEPS + 1)] for sign in (1, -1)]
    return {
        "paths": [_points(list(accumulate(row, initial=0))) for row in shocks],
        "edges": [_points(edge) for edge in edges],
    }


def _points(values: list[float]) -> str:
    return " ".join(f"{t},{value:.1f}" for t, value in enumerate(values))
