"""Simulation against the cost of drawing the shocks, and theory against statsmodels."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import numpy as np
from statsmodels.tsa.arima_process import ArmaProcess, arma_generate_sample

import sandbox as sb
from benchmarks.harness import Row, best_time, command_time, gretl_time

PHI, THETA = [0.5, 0.2], [0.4]
AR, MA = [1, -0.5, -0.2], [1, 0.4]


def measure() -> Iterator[Row]:
    generator = np.random.default_rng(1)
    arma = sb.ARMA(phi=PHI, theta=THETA)
    for n, paths in (50, 20_000), (250, 4000), (2500, 400), (1_000_000, 1):
        theirs = partial(arma_generate_sample, AR, MA, (paths, n), axis=1)
        peers = {
            "NumPy's normals alone": best_time(partial(generator.standard_normal, (paths, n))),
            "statsmodels": best_time(partial(theirs, distrvs=generator.standard_normal)),
            "gretl": paths
            * gretl_time("series y = filter(normal(), {1, 0.4}, {0.5, 0.2})", n, paths),
        }
        ours = best_time(partial(arma.simulate, n, paths=paths, seed=1))
        yield Row(f"ARMA(2,1), {paths:,} × {n:,}", ours, peers)

    floor = {"NumPy's normals alone": best_time(partial(generator.standard_normal, (4000, 250)))}
    others = {
        "Student t shocks": arma.replace(shocks=sb.StudentT(5)),
        "uniform shocks": arma.replace(shocks=sb.Uniform()),
        "GARCH shocks": arma.replace(shocks=sb.GARCH()),
        "airline model": sb.ARIMA(theta=-0.4, seasonal_theta=-0.6, d=1, seasonal_d=1, period=12),
    }
    for name, process in others.items():
        ours = best_time(partial(process.simulate, 250, paths=4000, seed=1))
        yield Row(f"{name}, 4,000 × 250", ours, floor)

    def our_theory(lags):
        process = sb.ARMA(phi=PHI, theta=THETA)
        return process.acf(lags), process.pacf(lags), process.ar_roots

    def their_theory(lags):
        process = ArmaProcess(AR, MA)
        return process.acf(lags + 1), process.pacf(lags + 1), process.arroots

    for lags in 20, 200:
        peers = {"statsmodels": best_time(partial(their_theory, lags))}
        yield Row(f"ACF, PACF and roots, {lags} lags", best_time(partial(our_theory, lags)), peers)

    for paths in "1", "1000", "10000":
        ours = command_time("simulate", "AR(phi=0.7)", "--paths", paths, "--seed", "1")
        yield Row(f"`sandbox simulate`, {int(paths):,} × 250", ours)
    yield Row("`sandbox --help`", command_time("--help"), limit=1)
    importing = partial(subprocess.run, [sys.executable, "-c", "import sandbox"], check=True)
    yield Row("`import sandbox`, with Python's start", best_time(importing), limit=1)
