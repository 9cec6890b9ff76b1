"""That a user's method gives one answer for one seed, told by its first few replications."""

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.diagnostics import Method
from sandbox.processes import Draws

REPEATED = 3


def check_repeats(name: str, method: Method, paths: Floats, draws: Draws, found: Outcome) -> None:
    """`found` is the method's outcome on this block."""
    count = min(REPEATED - draws.first, draws.count)
    if count < 1:
        return
    runs, states = [], []
    for _ in range(2):
        runs.append(method.outcome(paths[:count], draws.afresh(count)))
        # A decision may well come out the same, but the global generator has then moved on.
        states.append(repr(np.random.get_state(legacy=False)))  # noqa: NPY002
    if states[0] != states[1] or not _same(runs[0], runs[1], count):
        raise InputError(
            f"{name} has randomness that the study's seed does not fix. Write it as a function of "
            "(y, rng), and draw only from that generator, not from np.random."
        )
    if getattr(method, "batch", False) and not _same(runs[0], found, count):
        raise InputError(
            f"{name} gives a path other numbers in another batch. Each row must stand alone, as "
            "with axis=1."
        )


def _same(one: Outcome, other: Outcome, count: int) -> bool:
    missing = np.full(count, np.nan)
    pairs = (
        (one.values.get(name, missing)[:count], other.values.get(name, missing)[:count])
        for name in one.values.keys() | other.values.keys()
    )
    return all(np.allclose(*pair, rtol=1e-6, atol=1e-12, equal_nan=True) for pair in pairs)
