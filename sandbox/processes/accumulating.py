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
    """Measure ever more paths of a process, keeping only the measurements.

    Parameters
    ----------
    measure : callable
        From a batch of shape (paths, n) to an array with a row for each path.
    process : Process
    n : int
    paths : int or sequence of int
        The size of each batch; or the total, which is then reached by doubling.
    seed : int
        The paths are those of `process.simulate` with this seed.

    Yields
    ------
    ndarray
        The rows of all the paths so far.

    Raises
    ------
    InputError
        If `n`, `paths` or `seed` is not valid.

    Examples
    --------
    >>> for ends in sb.accumulate(lambda y: y[:, -1], sb.RandomWalk(), 50, paths=[10, 90], seed=1):
    ...     print(ends.shape)
    (10,)
    (100,)
    """
    if isinstance(paths, Sequence) and paths:
        sizes = list(paths)
    else:
        sizes = [draws.count for draws in blocks(seed, PATHS.check(paths), LENGTH.check(n))]
    found, done = [], 0
    for batch, size in enumerate(sizes, 1):
        found.append(measure(process.simulate(n, paths=size, seed=seed, first=done)))
        done += size
        if isinstance(paths, Sequence) or batch.bit_count() == 1 or done == paths:
            yield np.concatenate(found)
