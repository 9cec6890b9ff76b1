"""A study's results: answers, figures and tables, and saving, loading and extending them."""

import os
import secrets
import sys
from collections.abc import Mapping
from html import escape
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypedDict, Unpack

from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer
from sandbox.core.printing import Report
from sandbox.core.text import count, listing, spreadsheet_text
from sandbox.core.writing import write_file
from sandbox.montecarlo import figures, files, running, tables
from sandbox.montecarlo.answers import Answers
from sandbox.montecarlo.cells import Baseline
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.latex import latex, symbols
from sandbox.montecarlo.rechecks import Changed
from sandbox.montecarlo.rows import Levels
from sandbox.montecarlo.store import Store
from sandbox.montecarlo.tables import TableOptions
from sandbox.montecarlo.text_tables import markdown, plain
from sandbox.montecarlo.workers import Executor

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

REPLICATIONS = Integer("replications", 10_000, low=1, high=10**12)
Where = str | os.PathLike[str]


class ChartOptions(TypedDict, total=False):
    alpha: float
    x: str
    y: str | None
    null: Baseline | None
    n: int | None
    panels: str
    envelope: str | None
    quantity: str | None
    names: Mapping[str, str] | None


class Results(Answers, figures.Figures, Report):
    """Every replication of a study, with its answers, figures and tables.

    `Study.run` and `Results.load` make them.

    Attributes
    ----------
    replications : int
        How many every cell has.
    versions : dict
        Of the libraries that made the numbers.
    partial : Results or None
        The finished work of an `extend` that was stopped.
    store
        The numbers themselves, which `values` reads.

    Examples
    --------
    >>> processes = {"walk": sb.RandomWalk(), "near": sb.AR(phi=0.9)}
    >>> results = sb.Study(processes, [sb.ADF(lags=0)], n=100).run()
    >>> results.size_adjusted(null="walk").rate.round(2).tolist()
    [0.05, 0.3...]
    >>> results.save("study.zip")
    >>> sb.Results.load("study.zip").extend(to=11_000).replications
    11000
    """

    def __init__(self, store: Store, versions: Mapping[str, str] | None = None) -> None:
        super().__init__(store)
        self._versions = versions
        self.partial: Results | None = None

    @property
    def versions(self) -> Mapping[str, str]:
        return self._versions or files.current_versions()

    @property
    def provenance(self) -> str:
        """Replications, seed and how paths start, for a caption."""
        starts = dict.fromkeys(
            sample.process.start_convention for sample in self.design.samples.values()
        )
        begin = listing(list(filter(None, starts))[:4] or ["users' own processes"])
        unfinished = "" if self.complete else f" of {self.store.replications:,} so far"
        done = count(self.replications, "replication")
        return f"{done}{unfinished}, seed {self.design.seed}; {begin}."

    # Figures.

    def plot(self, kind: str = "power", **options: Unpack[ChartOptions]) -> "Figure":
        """Draw `charts` with matplotlib. The default is rejection rate against n."""
        from matplotlib import pyplot

        charts = self.charts(kind, **options)
        return figures.draw(pyplot.figure(), charts, self.provenance)

    # Tables. With `null` they are size-adjusted. Each returns its text, and writes it to `path`.

    def to_csv(
        self, path: Where | None = None, *, alpha: Levels = 0.05, null: Baseline | None = None
    ) -> str:
        """The tidy table of rates, or of estimates in a study without tests."""
        if not self.design.tests:
            return _written(tidy_csv(self.estimates()), path)
        frame = self.table(alpha) if null is None else self.size_adjusted(null, alpha)
        return _written(tidy_csv(frame), path)

    def to_markdown(self, path: Where | None = None, **options: Unpack[TableOptions]) -> str:
        """Takes the options of `to_latex`."""
        found = tables.printed(self, self.provenance, options, {})
        return _written("\n".join(map(markdown, found)), path)

    def to_latex(self, path: Where | None = None, **options: Unpack[TableOptions]) -> str:
        """Rates and estimates as tables that need only the booktabs package.

        Parameters
        ----------
        show : {"rates", "critical values", "estimates"}
            One table. Without it, the other options shape the first.
        alpha : float or list of float
        null : str or dict
            As for `size_adjusted`. The null's own cells give the actual size. For critical
            values, it names the processes that they are simulated under.
        envelope : {"c", "ct"}
            Adds `power_envelope`, with this trend, at each process's autoregressive root.
        measures : list of str
            Of estimates: "truth", "mean", "bias", "median_bias", "sd", "rmse", "coverage"
            and "length".
        rows, columns, panels : str or list of str
            Of "process", "test", "n", "alpha" and the grids' parameters; for estimates,
            "estimator", "quantity" and "measure". Those left out go where there is room.
        names : dict
            Headings for those, as text or `Math`.
        digits : int
        errors : bool
            Whether each number has its standard error.
        caption, label : str
        """
        design = self.design
        letters = symbols([*design.parameters, *design.options_of(design.methods)])
        found = tables.printed(self, self.provenance, options, letters)
        return _written("\n".join(map(latex, found)), path)

    def as_text(self) -> str:
        return "\n\n".join(map(plain, tables.printed(self, self.provenance, {}, {})))

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"

    # Keeping results, and adding to them.

    def save(self, path: Where, *, overwrite: bool = False) -> None:
        """Write every replication. Unless `overwrite`, only less of this study is replaced."""
        path = Path(path).expanduser()
        spared = None
        if path.is_file() and not overwrite and not self._contains(path):
            spared, path = path, path.with_stem(f"{path.stem}-{secrets.token_hex(3)}")
        pieces = self.store.pieces({}, self.done)
        content = files.packed(self.design, self.store.replications, pieces, self.versions)
        write_file(path, content, overwrite=True, study=True)
        if spared:
            raise InputError(
                f"{spared} holds other work, so these results went to {path} instead. To replace "
                "it, pass overwrite=True."
            )

    def _contains(self, path: Path) -> bool:
        try:
            saved = files.read(path)
        except InputError:
            return False
        same = not self.design.difference_from(saved.design)
        return same and all(
            piece.stop <= self.done[piece.sample] and self.store.holds(piece)
            for piece in saved.pieces
        )

    @classmethod
    def load(cls, path: Where) -> "Results":
        import_module("sandbox.modelling")  # a file may name its estimators
        saved = files.read(Path(path).expanduser())
        store = Store(Design.from_plain(saved.design), saved.replications, saved.pieces)
        return cls(store, saved.versions)

    def extend(
        self,
        *,
        to: int,
        workers: int | None = None,
        checkpoint: Where | None = None,
        executor: Executor | None = None,
        progress: bool = True,
    ) -> "Results":
        """New results with `to` replications in all.

        A sample of the old ones is run again, and must come out the same. After Ctrl-C or an
        error, `partial` holds the finished work, and extending again carries on from it.
        """
        if not self.design.can_run:
            raise InputError(
                "Saved results do not hold users' functions, so these cannot extend themselves. "
                "Make the study again with more replications, and call study.run(resume=results)."
            )
        store = Store(self.design, REPLICATIONS.but(low=self.replications).check(to, "to"))
        return carry_on(self, store, self.partial or self, workers, executor, checkpoint, progress)


class _Stoppable(Protocol):
    partial: Results | None


def carry_on(
    owner: _Stoppable,
    store: Store,
    earlier: Results | None,
    workers: int | None,
    executor: Executor | None,
    checkpoint: Where | None,
    progress: bool,
) -> Results:
    """Fill an empty store from `earlier` work on. A stop leaves its work in `owner.partial`."""
    name = type(owner).__name__.lower()
    try:
        start = earlier.store if earlier else None
        running.run(store, start, workers, executor, checkpoint, progress)
    except Changed as change:
        stopped = earlier is owner.partial
        raise InputError(
            f"The {'stopped run holds' if stopped else 'results hold'} other numbers than this "
            f"study gives: {change}. {files.what_changed(earlier.versions if earlier else {})} "
            f"Undo that to go on, or {f'set {name}.partial = None' if stopped else 'run a study'} "
            "to start afresh."
        ) from None
    except BaseException as stop:
        if sum(store.done.values()) > (sum(earlier.done.values()) if earlier else 0):
            owner.partial = Results(store)
        if isinstance(stop, KeyboardInterrupt):
            # On the exception too, since a chain such as load(...).extend(...) names no owner.
            owner.partial = vars(stop)["partial"] = owner.partial or earlier or Results(store)
            where = f"the checkpoint {checkpoint}" if checkpoint else f"{name}.partial"
            print(f"Stopped. Finished work is in {where}; run again to go on.", file=sys.stderr)
        raise
    if owner.partial and owner.partial.replications <= store.replications:
        owner.partial = None
    return Results(store)


def tidy_csv(frame: "DataFrame") -> str:
    """CSV in which no name can be taken for a formula."""
    safe = frame.map(lambda cell: spreadsheet_text(cell) if isinstance(cell, str) else cell)
    return safe.rename(columns=spreadsheet_text).to_csv(index=False, lineterminator="\n")


def _written(text: str, path: Where | None) -> str:
    if path is not None:
        write_file(Path(path).expanduser(), text, overwrite=True)
    return text
