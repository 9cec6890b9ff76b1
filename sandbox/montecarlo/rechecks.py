"""Whether a study still gives the numbers that it stored, told by running some of them again.

No reading of code can tell: a function may depend on a global, a file, or another release of a
library. So no work is added to a store until a sample of each of its cells has come out the same.
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import cycle, islice, repeat, zip_longest
from typing import NamedTuple

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome, within_rounding
from sandbox.core.text import listing
from sandbox.montecarlo.descriptions import holds_users_code
from sandbox.montecarlo.design import Cell
from sandbox.montecarlo.store import Store
from sandbox.montecarlo.tasks import Done, Task

FEWEST = 4  # replications run again in a cell, however slow
SHARE, SPARE_SECONDS = 0.05, 2.0  # a sample may cost this share of the stored work, or this long
REPEATS = 30  # of replications that differ, to learn whether the code has randomness of its own
NUDGED, NUDGES = 7, 8  # replications, and runs of each, that show what rounding can do
FAILED = ""  # the column that is 1 where a replication failed

Columns = dict[str, Floats]


class Changed(InputError):
    """Stored work is not what its study gives now. Whoever holds the work adds the advice."""


class Stretch(NamedTuple):
    cell: Cell
    first: int
    length: int = 1


class Difference(NamedTuple):
    at: Stretch
    quantity: str
    was: float
    now: float

    def is_within(self, runs: list[Columns]) -> bool:
        """Whether other runs of this replication stray from it on something like this scale."""
        others = np.array([_column(run, self.quantity)[0] for run in runs])
        if not math.isfinite(self.was - self.now):
            return bool((np.isfinite(others) != math.isfinite(self.now)).any())
        return bool((abs(others - self.now) >= abs(self.was - self.now) / 100).any())

    def __str__(self) -> str:
        process, method, n = self.at.cell
        where = f"in replication {self.at.first} of {process} at n = {n:,}, {method}"
        if self.quantity == FAILED:
            return f"{where} {'failed, and now does not' if self.was else 'now fails, and did not'}"
        was, now = (f"{x:.12g}".replace("nan", "nothing") for x in (self.was, self.now))
        return f"{where} gave {was} for {self.quantity!r}, and now gives {now}"


def recheck(store: Store, perform: Callable[[list[Task]], list[Done]]) -> None:
    """Raise Changed unless the store's design gives its numbers. `perform` does tasks in order."""
    check = _Recheck(store, perform)
    check.run(at for cell in check.cells for at in check.telltales(cell))
    sample = [at for cell in check.cells for at in check.sample(cell)]
    check.run(sample)
    for method, differences in check.differences.items():
        if differences:
            check.judge(differences, [at for at in sample if at.cell.method == method])


class _Recheck:
    def __init__(self, store: Store, perform: Callable[[list[Task]], list[Done]]) -> None:
        self.store, self.design, self.perform = store, store.design, perform
        self.cells = {
            Cell(name, method, n): done
            for (name, n), done in store.done.items()
            for method in self.design.methods
            if done
        }
        methods, samples = self.design.methods, self.design.samples
        self.users_methods = {name for name in methods if holds_users_code(methods[name])}
        self.users_samples = {key for key in samples if holds_users_code(samples[key].process)}
        self.seconds: dict[Cell, float] = defaultdict(lambda: math.inf)  # for one replication
        self.found: dict[Stretch, Columns] = {}
        self.differences: dict[str, list[Difference]] = defaultdict(list)

    # What to run again.

    def is_users(self, cell: Cell) -> bool:
        return cell.method in self.users_methods or (cell.process, cell.n) in self.users_samples

    def telltales(self, cell: Cell) -> list[Stretch]:
        """What a blind sample would miss: failures, and the extremes of a user's numbers."""
        done = self.cells[cell]
        stored, most = self.store.outcome(cell, 0, done), min(max(done // 50, FEWEST), 40)
        failed = _in_turn(rows[:most] for rows in islice(stored.failures.values(), most))
        columns = stored.values.values() if self.is_users(cell) else ()
        extremes = _in_turn(end for column in columns for end in _ends(column, most))
        return [Stretch(cell, row) for row in _in_turn([failed[:most], extremes])[:most]]

    def sample(self, cell: Cell) -> list[Stretch]:
        """Stretches spread over the stored work, whatever their numbers.

        Errors shrink as √done, so that is how the sample grows. A change that moves a decision
        in a few paths shows in no others, so a user's decisions get more.
        """
        done, users = self.cells[cell], self.is_users(cell)
        early = self.store.outcome(cell, 0, min(done, 200)).values.values()
        decisions = users and all(len(np.unique(column)) <= 10 for column in early)
        spare = SPARE_SECONDS / len(self.cells) / self.seconds[cell]
        wanted = (20 if decisions else 3) * math.sqrt(done)
        size = int(min(max(min(wanted, max(SHARE * done, spare)), FEWEST), done))
        if not users and self.design.methods[cell.method].quick:
            return [Stretch(cell, done - size, size)]  # a call costs more than its replications
        parts = min(max(size // 4, 2), size, 16)  # which workers can share
        starts = [done * part // parts for part in range(parts + 1)]
        return [
            Stretch(cell, starts[part], min(-(-size // parts), starts[part + 1] - starts[part]))
            for part in range(parts)
        ]

    # Running and comparing.

    def task(self, at: Stretch, nudge: int) -> Task:
        design, (process, method, n) = self.design, at.cell
        samples, methods = [design.samples[process, n]], {method: design.methods[method]}
        return Task(samples, methods, design.seed, at.first, at.length, design.calls_python, nudge)

    def compute(self, stretches: list[Stretch], nudges: Iterable[int] = repeat(0)) -> list[Columns]:
        tasks, found = list(map(self.task, stretches, nudges)), []
        for at, done in zip(stretches, self.perform(tasks), strict=True):
            self.seconds[at.cell] = min(self.seconds[at.cell], max(done.seconds, 1e-6) / at.length)
            blocks = [(p.outcomes[at.cell.method], p.first - at.first) for p in done.pieces]
            found.append(_columns(blocks, at.length))
        return found

    def stored(self, at: Stretch) -> Columns:
        outcome = self.store.outcome(at.cell, at.first, at.first + at.length)
        return _columns([(outcome, 0)], at.length)

    def run(self, stretches: Iterable[Stretch]) -> None:
        stretches = list(stretches)
        for at, now in zip(stretches, self.compute(stretches), strict=True):
            self.found[at] = now
            self.differences[at.cell.method] += self.compare(at, self.stored(at), now)

    def compare(self, at: Stretch, was: Columns, now: Columns) -> list[Difference]:
        """The first few differences beyond rounding in each quantity."""
        differences = []
        for name in dict.fromkeys([*was, *now]):
            old, new = _both(was, now, name)
            if not np.array_equal(old, new, equal_nan=True):
                early = self.store.outcome(at.cell, 0, min(self.cells[at.cell], 200)).values
                same = within_rounding(old, new, early.get(name, old))
                differences += [
                    Difference(Stretch(at.cell, at.first + row), name, old.item(row), new.item(row))
                    for row in np.flatnonzero(~same)[:REPEATS].tolist()
                ]
        return differences

    # Telling a change from chance.

    def judge(self, differences: list[Difference], sample: list[Stretch]) -> None:
        """Refuse one method's differences, unless its own randomness or rounding explains them."""
        method = differences[0].at.cell.method
        random = self.random_quantities(differences) if method in self.users_methods else set()
        self.blame_rounding([each for each in differences if each.quantity not in random])
        if not random:
            return
        again = dict(zip(sample, self.compute(sample), strict=True))
        words = {name: "failures" if name == FAILED else repr(name) for name in sorted(random)}
        for name, what in words.items():
            if self.has_moved(name, again):
                raise Changed(f"{method} has randomness of its own, but {what} moved beyond that")
        print(
            f"{method} does not repeat its {listing(words.values())} on the same path, so only a "
            "large change in it would be seen.",
            file=sys.stderr,
        )

    def blame_rounding(self, differences: list[Difference]) -> None:
        """Refuse, unless moving the paths' last bits does about as much in most of them.

        On another processor, a search on a flat likelihood ends elsewhere, and now and then fails.
        """
        by_row: dict[Stretch, list[Difference]] = defaultdict(list)
        for each in differences:
            by_row[each.at].append(each)
        rows = list(by_row)[:: max(len(by_row) // NUDGED, 1)][:NUDGED]
        trials = [at for at in rows for _ in range(NUDGES)]
        runs = iter(self.compute(trials, cycle(range(1, NUDGES + 1))))
        unexplained = []
        for at in rows:
            nudged = list(islice(runs, NUDGES))
            unexplained += [each for each in by_row[at] if not each.is_within(nudged)][:1]
        if 2 * len(unexplained) > len(rows):
            raise Changed(unexplained[0])

    def random_quantities(self, differences: list[Difference]) -> set[str]:
        """Those that vary on one path. If the first does not, no more time is spent."""
        names: set[str] = set()
        for name in dict.fromkeys(each.quantity for each in differences):
            if name not in names:
                names |= self.unsteady([each for each in differences if each.quantity == name])
                if not names:
                    break
        return names

    def unsteady(self, differences: list[Difference]) -> set[str]:
        """The quantities that vary when replications that differed are run several times more."""
        trials = list(islice(cycle(differences[: REPEATS // 3]), REPEATS))
        firsts: dict[Stretch, Columns] = {}
        names = set()
        for trial, now in zip(trials, self.compute([each.at for each in trials]), strict=True):
            first = firsts.setdefault(trial.at, now)
            before = first | {trial.quantity: np.array([trial.now])}
            names |= {each.quantity for each in self.compare(trial.at, before, now)}
        return names

    def has_moved(self, name: str, again: Mapping[Stretch, Columns]) -> bool:
        """Sign tests of level and scatter: unchanged, stored and new numbers are exchangeable."""
        runs = [(self.stored(at), self.found[at], again[at]) for at in again]
        was, now, other = (
            np.concatenate([_column(columns, name) for columns in run])
            for run in zip(*runs, strict=True)
        )
        with np.errstate(invalid="ignore"):
            gaps = was - other, abs(was - now) - abs(other - now)
        signs = (np.sign(gap[~np.isnan(gap)]) for gap in gaps)
        return any(abs(s.sum()) > 4.5 * math.sqrt(np.count_nonzero(s)) for s in signs)


def _in_turn(lists: Iterable[Iterable[int]]) -> list[int]:
    """The first of each, then the second of each, and so on, without repeats."""
    rows = (row for group in zip_longest(*lists) for row in group if row is not None)
    return list(dict.fromkeys(map(int, rows)))


def _ends(column: np.ndarray, most: int) -> list[np.ndarray]:
    """The rows of the highest values and of the lowest, the most extreme first."""
    ends, most = [], min(most, len(column))
    for values in -column.astype(float), column.astype(float):
        rows = np.argpartition(values, most - 1)[:most]
        ends.append(rows[np.argsort(values[rows])])
    return ends


def _columns(blocks: list[tuple[Outcome, int]], length: int) -> Columns:
    """Outcomes, each with its first row, end to end. Why a path failed is left out."""
    columns = {FAILED: np.zeros(length)}
    for outcome, first in blocks:
        for rows in outcome.failures.values():
            columns[FAILED][first + np.asarray(rows, dtype=int)] = 1
        for name, values in outcome.values.items():
            columns.setdefault(name, np.full(length, np.nan))[first : first + len(values)] = values
    return columns


def _column(columns: Columns, name: str) -> Floats:
    return columns[name] if name in columns else np.full_like(columns[FAILED], np.nan)


def _both(was: Columns, now: Columns, name: str) -> tuple[Floats, Floats]:
    """A quantity then and now, on the paths that failed neither time."""
    if name == FAILED:
        return was[name], now[name]
    failed = was[FAILED] + now[FAILED] > 0
    return np.where(failed, 0, _column(was, name)), np.where(failed, 0, _column(now, name))
