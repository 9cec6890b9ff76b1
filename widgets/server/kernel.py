"""The kernel's side: `--forker` forks kernels on request, `--compile` fills the cache, and
`FILE` runs just one."""

import gc
import json
import os
import select
import signal
import socket
import subprocess
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import ipywidgets
import numpy as np
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

import widgets
from sandbox.core.compiling import NotCompiled, cached_only
from widgets.server.forking import KERNEL_COMMAND

NICENESS = 3  # every reply passes through the server, so it goes first


class PageKernelApp(IPKernelApp):
    def init_control(self, context: Any) -> None:
        super().init_control(context)
        self.shell_channel_thread = None  # only subshells need it, and each request would pass it


def run_kernel(connection_file: str, parent: int) -> None:
    # The host's own IPython profile has no business in a visitor's kernel.
    os.environ["IPYTHONDIR"] = str(Path(connection_file).parent)
    config = Config()
    config.HistoryManager.enabled = False
    app = PageKernelApp.instance(
        config=config,
        connection_file=connection_file,
        parent_handle=parent,
        capture_fd_output=False,
        log_level="ERROR",
    )
    sys.setswitchinterval(0.0005)  # replies leave by another thread, which would wait 5 ms
    app.initialize([])
    # Last, so that a file beside a notebook cannot take the place of a library that pages need.
    sys.path.append(str(Path.cwd()))
    ipywidgets.register_comm_target()  # done on import only if a kernel is already running
    app.start()


def warming() -> Iterator[None]:
    """Import and compile, a step at a time. After a failure, pages compile what they need."""
    try:
        yield from widgets.warm_up()
    except Exception:
        traceback.print_exc()


def preloading(line: socket.socket) -> Iterator[None]:
    """`warming`, with compiling left to another process, as no page can open during a step."""
    steps = warming()
    try:
        while True:
            with cached_only():
                if next(steps, "done") == "done":
                    return
            yield
    except NotCompiled:
        compiler = subprocess.Popen([*KERNEL_COMMAND, "--compile"], stdin=subprocess.DEVNULL)
    try:
        while compiler.poll() is None:
            select.select([line], [], [], 0.2)
            yield
    finally:
        compiler.kill()
    yield from warming()


def fork_on_request(line: socket.socket) -> None:
    """Requests are answered between steps, so the first page need not wait for the last step."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended kernels are reaped by the system
    steps, warm = preloading(line), False
    gc.disable()  # collections would leave holes, which each kernel would copy by filling them
    with line.makefile() as requests:
        while True:
            warm = warm or next(steps, "done") == "done"
            while warm or select.select([line], [], [], 0)[0]:
                request = requests.readline()
                if not request:
                    return
                gc.freeze()  # or a kernel's first collection would touch, and so copy, every page
                parent, pid = os.getpid(), os.fork()
                if pid == 0:
                    os.close(line.detach())
                    become_kernel(json.loads(request), parent)
                line.sendall(json.dumps([pid, warm]).encode())


def become_kernel(connection_file: str, parent: int) -> NoReturn:
    try:
        os.setpgid(0, 0)
        os.nice(NICENESS)
        os.open(os.devnull, os.O_RDONLY)  # takes the place of the closed standard input
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        gc.enable()
        np.random.seed()  # noqa: NPY002 (a lesson's own code may use the global generator)
        run_kernel(connection_file, parent)
    except Exception:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(0)


if __name__ == "__main__":
    if sys.argv[1] == "--forker":
        fork_on_request(socket.socket(fileno=0))
    elif sys.argv[1] == "--compile":
        os.nice(2 * NICENESS)
        list(warming())
    else:
        next(warming(), None)
        run_kernel(sys.argv[1], int(os.environ["JPY_PARENT_PID"]))
