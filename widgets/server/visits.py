"""Open pages: how many there may be, and when each one's kernel ends."""

import asyncio
import time
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from widgets.server.guard import Guard
from widgets.server.kernels import Kernels, PageKernel

PAGES_PER_BROWSER = 8
SECONDS_TO_CONNECT = 60


class Ending(IntEnum):
    """WebSocket close codes. A page comes back at once from the first, and when used otherwise."""

    LOST = 4000
    RESTING = 4001


@dataclass(eq=False)
class Visit:
    """One open page."""

    owner: str
    kernel: PageKernel | None = None
    guard: Guard = field(default_factory=lambda: Guard({}, stock=False))
    stock: bool = False  # shown by Voila's own front end
    connection: Any = None
    abandoned: bool = False  # the browser gave up before the page was sent
    last_used: float = field(default_factory=time.monotonic)
    connect_by: float = float("inf")

    def await_connection(self) -> None:
        self.connection = None
        self.connect_by = time.monotonic() + (0 if self.abandoned else SECONDS_TO_CONNECT)


class Room:
    def __init__(self, kernels: Kernels, capacity: int, idle_seconds: float) -> None:
        self.kernels = kernels
        self.capacity = capacity
        self._idle_seconds = idle_seconds
        self._visits: set[Visit] = set()
        self._ending: set[asyncio.Future[None]] = set()

    def enter(self, owner: str) -> Visit | None:
        """A place, or None if the room is full. A browser with many tabs rests its oldest."""
        theirs = [visit for visit in self._visits if visit.owner == owner]
        if len(theirs) >= PAGES_PER_BROWSER:
            self.leave(min(theirs, key=lambda visit: visit.last_used), Ending.RESTING)
        if len(self._visits) >= self.capacity:
            return None
        visit = Visit(owner)
        self._visits.add(visit)
        return visit

    async def give_kernel(self, visit: Visit) -> PageKernel | None:
        """The visit's new kernel, or None if the visitor left while it started."""
        visit.kernel = await self.kernels.take()
        if visit.abandoned or visit not in self._visits:
            self.leave(visit)
        return visit.kernel

    def find(self, kernel_id: str) -> Visit | None:
        return next((v for v in self._visits if v.kernel and v.kernel.kernel_id == kernel_id), None)

    def leave(self, visit: Visit, ending: Ending = Ending.LOST) -> None:
        self._visits.discard(visit)
        if connection := visit.connection:
            visit.connection = None
            connection.hang_up(ending)
        if kernel := visit.kernel:
            visit.kernel = None
            task = asyncio.ensure_future(self.kernels.end(kernel))
            self._ending.add(task)
            task.add_done_callback(self._ending.discard)

    async def sweep(self) -> None:
        """End the visits that are dead, abandoned or idle."""
        now = time.monotonic()
        for visit in list(self._visits):
            if not visit.kernel:
                continue
            if now > visit.connect_by or not await visit.kernel.is_alive():
                self.leave(visit)
            elif visit.connection and now - visit.last_used > self._idle_seconds:
                self.leave(visit, Ending.RESTING)

    async def close(self) -> None:
        self.capacity = 0
        for visit in list(self._visits):
            self.leave(visit)
        await asyncio.gather(*self._ending, return_exceptions=True)
        await self.kernels.end_all()
