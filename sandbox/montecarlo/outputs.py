"""The folder of tables and figures that `sandbox study` writes."""

from contextlib import suppress
from pathlib import Path

from sandbox.charts.drawing import image
from sandbox.core.errors import InputError
from sandbox.montecarlo.cells import Null
from sandbox.montecarlo.figures import KIND
from sandbox.montecarlo.results import Results, tidy_csv

NAMES = [
    "results.zip",
    *(f"{stem}.{kind}" for stem in ("table", "size-adjusted") for kind in ("csv", "md", "tex")),
    *(f"{stem}.csv" for stem in ("size-check", "estimates", "failures")),
    *(f"{kind}.pdf" for kind in KIND.options),
]


def write_outputs(results: Results, folder: Path, alphas: list[float], null: Null | None) -> None:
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
    x = design.parameters[0] if design.parameters and len(design.sizes) == 1 else "n"
    alpha = 0.05 if 0.05 in alphas else alphas[0]
    for kind in KIND.options:
        with suppress(InputError):  # not every figure suits every design
            under = null if kind == "size-power" else None
            charts = results.charts(kind, alpha=alpha, x=x, null=under)
            (folder / f"{kind}.pdf").write_bytes(image(charts, "pdf", results.provenance))
    results.save(folder / "results.zip")
