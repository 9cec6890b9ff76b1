"""Writes the table of size in docs/tests.md. Takes about five minutes on two cores."""

import re
from pathlib import Path

import sandbox as sb

PAGE = Path(__file__).parents[1] / "docs" / "tests.md"
SIZES, SEED = [25, 100, 250], 7
DEPARTURES = {
    "Gaussian": {},
    "t(5)": {"shocks": sb.StudentT(5)},
    "GARCH": {"shocks": sb.GARCH(0.15, 0.8)},
    "σ falls": {"shocks": sb.ChangingVariance(0.2, at=0.2)},
    "θ = −0.5": {"theta": -0.5},
    "θ = −0.8": {"theta": -0.8},
}
QUICK = [
    sb.ADF(), sb.ADF(trend="ct"), sb.DFGLS(), sb.NgPerron(), sb.NgPerron(form="MPT"),
    sb.PointOptimal(), sb.PhillipsPerron(), sb.ZivotAndrews(), sb.KPSS(),
    sb.VarianceRatio(), sb.LjungBox(), sb.LjungBox(robust=True), sb.BoxPierce(), sb.McLeodLi(),
    sb.ARCHLM(), sb.JarqueBera(),
]  # fmt: skip


def verdict(y):
    return sb.joint_reading(y).adf.pvalue


def row(name: str, test, like: sb.Test, replications: int) -> str:
    d = like.null_process.traits.unit_roots
    processes = {key: sb.ARIMA(d=d, **options) for key, options in DEPARTURES.items()}
    true = {key: p for key, p in processes.items() if like.truth(p, SIZES[0]).kind == "size"}
    results = sb.Study(true, {name: test}, SIZES, replications=replications, seed=SEED).run()
    cells = [
        " · ".join(f"{100 * results.rate(key, name, n).value:.1f}" for n in SIZES if key in true)
        for key in DEPARTURES
    ]
    return f"| {' | '.join([f'`{name}`', *cells])} |"


def main() -> None:
    rows = [row(repr(test), test, test, 100_000) for test in QUICK]
    for kind in sb.ADF, sb.DFGLS, sb.NgPerron, sb.PhillipsPerron:
        test = kind(null="bootstrap")
        rows.append(row(repr(test), test.replace(null_replications=199), test, 5000))
    rows.append(row("joint_reading", verdict, sb.ADF(), 2000))
    table = "\n".join([f"| test | {' | '.join(DEPARTURES)} |", "|---" * 7 + "|", *rows, ""])
    text = re.sub(
        r"^\| test \| Gaussian.*\n(\|.*\n)*", lambda _: table, PAGE.read_text("utf-8"), flags=re.M
    )
    PAGE.write_text(text, "utf-8", newline="\n")


if __name__ == "__main__":
    main()
