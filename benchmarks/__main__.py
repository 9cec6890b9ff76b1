"""`python -m benchmarks [SUBJECT ...]` prints each subject's times as a Markdown table."""

import argparse
import os
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Row


def duration(seconds: float) -> str:
    for unit, size in (("s", 1.0), ("ms", 1e-3)):
        if seconds >= size:
            return f"{seconds / size:.3g} {unit}" if seconds < 999 * size else f"{seconds:.0f} s"
    return f"{seconds * 1e6:.3g} µs"


def ratio(value: float) -> str:
    return f"{value:,.0f}×" if value >= 20 else f"{value:.{1 if value >= 2 else 2}f}×"


def line(row: Row) -> str:
    peers = [f"{name} {ratio(time / row.seconds)}" for name, time in row.peers.items()]
    aims = [
        (f"{name} {aim:g}×", row.peers[name] / row.seconds >= aim)
        for name, aim in row.targets.items()
    ]
    if row.limit < float("inf"):
        aims.append((duration(row.limit), row.seconds <= row.limit))
    targets = [words if met else f"**{words}: missed**" for words, met in aims]
    work = f"{row.work} ({row.note})" if row.note else row.work
    return f"| {work} | {duration(row.seconds)} | {', '.join(peers)} | {', '.join(targets)} |"


def main() -> None:
    files = sorted(Path(__file__).parent.glob("[!_]*.py"))
    subjects = [file.stem for file in files if "def measure(" in file.read_text(encoding="utf-8")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", help=f"any of {', '.join(subjects)}; default all")
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"  # one core each
    for subject in parser.parse_args().subjects or subjects:
        print(f"\n### {subject}\n\n| work | time | times faster than | target |\n|---|---|---|---|")
        for row in import_module(f"benchmarks.{subject}").measure():
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
