"""`sandbox simulate`: paths as CSV, one row a date and one column a path."""

import argparse
import ast
import contextlib
import secrets
import sys
from typing import Any

from sandbox.core.errors import InputError
from sandbox.core.text import listing
from sandbox.core.values import Value
from sandbox.processes import Process, Shocks

EXAMPLE = '"Trend(slope=0.1) + AR(phi=0.7, shocks=StudentT(5))"'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("process", help=f"a process as written in Python, such as {EXAMPLE}")
    parser.add_argument("-n", "--n", type=int, default=250, help="length of each path (250)")
    parser.add_argument("--paths", type=int, default=1, help="number of paths (1)")
    parser.add_argument("--seed", type=int, help="default: a new one, which is reported")
    parser.add_argument("--out", help="a file that does not exist yet; default: standard output")


def run(arguments: argparse.Namespace) -> None:
    process = parse_process(arguments.process)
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


def parse_process(text: str) -> Process:
    """Read names, numbers, lists and +. Nothing in the text is run."""
    try:
        process = _value(ast.parse(text.strip(), mode="eval").body)
    except InputError:
        raise
    except (SyntaxError, ValueError, TypeError, RecursionError):
        process = None
    if not isinstance(process, Process):
        raise InputError(f"Cannot read {text!r} as a process. Write it like {EXAMPLE}.")
    return process


def _value(node: ast.expr) -> Any:
    match node:
        case ast.BinOp(left, ast.Add(), right):
            return _value(left) + _value(right)
        case ast.Name(name) | ast.Attribute(ast.Name("sb"), name):
            return _named(name)()
        case ast.Call(ast.Name(name) | ast.Attribute(ast.Name("sb"), name), arguments, keywords):
            options = {str(keyword.arg): _value(keyword.value) for keyword in keywords}
            return _named(name)(*map(_value, arguments), **options)
    return ast.literal_eval(node)


def _named(name: str) -> type[Value]:
    kinds = {
        kind.__name__.lower(): kind
        for kind in Value.types.values()
        if issubclass(kind, Process | Shocks) and "__dataclass_fields__" in vars(kind)
    }
    if name.lower() not in kinds:
        known = listing((kind.__name__ for kind in kinds.values()), "or")
        raise InputError(f"There is no process or shock law called {name!r}. Use {known}.")
    return kinds[name.lower()]
