"""Where the textbook's tables fail, and what a bootstrap mends."""

from collections.abc import Iterator
from typing import Any

import numpy as np

import sandbox as sb
from sandbox.formats import fixed, percent
from widgets import Layout, Preset, experiment

LENGTH = 200
SIZES = [50, 100, 250, 500]
TESTS: dict[str, sb.Test] = {
    "adf": sb.ADF(),
    "dfgls": sb.DFGLS(),
    "za": sb.ZivotAndrews(),
    "arch": sb.ARCHLM(),
}
THETA = sb.Number("MA coefficient", 0.0, symbol="θ", slider=(-0.9, 0.9, 0.05))
RATIO = sb.Number("σ after the first fifth", 1.0, slider=(0.1, 3, 0.1))


def shocks_with(ratio: float) -> Any:
    """Shocks whose σ goes from 1 to `ratio` after a fifth of the sample."""
    return sb.Gaussian() if ratio == 1 else sb.ChangingVariance(ratio, at=0.2)


@experiment(
    "A table made for long samples",
    {
        "test": sb.Choice("test", "adf", {key: test.name for key, test in TESTS.items()}),
        "n": sb.LENGTH.but(default=200, slider=(20, 200, 1)),
        "seed": sb.SEED,
    },
    presets=[
        Preset(
            "Twenty values",
            {"n": 20},
            predict="Cut the sample to 20 values. How many true walks does the textbook's 5% ADF "
            "test reject?",
            outcome="About 20%. The calibrated test rejects 5%, and its p-values stay flat.",
        ),
        Preset(
            "A second search",
            {"test": "za"},
            start={"n": 20},
            predict="Switch to Zivot-Andrews, which searches for a break date as well as for lags. "
            "How does its table do with 20 values?",
            outcome="It rejects about half of all true walks.",
        ),
        Preset(
            "Another table",
            {"test": "arch"},
            start={"n": 25},
            predict="Switch to ARCH-LM, on 25 values of its own null, white noise. Does its χ² "
            "table also reject too often?",
            outcome="No, too rarely: about 1%. A test that is too shy throws power away.",
        ),
    ],
)
def short_samples(test: str, n: int, seed: int) -> Iterator[Layout]:
    tests = {"textbook": TESTS[test].textbook(), "calibrated": TESTS[test]}
    process = sb.WhiteNoise() if test == "arch" else sb.RandomWalk()
    for results in sb.Study({"y": process}, tests, n, replications=20_000, seed=seed).stream():
        charts: list[sb.Chart] = []
        top = 0.25
        for name, colour in zip(tests, ("theory", "sample"), strict=True):
            bars = sb.density_bars(results.pvalues("y", name, n), 0, 1, 20)
            x, shares = np.asarray(bars.x), np.asarray(bars.y) * bars.width
            found = percent(results.rate("y", name, n).value)
            marks = [
                sb.Bars(x[:1], shares[:1], bars.width, colour=colour, label="rejected"),
                sb.Bars(x[1:], shares[1:], bars.width, colour="muted", opacity=0.4),
                sb.Rule(y=0.05, colour="ink", label="promised"),
            ]
            top = max(top, np.ceil(4.2 * shares.max()) / 4)  # the second chart keeps the first's
            axes = sb.Axis("p-value", (0, 1)), sb.Axis("", (0, top), percent=True)
            words = f"A histogram of the {name} test's p-values: {found} are at most 0.05."
            charts.append(sb.Chart(f"{name.capitalize()}: size {found}", marks, *axes, words))
        what = "samples of white noise" if test == "arch" else "random walks"
        yield [charts, sb.Text(f"{TESTS[test].name} on {results.replications:,} {what}, n = {n}.")]


@experiment(
    "A table made for other shocks",
    {"theta": THETA, "ratio": RATIO, "seed": sb.SEED},
    presets=[
        Preset(
            "Steps that cancel",
            {"theta": -0.8},
            predict="Set θ = −0.8, so that most of each shock is undone a step later. Can the lag "
            "search keep the size near 5%?",
            outcome="No: about 26%. The pile has slid to the left, and the line has not.",
        ),
        Preset(
            "A storm, then calm",
            {"ratio": 0.2},
            predict="Leave the steps uncorrelated, and let σ fall to 0.2 after the first fifth. "
            "How many true walks are rejected?",
            outcome="About 47% are rejected. A walk that roams and then settles looks as if it had "
            "been pulled to a mean.",
        ),
    ],
)
def other_shocks(theta: float, ratio: float, seed: int) -> Iterator[Layout]:
    process = sb.ARIMA(theta=theta, d=1, shocks=shocks_with(ratio))
    test, table = sb.ADF(null="finite"), sb.ADF(lags=0, null="finite")
    y = process.simulate(LENGTH, seed=seed)
    words = f"One series with a unit root, which ends at {fixed(y[-1], 1)}."
    path = sb.path_chart("One of the series", y, words, colour="green")
    cut = table(y).critical_value()
    studies = (
        sb.Study({"y": source}, {"ADF": method}, LENGTH, replications=20_000, seed=seed)
        for source, method in ((process, test), (sb.RandomWalk(), table))
    )
    for results, walks in sb.stream(*studies, first=1000):
        reference = sb.density_bars(walks.statistics("y", "ADF", LENGTH), -9, 3, 48)
        found = (
            f"The textbook's ADF rejects {percent(results.rate('y', 'ADF', LENGTH).value)} of "
            f"{results.replications:,} series, all of which have a unit root."
        )
        marks = [
            sb.density_bars(
                results.statistics("y", "ADF", LENGTH), -9, 3, 48, label="these series"
            ),
            sb.Line(reference.x, reference.y, label="table", colour="theory", theory=True),
            sb.Rule(x=cut, label="5% cut-off", colour="ink"),
        ]
        axes = sb.Axis("t-ratio", (-9, 3)), sb.Axis("density", (0, 0.56))
        yield [[path, sb.Chart(f"ADF t-ratios, n = {LENGTH}", marks, *axes, found)], sb.Text(found)]


@experiment(
    "What it mends, and what it cannot",
    {
        "phi": sb.Number("persistence", 1.0, symbol="φ", slider=(0.5, 1, 0.01)),
        "theta": THETA,
        "ratio": RATIO,
        "shift": sb.Number("level shift halfway", 0.0, slider=(0, 10, 0.5)),
        "seed": sb.SEED,
    },
    presets=[
        Preset(
            "A storm, then calm",
            {"ratio": 0.2},
            predict="Let σ fall to 0.2, which broke the table. How close to 5% is the bootstrap?",
            outcome="At n = 500 the textbook's test still rejects about 48%, and the bootstrap "
            "about 5%. It is close even in short samples.",
        ),
        Preset(
            "Steps that cancel",
            {"theta": -0.8},
            predict="Set θ = −0.8, so that the steps nearly cancel. Is the bootstrap's size 5% at "
            "every n?",
            outcome="No: about 49% at n = 50, and 5% at n = 500. A short series of this kind is "
            "almost white noise.",
        ),
        Preset(
            "Near a unit root",
            {"phi": 0.95},
            predict="Lower φ to 0.95, so that there is no unit root. How often does the bootstrap "
            "find that out from 100 values?",
            outcome="In only about 12% of samples. It mends the size, and adds no information.",
        ),
        Preset(
            "A break",
            {"shift": 8},
            start={"phi": 0.5},
            predict="These series have φ = 0.5. Shift their level once, by 8. How often does the "
            "bootstrap still see that their shocks fade?",
            outcome="Almost never at these n, and nor does the table. Neither allows for a break.",
        ),
    ],
)
def mended(phi: float, theta: float, ratio: float, shift: float, seed: int) -> Iterator[Layout]:
    process = sb.ARIMA(phi=phi, theta=theta, shocks=shocks_with(ratio), start=0)
    shifted = process + sb.LevelShift(size=shift, at=0.5)
    tests = {"bootstrap": sb.ADF(null="warp"), "textbook": sb.ADF(null="finite")}
    y = shifted.simulate(250, seed=seed)
    truth = "A unit root" if phi == 1 else "No unit root"
    path = sb.path_chart(truth, y, f"One series of 250 values, with φ = {phi:g}.", colour="green")
    for results in sb.Study({"y": shifted}, tests, SIZES, replications=10_000, seed=seed).stream():
        rates = {name: [results.rate("y", name, n) for n in SIZES] for name in tests}
        rows = [[name, *(percent(rate.value, 0) for rate in rates[name])] for name in tests]
        highest = max(rate.value for row in rates.values() for rate in row)
        chart = sb.Chart(
            "How often ADF rejects",
            [sb.Rule(y=0.05, label="5%"), *sb.rate_marks(SIZES, rates)],
            sb.Axis("n", log=True, ticks=SIZES),
            sb.Axis("", (0, 0.5 if highest < 0.48 else 1.03), percent=True),
            "; ".join(f"{row[0]}: {row[1]} at n = 50 and {row[-1]} at n = 500" for row in rows),
        )
        yield [[path, chart], sb.Table(["n", *map(str, SIZES)], rows)]
