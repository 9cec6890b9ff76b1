"""A measurement of ever more paths, for a picture that sharpens as it is watched."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.parameters import LENGTH
from sandbox.processes.draws import blocks
from sandbox.processes.process import PATHS, Process


def accumulate(
    measure: Callable[[Floats], np.ndarray],
    process: Process,
    n: int,
    *,
    paths: int | Sequence[int],
    seed: int,
) -> Iterator[np.ndarray]:
    if isinstance(paths, Sequence):
        sizes = list(paths)
    else:
        sizes = [draws.count for draws in blocks(seed, PATHS.check(paths), LENGTH.check(n))]
    found, done = [], 0
    for batch, size in enumerate(sizes, 1):
        found.append(measure(process.simulate(n, paths=size, seed=seed, first=done)))
        done += size
        if isinstance(paths, Sequence) or batch.bit_count() == 1 or done == paths:
            yield np.concatenate(found)
