"""The folder of tables and figures that `sandbox study` writes."""

import io
from contextlib import suppress
from pathlib import Path

from matplotlib.figure import Figure

from sandbox.core.errors import InputError
from sandbox.core.writing import Content, check_target, write_files
from sandbox.montecarlo import files
from sandbox.montecarlo.cells import Baseline
from sandbox.montecarlo.figures import KIND, draw
from sandbox.montecarlo.results import Results, tidy_csv

RESULTS = "results.zip"
NAMES = [
    RESULTS,
    *(f"{stem}.{kind}" for stem in ("table", "size-adjusted") for kind in ("csv", "md", "tex")),
    *(f"{stem}.csv" for stem in ("size-check", "estimates", "failures")),
    *(f"{kind}.pdf" for kind in (*KIND.options, "size-adjusted")),
]


def check_folder(folder: Path, overwrite: bool, design: Path) -> None:
    """Refuse before the work what `write_outputs` would refuse after it."""
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give a folder for --out.")
    for name in NAMES:
        if (folder / name).exists() and not overwrite:
            raise InputError(f"{folder} already holds {name}. Give another --out, or --overwrite.")
        check_target(folder / name, overwrite=overwrite, inputs=[design], study=name == RESULTS)


def write_outputs(
    results: Results, folder: Path, alphas: list[float], null: Baseline | None, overwrite: bool
) -> list[str]:
    """Replace an earlier run's files, all or none. Gives the names of look-alikes left."""
    made: dict[str, Content] = {**_tables(results, alphas, null), **_figures(results, alphas, null)}
    gone = dict.fromkeys(name for name in _earlier_outputs(folder) if name not in made)
    pieces = results.store.pieces({}, results.done)
    saved = files.packed(results.design, results.replications, pieces, outputs=list(made))
    contents = {**gone, **made, RESULTS: saved}
    paths = {folder / name: content for name, content in contents.items()}
    write_files(paths, overwrite=overwrite, studies=[folder / RESULTS])
    return [name for name in NAMES if name not in contents and (folder / name).exists()]


def _earlier_outputs(folder: Path) -> list[str]:
    """The files that the run before wrote. No others are ever deleted."""
    try:
        written = files.read(folder / RESULTS).outputs
    except InputError:
        return []
    return [name for name in NAMES if name in written]


def _tables(results: Results, alphas: list[float], null: Baseline | None) -> dict[str, str]:
    texts = {}
    for stem, under in {"table": None, **({"size-adjusted": null} if null else {})}.items():
        texts[f"{stem}.csv"] = results.to_csv(alpha=alphas, null=under)
        texts[f"{stem}.md"] = results.to_markdown(alpha=alphas, null=under)
        texts[f"{stem}.tex"] = results.to_latex(alpha=alphas, null=under)
    frames = results.size_check(alphas), results.estimates(), results.failures()
    for stem, frame in zip(("size-check", "estimates", "failures"), frames, strict=True):
        if len(frame):
            texts[f"{stem}.csv"] = tidy_csv(frame)
    return texts


def _figures(results: Results, alphas: list[float], null: Baseline | None) -> dict[str, bytes]:
    pictures = {}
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
            pdf = io.BytesIO()
            draw(Figure(), charts, results.provenance).savefig(pdf, format="pdf")
            pictures[f"{stem}.pdf"] = pdf.getvalue()
    return pictures
