"""What a test or an estimator gives for a batch of paths, and so what a study stores."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats, Ints
from sandbox.core.values import Value


@dataclass(frozen=True, eq=False)
class Outcome:
    """`values` holds one number a path under each name. `failures` lists paths by reason.

    A failed path's floating-point values are NaN.
    """

    values: dict[str, np.ndarray]
    failures: dict[str, Ints] = field(default_factory=dict)


def failures_from(codes: np.ndarray, reasons: dict[int, str]) -> dict[str, Ints]:
    """The paths with each code other than zero, under the code's reason."""
    if not codes.any():
        return {}
    return {reasons[code]: np.flatnonzero(codes == code) for code in np.unique(codes[codes != 0])}


class Estimator(Value):
    """Something that a study applies to each path for numbers, rather than for a verdict."""

    @property
    def columns(self) -> int:
        """How many numbers a study keeps for each path."""
        raise NotImplementedError

    def check_length(self, n: int) -> None:
        """Refuse a sample size that is too small."""

    def estimate(self, paths: Floats, process: Any) -> Outcome:
        """A value for each quantity q, with any 95% interval under "q.lower" and "q.upper"."""
        raise NotImplementedError

    def targets(self, process: Any, n: int) -> dict[str, float]:
        """The true value of each quantity that has one."""
        return {}
