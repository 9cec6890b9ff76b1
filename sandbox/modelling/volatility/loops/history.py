"""The lowest values of a window as it slides."""

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled_in_order


@compiled_in_order
def lowest(first: Floats, paths: Floats, count: int) -> Floats:
    """Of shape (paths, windows, count), from each path's `first` window, sorted. It is used up."""
    window = first.shape[1]
    out = np.empty((len(paths), paths.shape[1] - window + 1, count))
    for row in range(len(paths)):
        kept = first[row]
        for day in range(out.shape[1]):
            if day:
                leaving, new, at = paths[row, day - 1], paths[row, day + window - 1], 0
                for i in range(window):
                    at += kept[i] < leaving
                while at > 0 and kept[at - 1] > new:
                    kept[at] = kept[at - 1]
                    at -= 1
                while at < window - 1 and kept[at + 1] < new:
                    kept[at] = kept[at + 1]
                    at += 1
                kept[at] = new
            for i in range(count):
                out[row, day, i] = kept[i]
    return out
