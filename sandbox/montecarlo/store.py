"""The numbers of every replication so far. Each sample's replications are finished in order."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from sandbox.core.arrays import Ints
from sandbox.core.memory import check_room
from sandbox.core.outcomes import Outcome, within_rounding
from sandbox.montecarlo.design import Cell, Design

SampleKey = tuple[str, int]


@dataclass(frozen=True, eq=False)
class Piece:
    """Replications `first` to `stop - 1` of one sample, under each method."""

    sample: SampleKey
    first: int
    stop: int
    outcomes: Mapping[str, Outcome]


class _Failures:
    """Why each replication of a cell failed. There may be as many reasons as replications."""

    def __init__(self, replications: int) -> None:
        self.codes = np.zeros(replications, np.uint32)
        self.code_of: dict[str, int] = {}
        self.reasons = [""]

    def add(self, reason: str, rows: Ints) -> None:
        if reason not in self.code_of:
            self.reasons.append(reason)
            self.code_of[reason] = len(self.reasons) - 1
        self.codes[rows] = self.code_of[reason]

    def between(self, first: int, stop: int) -> dict[str, Ints]:
        """The rows under each reason, counted from `first`."""
        codes = self.codes[first:stop]
        rows = np.flatnonzero(codes)
        rows = rows[np.argsort(codes[rows], kind="stable")]
        found, starts = np.unique(codes[rows], return_index=True)
        ends = pairwise([*starts.tolist(), len(rows)])
        return {self.reasons[code]: rows[a:b] for code, (a, b) in zip(found, ends, strict=True)}


class Store:
    def __init__(self, design: Design, replications: int, pieces: Iterable[Piece] = ()) -> None:
        self.design, self.replications = design, replications
        self.done = dict.fromkeys(design.samples, 0)
        self._values: dict[Cell, dict[str, np.ndarray]] = defaultdict(dict)
        self._failures: dict[Cell, _Failures] = {}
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
                rows = np.asarray(rows, dtype=int) + piece.first
                if cell not in self._failures:
                    self._failures[cell] = _Failures(self.replications)
                self._failures[cell].add(reason, rows[(rows >= start) & (rows < stop)])
        self.done[piece.sample] = stop

    def take(self, other: "Store") -> None:
        """Adopt the samples in which a store of the same design and size is further on."""
        for (name, n), done in other.done.items():
            if done > self.done[name, n]:
                for cell in (Cell(name, method, n) for method in self.design.methods):
                    self._values[cell] = other._values[cell]
                    self._failures.pop(cell, None)
                    if cell in other._failures:
                        self._failures[cell] = other._failures[cell]
                self.done[name, n] = done

    def holds(self, piece: Piece) -> bool:
        """Whether a piece of finished replications has the numbers here, to rounding."""
        for method, theirs in piece.outcomes.items():
            cell = Cell(piece.sample[0], method, piece.sample[1])
            ours = self.outcome(cell, piece.first, piece.stop).values
            failed = np.concatenate([np.empty(0, int), *theirs.failures.values()])
            for name, values in theirs.values.items():
                same = within_rounding(values, ours.get(name, np.nan * values), values)
                if not np.delete(same, failed).all():
                    return False
        return True

    def outcome(self, cell: Cell, first: int, stop: int) -> Outcome:
        """Read-only views of a stretch of finished replications."""
        values = {name: column[first:stop] for name, column in self._values[cell].items()}
        for view in values.values():
            view.flags.writeable = False
        failures = self._failures.get(cell)
        return Outcome(values, failures.between(first, stop) if failures else {})

    def quantities(self, method: str) -> set[str]:
        cells = (Cell(name, method, n) for name, n in self.done)
        return {name for cell in cells for name in self._values.get(cell, ())}

    def only_zeros_and_ones(self, test: str) -> bool:
        """Whether a test has given p-values alone, and none between 0 and 1."""
        if self.quantities(test) != {"pvalue"}:
            return False
        for (name, n), done in self.done.items():
            found = self._values[Cell(name, test, n)].get("pvalue", np.empty(0))[:done]
            if ((found > 0) & (found < 1)).any():
                return False
        return True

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
    working = 6 * workers * design.sizes[-1]
    advice = "Use fewer replications, or split it: the same seed gives the same cells."
    check_room(8 * (len(design.samples) * columns * replications + working), "This study", advice)
