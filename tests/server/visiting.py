"""Helpers for tests that visit a server without a browser."""

import asyncio
import functools
import time
from concurrent.futures import ThreadPoolExecutor

import psutil

from benchmarks.visitor import Visitor


def asynchronous(test):
    """Run a coroutine test in a thread: Playwright may own the main thread's event loop."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, asyncio.wait_for(test(*args, **kwargs), 150)).result()

    return run


def visitor_of(site):
    return Visitor(site.home, site.token)


async def ask(visitor, **content):
    """Put a question to the page's probe widget, and return its answer."""
    visitor.tell(visitor.widgets[0]["comm"], method="custom", content=content)
    return (await visitor.comm_data("custom"))["content"]


async def closing_code(visitor):
    while await visitor.socket.read_message() is not None:
        pass
    return visitor.socket.close_code


def wait_until_ended(*pids):
    def alive(pid):
        try:
            return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + 60
    while any(map(alive, pids)):
        assert time.monotonic() < deadline, "a process was left running"
        time.sleep(0.05)
