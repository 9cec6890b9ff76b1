""" "Could the test have told?": ADF's size and power at this very n, under the series' dynamics."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.linalg import toeplitz

from sandbox.analysis.findings import ROOT, Findings
from sandbox.charts import Axis, Chart, Layout, Rule, Text
from sandbox.core.text import level, number, percent
from sandbox.diagnostics import acf
from sandbox.diagnostics.charts import density_bars
from sandbox.montecarlo import Results, Study, stream
from sandbox.processes import AR, ARIMA, Process


def rival_processes(analysis: Findings, root: float) -> dict[str, Process]:
    """An AR fitted to the differences, with its unit root and with `root` in its place.

    The order is ADF's own choice. Yule-Walker keeps the differences stationary.
    """
    order = analysis.joint.adf.lags
    rho = acf(np.diff(analysis.values), order)
    phi = np.linalg.solve(toeplitz(rho)[1:, 1:], rho[1:])
    pulled_back = -np.convolve(np.r_[1, -phi], [1, -ROOT.check(root, "root")])[1:]
    return {"null": ARIMA(phi=phi, d=1), "alternative": AR(phi=pulled_back)}


def power_study(analysis: Findings, root: float) -> Study:
    n = len(analysis.values)
    replications = min(max(20_000_000 // n, 200), 10_000)
    test = {"ADF": analysis.joint.adf.test}
    return Study(rival_processes(analysis, root), test, n, replications=replications)


def sharpening(analysis: Findings, root: float = ROOT.default) -> Iterator[Layout]:
    first = min(max(200_000 // len(analysis.values), 2), 200)
    for (results,) in stream(power_study(analysis, root), first=first):
        yield power_blocks(analysis, root, results)


def power_blocks(analysis: Findings, root: float, results: Results) -> Layout:
    adf, alpha, n = analysis.joint.adf, analysis.alpha, len(analysis.values)
    draws = {name: results.statistics(name, "ADF", n) for name in ("null", "alternative")}
    low, high = np.nanquantile(np.concatenate(list(draws.values())), [0.001, 0.999])
    low, high = math.floor(min(low, -4)), math.ceil(high)
    marks = [
        density_bars(draws["null"], low, high, 80, label="unit root", colour="muted"),
        density_bars(draws["alternative"], low, high, 80, label=f"root {number(root)}"),
        Rule(x=adf.critical_value(alpha), colour="theory", label="critical value"),
    ]
    if 2 * low < adf.statistic < high + 2:
        marks.append(Rule(x=adf.statistic, colour="ink", dashed=False, label="this series"))
    size, power = (results.rate(name, "ADF", n, alpha) for name in draws)
    rates = (
        f"At n = {n:,}, the {level(alpha)} ADF test rejects {percent(size.value)} "
        f"(± {100 * size.se:.1f}) of samples with a unit root, and {percent(power.value)} "
        f"(± {100 * power.se:.1f}) of those with a root of {number(root)} in its place"
    )
    half_life = f", a half-life of {number(math.log(0.5) / math.log(root))} periods" if root else ""
    model = (
        f"Both have Gaussian shocks and the AR({adf.lags}) fitted to the differences; "
        f"{results.replications:,} replications, ± one standard error."
    )
    if adf.rejects(alpha):
        heading = "The rejection stands." if size.lower < 1.5 * alpha else "It rejects too easily."
    elif power.value < 0.5:
        heading = "No: it would usually miss such a root."
    else:
        heading = f"{'Yes' if power.value >= 0.8 else 'More often than not'}, for such a root."
    chart = Chart("ADF under both models", marks, Axis("statistic"), Axis("density"), rates + ".")
    return [chart.but(wide=True), Text(f"{rates}{half_life}. {model}", heading)]
