"""`sandbox simulate`: paths as CSV, one row a date and one column a path."""

import argparse
import contextlib
import secrets
import sys

from sandbox.core.expressions import parse
from sandbox.processes import Process

EXAMPLE = '"Trend(slope=0.1) + AR(phi=0.7, shocks=StudentT(5))"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("process", help=f"a process as written in Python, such as {EXAMPLE}")
    parser.add_argument("-n", "--n", type=int, default=250, help="length of each path (250)")
    parser.add_argument("--paths", type=int, default=1, help="number of paths (1)")
    parser.add_argument("--seed", type=int, help="default: a new one, which is reported")
    parser.add_argument("--out", help="a file that does not exist yet; default: standard output")


def run(arguments: argparse.Namespace) -> None:
    process = parse(arguments.process, Process, "a process", EXAMPLE)
    seed = secrets.randbelow(10**9) if arguments.seed is None else arguments.seed
    paths = process.simulate(arguments.n, paths=arguments.paths, seed=seed)
    names = ["y"] if len(paths) == 1 else [f"y{k}" for k in range(1, len(paths) + 1)]
    with contextlib.ExitStack() as stack:
        out = sys.stdout
        if arguments.out:
            out = stack.enter_context(open(arguments.out, "x", encoding="utf-8"))  # noqa: PTH123
        out.write(",".join(["t", *names]) + "\n")
        step = max(1, 100_000 // len(paths))
        for first in range(0, arguments.n, step):
            rows = enumerate(paths[:, first : first + step].T.tolist(), first + 1)
            out.write("".join(f"{t},{','.join(map(repr, row))}\n" for t, row in rows))
    if arguments.seed is None:
        print(f"Repeat these paths with --seed {seed}.", file=sys.stderr)
