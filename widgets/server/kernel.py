"""The kernel's side: `--forker` preloads and forks kernels on request; `FILE` runs just one."""

import gc
import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

import ipywidgets
import numpy as np
from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

import widgets

NICENESS = 3  # every reply passes through the server, so it goes first


def run_kernel(connection_file: str, parent: int) -> None:
    # The host's own IPython profile has no business in a visitor's kernel.
    os.environ["IPYTHONDIR"] = str(Path(connection_file).parent)
    config = Config()
    config.HistoryManager.enabled = False
    app = IPKernelApp.instance(
        config=config,
        connection_file=connection_file,
        parent_handle=parent,
        capture_fd_output=False,
        log_level="ERROR",
    )
    app.initialize([])
    ipywidgets.register_comm_target()  # done on import only if a kernel is already running
    app.start()


def warming() -> Iterator[None]:
    """Import and compile, a step at a time. After a failure, pages compile what they need."""
    try:
        yield from widgets.warm_up()
    except Exception:
        traceback.print_exc()


def fork_on_request(line: socket.socket) -> None:
    """Requests are answered between steps, so the first page need not wait for the last step."""
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended kernels are reaped by the system
    steps, warm = warming(), False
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
    else:
        next(warming(), None)
        run_kernel(sys.argv[1], int(os.environ["JPY_PARENT_PID"]))
