"""A study of a user's own code. Release 0.1.0 ran this file to make the version_1_own files."""

from dataclasses import dataclass

import numpy as np

import sandbox as sb


@dataclass(frozen=True, kw_only=True, repr=False)
class Doubled(sb.BoxPierce):
    def compute(self, paths):
        return super().compute(2 * paths)


def study(replications, cut=1.0):
    def picky(y):
        if y[0] > 1:
            raise ValueError(f"it starts at {y[0]:.2f}")
        return y.mean(), y.min(), y.max()

    processes = {
        "walk": sb.RandomWalk(),
        "laplace": lambda rng, n: rng.laplace(size=n),
        "grid": sb.grid(lambda rng, n, scale: scale * rng.random(n), scale=[2]),
    }
    tests = {
        "ADF": sb.ADF(null="finite"),
        "own": sb.CustomTest(lambda y: float(y[-1] < cut), like=sb.ADF()),
        "class": Doubled(null="asymptotic"),
    }
    estimators = {"picky": sb.CustomEstimator(picky, truth=0), "median": np.median}
    return sb.Study(processes, tests, 30, estimators=estimators, replications=replications)


if __name__ == "__main__":
    study(12).run(checkpoint="checkpoint").save("version_1_own.zip")
