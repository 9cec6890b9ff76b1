"""The compiled recursion of a threshold autoregression."""

from sandbox.core.arrays import Floats
from sandbox.core.compiling import compiled_in_order


@compiled_in_order
def threshold_paths(
    out: Floats,
    shocks: Floats,
    below: float,
    above: float,
    threshold: float,
    constant: float,
    sigma: float,
    start: float,
) -> None:
    """Shocks beyond the length of `out` come first, as a run-in that is dropped."""
    run_in = shocks.shape[1] - out.shape[1]
    for row in range(out.shape[0]):
        y = start
        for t in range(shocks.shape[1]):
            y = (constant + sigma * shocks[row, t]) + (below if y < threshold else above) * y
            if t >= run_in:
                out[row, t - run_in] = y
