"""Running a study's tasks: in this thread, on all cores, or on an executor."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from typing import Any, Protocol

from tqdm import tqdm

from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer
from sandbox.montecarlo.checkpoints import Checkpoint
from sandbox.montecarlo.store import Store, check_memory
from sandbox.montecarlo.tasks import Planner, Task


class Executor(Protocol):
    """A `concurrent.futures` executor, or a Dask Client."""

    @property
    def submit(self) -> Callable[..., object]: ...


WORKERS = Integer("workers", 1, low=1, high=100_000)
LOCAL_SECONDS, REMOTE_SECONDS = 0.03, 0.4  # the length of a task
WORTH_STARTING_PROCESSES = 6.0  # seconds of work left; each must import everything afresh


def run(store: Store, workers: int | None, executor: Any, checkpoint: Any, progress: bool) -> None:
    """Fill the store. Whatever stops the run, finished work reaches the checkpoint."""
    import loky

    design = store.design
    if executor is not None and not hasattr(executor, "submit"):
        raise InputError(f"executor must be a Dask Client or an Executor, not {executor!r}.")
    cores = loky.cpu_count() if workers is None else WORKERS.check(workers)
    check_memory(design, store.replications, cores if executor is None else 0)
    with ExitStack() as stack:
        saver = stack.enter_context(Checkpoint(checkpoint, store)) if checkpoint else None
        planner = Planner(store)
        bar = stack.enter_context(_progress_bar(store, progress))

        def record(task: Task, group: Any, result: Any) -> None:
            planner.record(task, group, result)
            bar.update(task.count * len(task.samples))
            if saver:
                saver.save_if_due()

        def work_here(going_on: Callable[[], bool]) -> None:
            while going_on() and (found := planner.next_task(LOCAL_SECONDS, store.replications)):
                record(*found, found[0]())

        if executor is not None:
            _farm_out(planner, record, *_remote(executor, workers or cores), REMOTE_SECONDS)
        elif cores == 1:
            work_here(lambda: True)
        elif design.calls_python:
            # Python functions hold the GIL, so they need processes, if the wait is worth it.
            trial_ends = time.monotonic() + 1
            work_here(lambda: time.monotonic() < trial_ends)
            work_here(lambda: planner.seconds_left() < WORTH_STARTING_PROCESSES)
            pool = stack.enter_context(_processes(cores))
            _farm_out(planner, record, pool.submit, lambda: cores, REMOTE_SECONDS, cancel=False)
        else:
            for method in design.methods.values():
                for n in design.sizes:
                    method.prepare(n)  # once, and where Ctrl-C can reach it
            pool = ThreadPoolExecutor(cores)
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
            _farm_out(planner, record, pool.submit, lambda: cores, LOCAL_SECONDS)


def _farm_out(
    planner: Planner,
    record: Callable[..., None],
    submit: Callable[..., Any],
    capacity: Callable[[], int],
    seconds: float,
    cancel: bool = True,
) -> None:
    """Keep the workers busy, and take results in the order that they were handed out.

    On a stop, `cancel` withdraws the waiting tasks. loky cannot kill a pool that holds such tasks.
    """
    pending: deque[tuple[Task, Any, Any]] = deque()
    room, asked = 0, -float("inf")
    try:
        while True:
            if time.monotonic() - asked > 2:  # a cluster may grow or shrink
                room, asked = 3 * max(capacity(), 1), time.monotonic()
            # Tasks shrink towards the end, since other workers stand idle during the last.
            length = min(max(planner.seconds_left() / room, seconds / 10), seconds)
            while len(pending) < room and (
                found := planner.next_task(length, planner.store.replications)
            ):
                pending.append((*found, submit(found[0])))
            if not pending:
                return
            # Short waits let Ctrl-C through on Windows.
            if wait([pending[0][2]], timeout=0.25).done:
                task, group, future = pending.popleft()
                record(task, group, future.result())
    except CancelledError:
        raise ConnectionError(
            "The executor dropped its tasks, as happens when a scheduler goes away. Finished work "
            "is kept; run again to go on."
        ) from None
    finally:
        for *_, future in pending if cancel else ():
            future.cancel()


def _remote(executor: Any, workers: int) -> tuple[Callable[..., Any], Callable[[], int]]:
    """How to submit to a user's executor, and how many tasks it can run at once."""
    if hasattr(executor, "get_executor"):
        if not executor.nthreads():
            print("The Dask scheduler has no workers yet. Waiting for one.", file=sys.stderr)
        pool = executor.get_executor(pure=False)
        return pool.submit, lambda: sum(executor.nthreads().values())
    import cloudpickle

    def submit(task: Task) -> Any:
        # The standard library's own pickling cannot send lambdas or notebook functions.
        return executor.submit(_unpack_and_run, cloudpickle.dumps(task))

    return submit, lambda: getattr(executor, "_max_workers", workers)


def _unpack_and_run(packed: bytes) -> Any:
    import cloudpickle

    return cloudpickle.loads(packed)()


@contextmanager
def _processes(count: int) -> Iterator[Any]:
    import loky

    from sandbox.core.children import end_with

    pool = loky.ProcessPoolExecutor(
        count,
        initializer=end_with,
        initargs=(os.getpid(),),
        env=dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    )
    try:
        yield pool
    finally:
        pool.shutdown(kill_workers=True)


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
