"""Local Whittle against gretl, and the simulation of long memory and of thresholds."""

from collections.abc import Iterator
from functools import partial

import numpy as np

import sandbox as sb
from benchmarks.harness import Row, best_time, call_time, gretl_time


def measure() -> Iterator[Row]:
    inputs = {
        "noise": (sb.WhiteNoise(), "series y = normal()"),
        "a walk": (sb.RandomWalk(), "series y = cum(normal())"),
    }
    for n in 250, 1000:
        for name, (process, drawing) in inputs.items():
            count = 2_000_000 // n
            study = sb.Study([process], estimators=[sb.LocalWhittle()], n=n, replications=count)
            ours = best_time(partial(study.run, workers=1, progress=False)) / count
            gretl = gretl_time(f"{drawing}\nfractint y --quiet", n, 2000)
            work = f"local Whittle on {name}, n = {n:,}, simulation included"
            yield Row(work, ours, {"gretl": gretl}, {"gretl": 3})
    alone = {"gretl": gretl_time("fractint y --quiet", 250, 2000, "series y = normal()")}
    batch = sb.WhiteNoise().simulate(250, paths=800, seed=1)
    each = call_time(sb.local_whittle, batch) / len(batch)
    yield Row("local Whittle, n = 250, each of a batch", each, alone, {"gretl": 3})
    yield Row("local Whittle, n = 250, one call", call_time(sb.local_whittle, batch[0]), alone)

    generator = np.random.default_rng(1)
    floor = {"NumPy's normals alone": best_time(partial(generator.standard_normal, 1_000_000))}
    for process in sb.ARFIMA(d=0.3), sb.ARFIMA(d=1.2, phi=0.9), sb.ThresholdAR():
        for n, paths in (1_000_000, 1), (1000, 1000):
            ours = best_time(partial(process.simulate, n, paths=paths, seed=1))
            yield Row(f"{process!r}, {paths:,} × {n:,}", ours, floor, limit=1)
