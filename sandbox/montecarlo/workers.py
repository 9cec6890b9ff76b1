"""Where tasks are done: in this thread, on all cores, or on an executor."""

import os
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import Any, Protocol

from sandbox.core.errors import InputError
from sandbox.core.parameters import Integer
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.tasks import Errands, Planner


class Executor(Protocol):
    """A `concurrent.futures` executor, or a Dask Client."""

    @property
    def submit(self) -> Callable[..., object]: ...


WORKERS = Integer("workers", 1, low=1, high=100_000)
LOCAL_SECONDS, REMOTE_SECONDS = 0.03, 0.4  # the length of a task
WORTH_STARTING_PROCESSES = 6.0  # seconds of work left; each must import everything afresh

Plan = Planner | Errands


class Workers(ExitStack):
    """Pools start when they are first needed, and end on leaving."""

    def __init__(self, design: Design, workers: int | None, executor: Any) -> None:
        import loky

        super().__init__()
        if executor is not None and not hasattr(executor, "submit"):
            raise InputError(f"executor must be a Dask Client or an Executor, not {executor!r}.")
        self.design, self.executor = design, executor
        self.cores = loky.cpu_count() if workers is None else WORKERS.check(workers)

    def work(self, plan: Plan, record: Callable[..., None]) -> None:
        """Do all that a plan hands out, and `record` each result in that order."""

        def here(going_on: Callable[[], bool]) -> None:
            while going_on() and (found := plan.next_task(LOCAL_SECONDS)):
                record(*found, found[0]())

        if self.executor is not None:
            _farm_out(plan, record, *self._remote, REMOTE_SECONDS)
        elif self.cores == 1:
            here(lambda: True)
        elif self.design.calls_python:
            # Python functions hold the GIL, so they need processes, if the wait is worth it.
            trial_ends = time.monotonic() + 1
            here(lambda: time.monotonic() < trial_ends)
            here(lambda: plan.seconds_left() < WORTH_STARTING_PROCESSES)
            submit = self._processes.submit
            _farm_out(plan, record, submit, lambda: self.cores, REMOTE_SECONDS, cancel=False)
        else:
            _farm_out(plan, record, self._threads.submit, lambda: self.cores, LOCAL_SECONDS)

    @cached_property
    def _remote(self) -> tuple[Callable[..., Any], Callable[[], int]]:
        return _remote(self.executor, self.cores)

    @cached_property
    def _processes(self) -> Any:
        return self.enter_context(_processes(self.cores))

    @cached_property
    def _threads(self) -> ThreadPoolExecutor:
        for method in self.design.methods.values():
            for n in self.design.sizes:
                method.prepare(n)  # once, and where Ctrl-C can reach it
        pool = ThreadPoolExecutor(self.cores)
        self.callback(pool.shutdown, wait=False, cancel_futures=True)
        return pool


def _farm_out(
    plan: Plan,
    record: Callable[..., None],
    submit: Callable[..., Any],
    capacity: Callable[[], int],
    seconds: float,
    cancel: bool = True,
) -> None:
    """Keep the workers busy, and take results in the order that they were handed out.

    On a stop, `cancel` withdraws the waiting tasks. loky cannot kill a pool that holds such tasks.
    """
    pending: deque[tuple[Any, Any, Any]] = deque()
    room, asked = 0, -float("inf")
    try:
        while True:
            if time.monotonic() - asked > 2:  # a cluster may grow or shrink
                room, asked = 3 * max(capacity(), 1), time.monotonic()
            # Tasks shrink towards the end, since other workers stand idle during the last.
            length = min(max(plan.seconds_left() / room, seconds / 10), seconds)
            while len(pending) < room and (found := plan.next_task(length)):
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

    def submit(task: Callable[[], Any]) -> Any:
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
