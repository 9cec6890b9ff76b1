"""The size and power page: any tests on any process, sharpening as replications arrive."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import sandbox as sb
from sandbox.formats import level, percent
from sandbox.montecarlo.figures import FAILED
from widgets import Form, Layout, Preset, experiment
from widgets.tools.battery_controls import (
    declare_test_options,
    declare_tests,
    tests_from,
    with_null,
)
from widgets.tools.compared_processes import curve_through, null_and_alternative, swept_parameters
from widgets.tools.process_controls import declare_departures, declare_dynamics, process_from

SIZES = [25, 50, 100, 250, 500]
REPLICATIONS = {1000: "1,000", 10_000: "10,000", 50_000: "50,000"}
FARTHEST = 10  # from the null distribution, in its own widths
MOST_IN_THREE_COLUMNS = 4  # the legends of more tests crowd out narrow charts
DRAWS = {"calibrated": 10_000, "simulated": 4999}


def compared_tests(values: dict[str, Any], trending: bool) -> dict[str, sb.Test]:
    """By their names on the charts. A full bootstrap of every replication would not be live."""
    null = "warp" if values["null"] == "bootstrap" else values["null"]
    tests = {}
    for plain in tests_from(values, trending):
        test = with_null(plain, null, DRAWS)
        beside = values["textbook"] and test.null != plain.textbook().null
        words = "bootstrap" if test.null == "warp" else test.null
        tests[f"{test.name}, {words}" if beside or test.null == "warp" else test.name] = test
        if beside:
            tests[f"{test.name}, textbook"] = plain.textbook()
    return tests


def controls(form: Form) -> dict[str, Any]:
    declare_tests(form, "adf")
    declare_dynamics(form)
    arguments = {
        "n": form("n", sb.LENGTH.but(default=100, slider=(25, 1000, 1))),
        "alpha": form("alpha", sb.ALPHA),
        "adjusted": form("adjusted", sb.Flag("size-adjusted power", False)),
        "seed": form("seed", sb.SEED),
    }
    declare_departures(form)
    form.section("Tests and simulation", folded=True)
    declare_test_options(form)
    form("textbook", sb.Flag("the textbook's test beside each", False))
    options = swept_parameters(form)
    swept = form("swept", sb.Choice("parameter of the power curve", next(iter(options)), options))
    arguments["replications"] = form(
        "replications", sb.Choice("replications", 10_000, REPLICATIONS)
    )
    process = process_from(form.values)
    tests = compared_tests(form.values, process.traits.trend_degree > 0)
    return {
        "tests": tests,
        "pairs": [null_and_alternative(test, form.values, process) for test in tests.values()],
        "parameter": options[swept],
        "curve": curve_through(form, swept, list(tests.values())),
        **arguments,
    }


def against_n(
    found: dict[str, sb.Results], truths: Any, process: str, n: int, alpha: float, null: Any
) -> sb.Chart:
    marks: list[Any] = [sb.Rule(y=alpha, label=f"α = {level(alpha)}")]
    sizes, ends, highest = sorted({*SIZES, n}), [], 2 * alpha
    for index, (test, results) in enumerate(found.items()):
        rates = [results.rate(process, test, size, alpha, null) for size in sizes]
        failed = any(results.failed(process, test, size) for size in sizes)
        # A warning where the rate is not what the chart's title says.
        neither = truths[test, process, sizes[0]].kind == "neither"
        marks += sb.rate_marks(sizes, {test + " (neither)" * neither + " †" * failed: rates}, index)
        ends.append(f"{test} {percent(rates[0].value)} to {percent(rates[-1].value)}")
        highest = np.nanmax([highest, *(rate.value for rate in rates)])
    what = "Size" if process == "null" else "Size-adjusted power" if null else "Power"
    top = min(0.05 * np.ceil(24 * highest), 1.02) if process == "null" else 1.02
    return sb.Chart(
        f"{what} against n",
        marks,
        sb.Axis("n", log=True, ticks=SIZES + [1000] * (sizes[-1] > 700)),
        sb.Axis("", (0, top), percent=True),
        f"{what} from n = {sizes[0]} to {sizes[-1]}, with 95% intervals: {'; '.join(ends)}.",
        FAILED * any("†" in mark.label for mark in marks),
    )


def against_parameter(
    results: sb.Results,
    kinds: dict[str, Any],
    curve: Any,
    parameter: str,
    n: int,
    alpha: float,
) -> sb.Chart:
    marks: list[Any] = [sb.Rule(y=alpha)]
    values, ends = list(curve), []
    rings: list[Any] = []
    for index, test in enumerate(kinds):
        rates = [results.rate(str(value), test, n, alpha) for value in values]
        failed = any(results.failed(str(value), test, n) for value in values)
        marks += sb.rate_marks(values, {test + " †" * failed: rates}, index)
        ends.append(f"{test} {percent(rates[0].value)} to {percent(rates[-1].value)}")
        rings += zip(kinds[test], values, (rate.value for rate in rates), strict=True)
    for kind, shape in ("size", "ring"), ("neither", "cross"):
        if points := [point for found, *point in rings if found == kind]:
            x, y = np.transpose(points)
            marks.append(sb.Points(x, y, shape=shape, size=6, colour="ink", label=kind))  # type: ignore[arg-type]
    start = curve[values[0]].start_convention
    return sb.Chart(
        f"Power against {parameter}, n = {n}",
        marks,
        sb.Axis(f"{parameter}, from {start}" if "=" in start else parameter),
        sb.Axis("", (0, 1.02), percent=True),
        f"The rate for {parameter} from {values[0]:g} to {values[-1]:g}: {'; '.join(ends)}.",
    )


def critical_evidence(results: sb.Results, name: str, test: sb.Test, n: int, alpha: float) -> float:
    if test.null == "warp":
        return float(np.nanquantile(results.values("null", name, n, "draw"), 1 - alpha))
    lags = int(np.median(results.values("null", name, n, "lags")))
    return test.null_distribution(n).critical(alpha, lags)


def distributions(results: sb.Results, name: str, test: sb.Test, n: int, alpha: float) -> sb.Chart:
    draws = {process: results.statistics(process, name, n) for process in ("null", "alternative")}
    pooled = np.concatenate(list(draws.values()))
    low, high = np.nanquantile(pooled, [0.002, 0.98 if test.tail == "upper" else 0.998])
    # An explosive alternative would squeeze the null into one bar.
    first, last = np.nanquantile(draws["null"], [0.002, 0.998])
    low, high = (
        max(low, first - FARTHEST * (last - first)),
        min(high, last + FARTHEST * (last - first)),
    )
    reach = 10 ** np.floor(np.log10(high - low)) / 2  # round ends keep the axis still
    low, high = reach * np.floor(low / reach), reach * np.ceil(high / reach)
    marks: list[Any] = [
        sb.density_bars(values, low, high, 60, label=process, colour=colour)
        for (process, values), colour in zip(draws.items(), ("muted", "sample"), strict=True)
    ]
    cut = critical_evidence(results, name, test, n, alpha)
    for sign in {"lower": [-1], "upper": [1], "both": [-1, 1]}[test.tail]:
        words = "critical value" * (sign < 0 or test.tail == "upper")
        marks.append(sb.Rule(x=sign * cut, colour="theory", label=words))
    side = {"lower": "below", "upper": "above", "both": "outside"}[test.tail]
    description = f"The statistic under the null and the alternative. It rejects {side} the line."
    off = np.mean((draws["alternative"] < low) | (draws["alternative"] > high))
    note = f"{percent(off)} of the alternative lies off the chart." if off > 0.05 else ""
    if test.null == "warp":
        note = f"Each series has its own critical value: this is the null's overall. {note}".strip()
    title = f"{test.name} statistic{name.removeprefix(test.name)}, n = {n}"
    return sb.Chart(title, marks, sb.Axis(), sb.Axis(), description, note)


def summary(
    found: dict[str, sb.Results], pairs: Any, truths: Any, n: int, alpha: float
) -> sb.Table:
    rows = []
    for (test, results), pair in zip(found.items(), pairs, strict=True):
        cells = []
        for process, null in ("null", None), ("alternative", None), ("alternative", "null"):
            rate = results.rate(process, test, n, alpha, null)
            failed = " †" * bool(results.failed(process, test, n))
            cells.append(f"{percent(rate.value)} ± {100 * rate.se:.1f}{failed}".replace("nan", "–"))
        described = []
        for process in pair:
            kind, note = truths[test, process, n]
            note = f"{'neither hypothesis holds: ' * (kind == 'neither')}{note}"
            described.append(f"{pair[process]!r}{note and f' ({note})'}")
        rows.append([test, cells[0], described[0], *cells[1:], described[1]])
    starts = " or ".join(sorted({p.start_convention for pair in pairs for p in pair.values()}))
    done = results.provenance.partition(";")[0]
    return sb.Table(
        ["test", "size", "under the null", "power", "size-adjusted", "under the alternative"],
        rows,
        f"At n = {n}, ± one standard error, from {done}; {starts}.",
    )


@experiment(
    "Put tests to the test",
    controls,
    presets=[
        Preset("ADF or DF-GLS?", {"tests": ["adf", "dfgls"], "adjusted": True}),
        Preset("Textbook or calibrated?", {"textbook": True, "n": 25}),
        Preset("MA errors", {"tests": ["adf", "pp"], "process": "ARMA", "theta1": -0.7}),
        Preset("KPSS under persistence", {"tests": ["kpss"]}),
        Preset("A level shift", {"tests": ["adf", "za"], "phi1": 0.5, "shift": 8}),
        Preset("GARCH", {"tests": ["lb", "robust"], "phi1": 0.2, "shocks": "GARCH", "n": 500}),
    ],
    layout="tool",
)
def size_and_power(
    tests: dict[str, sb.Test],
    pairs: list[dict[str, sb.Process]],
    parameter: str,
    curve: dict[float, sb.Process],
    n: int,
    alpha: float,
    adjusted: bool,
    seed: int,
    replications: int,
) -> Iterator[Layout]:
    shared: Any = {"replications": replications, "seed": seed}
    studies = [
        sb.Study(pair, {name: test}, [*SIZES, n], **shared)
        for (name, test), pair in zip(tests.items(), pairs, strict=True)
    ]
    named = {str(value): process for value, process in curve.items()}
    along = sb.Study(named, tests, n, **shared)
    kinds = {name: [test.truth(p, n).kind for p in curve.values()] for name, test in tests.items()}
    truths = {
        (name, role, size): test.truth(process, size)
        for (name, test), pair in zip(tests.items(), pairs, strict=True)
        for role, process in pair.items()
        for size in (min(SIZES[0], n), n)
    }
    for swept, *each in sb.stream(along, *studies):
        found = dict(zip(tests, each, strict=True))
        pvalues = {name: r.pvalues("null", name, n) for name, r in found.items()}
        charts = [
            against_n(found, truths, "alternative", n, alpha, "null" if adjusted else None),
            against_parameter(swept, kinds, curve, parameter, n, alpha),
            against_n(found, truths, "null", n, alpha, None),
            distributions(each[0], *next(iter(tests.items())), n, alpha),
            sb.pvalue_plot(f"P-value plot under the null, n = {n}", pvalues, swept.replications),
        ]
        across = 3 if len(tests) <= MOST_IN_THREE_COLUMNS else 2
        rows = [charts[first : first + across] for first in range(0, len(charts), across)]
        yield [*rows, summary(found, pairs, truths, n, alpha)]
