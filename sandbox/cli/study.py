"""`sandbox study`: run a design file, and write its tables and figures."""

import argparse
import logging
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from sandbox.core.errors import InputError
from sandbox.core.printing import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("design", type=Path, help="a TOML design file")
    add("--out", type=Path, required=True, metavar="DIR", help="for results and the checkpoint")
    add("--workers", type=int, metavar="N", help="default: all cores")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler, such as tcp://node1:8786")
    add("--overwrite", action="store_true", help="replace the results that DIR already holds")


def run(arguments: argparse.Namespace) -> None:
    from sandbox.montecarlo.design_file import read_design
    from sandbox.montecarlo.outputs import NAMES, write_outputs

    study, alphas, null = read_design(arguments.design)
    folder: Path = arguments.out
    # results.zip is written last, so without it the other files are from an unfinished run.
    resuming = (folder / "checkpoint").exists() and not (folder / "results.zip").exists()
    held = [name for name in NAMES if (folder / name).exists()]
    if held and not (resuming or arguments.overwrite):
        raise InputError(f"{folder} already holds {held[0]}. Give another --out, or --overwrite.")
    with _cluster(arguments.scheduler) as client:
        options = {"workers": arguments.workers, "executor": client}
        results = study.run(checkpoint=folder / "checkpoint", **options)
    write_outputs(results, folder, alphas, null)
    print(printable(f"{results}\n\nTables and figures are in {folder}."))


def _cluster(address: str | None) -> Any:
    if address is None:
        return nullcontext()
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask: pip install "dask[distributed]".') from None
    # A lost scheduler gets our own message, in place of the tracebacks that Dask logs.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {error}") from None
