"""Filling a store: checking the work that it starts from, and then doing the rest."""

import sys
from contextlib import ExitStack
from typing import Any

from tqdm import tqdm

from sandbox.montecarlo.checkpoints import Checkpoint
from sandbox.montecarlo.rechecks import recheck
from sandbox.montecarlo.store import Store, check_memory
from sandbox.montecarlo.tasks import Done, Group, Planner, Task
from sandbox.montecarlo.workers import Workers


def run(
    store: Store,
    earlier: Store | None,
    workers: int | None,
    executor: Any,
    checkpoint: Any,
    progress: bool,
) -> None:
    """Fill an empty store. Whatever stops the run, finished work reaches the checkpoint.

    The store takes the `earlier` work, and the checkpoint's, only once that has been rechecked
    by the same workers that will add to it.
    """
    with ExitStack() as stack:
        crew = stack.enter_context(Workers(store.design, workers, executor))
        check_memory(store.design, store.replications, crew.cores if executor is None else 0)
        if earlier:
            kept = Store(store.design, store.replications, earlier.pieces({}, earlier.done))
            recheck(kept, crew.perform)
            store.take(kept)
        saver = None
        if checkpoint:
            using = Checkpoint(checkpoint, store).in_use(lambda found: recheck(found, crew.perform))
            saver = stack.enter_context(using)
        planner = Planner(store)
        bar = stack.enter_context(_progress_bar(store, progress))

        def record(task: Task, group: Group, done: Done) -> None:
            planner.record(task, group, done)
            bar.update(task.count * len(task.samples))
            if saver:
                saver.save_if_due()

        crew.work(planner, record)


def _progress_bar(store: Store, shown: bool) -> Any:
    live = sys.stderr.isatty() or "ipykernel" in sys.modules
    return tqdm(
        total=store.replications * len(store.done),
        initial=sum(store.done.values()),
        bar_format="{l_bar}{bar}| {n_fmt}/{total_fmt} paths, {remaining} left",
        unit_scale=True,
        smoothing=0.02,
        delay=0.5 if live else 5,
        mininterval=0.2 if live else 5,
        disable=not shown,
    )
