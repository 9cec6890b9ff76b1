"""The random numbers of a block of replications, and the loop over blocks."""

import hashlib
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.processes.normals import fill_normals

# Larger blocks fall out of the processor's cache, and with smaller ones threads queue for the GIL.
BLOCK_VALUES = 200_000
BLOCK_PATHS = 2048  # bounds the memory of long run-ins before short samples


class Draws:
    """Replications `first` to `first + count - 1` of one seed.

    A replication's numbers depend on the seed, its index and the stream alone, so a longer
    sample extends a shorter one. Processes that are handed the same Draws share their shocks.
    """

    def __init__(self, seed: int, first: int, count: int, lineage: tuple[int, ...] = ()) -> None:
        self.seed, self.first, self.count, self.lineage = seed, first, count, lineage
        self._drawn: dict[int, Floats] = {}
        self._branches: dict[int, Draws] = {}

    def normals(self, stream: int, n: int) -> Floats:
        """The first n standard normals of each replication. Shared, so never write to them."""
        drawn = self._drawn.get(stream)
        if drawn is None or drawn.shape[1] < n:
            drawn = self._drawn[stream] = np.empty((self.count, n))
            key = _stream_key((*self.lineage, stream))
            fill_normals(drawn, np.uint64(self.seed), key, self.first)
        return drawn if drawn.shape[1] == n else drawn[:, :n].copy()

    def branch(self, index: int) -> "Draws":
        """Independent draws for the same replications."""
        if index not in self._branches:
            lineage = (*self.lineage, index)
            self._branches[index] = Draws(self.seed, self.first, self.count, lineage)
        return self._branches[index]

    def generators(self) -> Iterator[np.random.Generator]:
        """A NumPy generator for each replication, for users' own processes."""
        for replication in range(self.first, self.first + self.count):
            key = (*self.lineage, replication)
            yield np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))


@lru_cache(maxsize=1024)
def _stream_key(numbers: tuple[int, ...]) -> np.uint64:
    digest = hashlib.blake2b(",".join(map(str, numbers)).encode(), digest_size=8).digest()
    return np.uint64(int.from_bytes(digest, "little"))


def blocks(seed: int, replications: int, n: int, first: int = 0) -> Iterator[Draws]:
    """`replications` replications from `first` on, in blocks of bounded memory."""
    size = min(max(BLOCK_VALUES // n, 1), BLOCK_PATHS)
    for offset in range(0, replications, size):
        yield Draws(seed, first + offset, min(size, replications - offset))
