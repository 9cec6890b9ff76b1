"""The numbers of every replication so far. Each sample's replications are finished in order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from sandbox.core.arrays import Ints
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.montecarlo.design import Cell, Design

SampleKey = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Piece:
    """Replications `first` to `stop - 1` of one sample, under each method."""

    sample: SampleKey
    first: int
    stop: int
    outcomes: Mapping[str, Outcome]


class Store:
    def __init__(self, design: Design, replications: int, pieces: Iterable[Piece] = ()) -> None:
        self.design, self.replications = design, replications
        self.done = dict.fromkeys(design.samples, 0)
        self._values: dict[Cell, dict[str, np.ndarray]] = defaultdict(dict)
        self._failures: dict[Cell, dict[str, list[Ints]]] = defaultdict(dict)
        for piece in pieces:
            self.add(piece)

    def add(self, piece: Piece) -> None:
        """Keep whatever part of a piece carries on from what is done."""
        start, stop = self.done[piece.sample], min(piece.stop, self.replications)
        if not piece.first <= start < stop:
            return
        for method, outcome in piece.outcomes.items():
            cell = Cell(piece.sample[0], method, piece.sample[1])
            columns = self._values[cell]
            for name, values in outcome.values.items():
                if name not in columns:
                    columns[name] = np.empty(self.replications, values.dtype)
                    if start:  # a user's function may not give every value on every path
                        columns[name][:start] = np.nan
                columns[name][start:stop] = values[start - piece.first : stop - piece.first]
            for name in columns.keys() - outcome.values.keys():
                columns[name][start:stop] = np.nan
            for reason, rows in outcome.failures.items():
                rows = rows + piece.first
                kept = rows[(rows >= start) & (rows < stop)]
                self._failures[cell].setdefault(reason, []).append(kept)
        self.done[piece.sample] = stop

    def outcome(self, cell: Cell, first: int, stop: int) -> Outcome:
        """Read-only views of a stretch of finished replications."""
        values = {name: column[first:stop] for name, column in self._values[cell].items()}
        for view in values.values():
            view.flags.writeable = False
        failures = {}
        for reason, parts in self._failures[cell].items():
            rows = np.unique(np.concatenate(parts))  # an interrupted `add` is repeated
            if len(rows := rows[(rows >= first) & (rows < stop)]):
                failures[reason] = rows - first
        return Outcome(values, failures)

    def pieces(self, since: Mapping[SampleKey, int], until: Mapping[SampleKey, int]) -> list[Piece]:
        found = []
        for (name, n), stop in until.items():
            if (first := since.get((name, n), 0)) < stop:
                cells = {method: Cell(name, method, n) for method in self.design.methods}
                outcomes = {key: self.outcome(cell, first, stop) for key, cell in cells.items()}
                found.append(Piece((name, n), first, stop, outcomes))
        return found


def check_memory(design: Design, replications: int, workers: int) -> None:
    """Refuse a study whose results and working blocks would not fit."""
    columns = sum(method.columns for method in design.methods.values())
    needed = 8 * (len(design.samples) * columns * replications + 6 * workers * design.sizes[-1])
    if needed < 2e8:
        return
    import psutil

    if needed > (free := psutil.virtual_memory().available):
        raise InputError(
            f"This study needs about {needed / 1e9:,.1f} GB of memory, and {free / 1e9:,.1f} GB is "
            "free. Use fewer replications, or split it: the same seed gives the same cells."
        )
