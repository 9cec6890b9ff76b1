"""The folder of tables and figures that `sandbox study` writes."""

from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure

from sandbox.core.errors import InputError
from sandbox.montecarlo.cells import Baseline
from sandbox.montecarlo.figures import KIND, draw
from sandbox.montecarlo.results import Results, tidy_csv

NAMES = [
    "results.zip",
    *(f"{stem}.{kind}" for stem in ("table", "size-adjusted") for kind in ("csv", "md", "tex")),
    *(f"{stem}.csv" for stem in ("size-check", "estimates", "failures")),
    *(f"{kind}.pdf" for kind in (*KIND.options, "size-adjusted")),
]


def write_outputs(
    results: Results, folder: Path, alphas: list[float], null: Baseline | None
) -> None:
    for name in NAMES:
        (folder / name).unlink(missing_ok=True)  # so that none is left from another run
    for stem, under in {"table": None, **({"size-adjusted": null} if null else {})}.items():
        results.to_csv(folder / f"{stem}.csv", alpha=alphas, null=under)
        results.to_markdown(folder / f"{stem}.md", alpha=alphas, null=under)
        results.to_latex(folder / f"{stem}.tex", alpha=alphas, null=under)
    frames = results.size_check(alphas), results.estimates(), results.failures()
    for stem, frame in zip(("size-check", "estimates", "failures"), frames, strict=True):
        if len(frame):
            (folder / f"{stem}.csv").write_text(tidy_csv(frame), encoding="utf-8")
    design = results.design
    samples = design.samples.values()
    # Curves run along n, or else along the first numerical parameter that varies.
    entries = {
        name: {s.parameters.get(name) for s in samples} - {None} for name in design.parameters
    }
    varying = [k for k, v in entries.items() if len(v) > 1 and str not in map(type, v)]
    x = varying[0] if varying and len(design.sizes) == 1 else "n"
    alpha = 0.05 if 0.05 in alphas else alphas[0]
    wanted = {kind: (kind, null if kind == "size-power" else None) for kind in KIND.options}
    for stem, (kind, under) in (
        wanted | ({"size-adjusted": ("power", null)} if null else {})
    ).items():
        with suppress(InputError):  # not every figure suits every design
            charts = results.charts(kind, alpha=alpha, x=x, null=under)
            draw(Figure(), charts, results.provenance).savefig(folder / f"{stem}.pdf")
    results.save(folder / "results.zip")
