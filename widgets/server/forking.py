"""The server's handle on the preloaded process that kernels are forked from."""

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

# -P keeps the lesson folder, where a file may be named like a library, off the import path.
KERNEL_COMMAND = [sys.executable, "-P", "-m", "widgets.server.kernel"]


def kernel_environment() -> dict[str, str]:
    """Ours, less the token. Thread pools do not survive a fork, and visitors share the cores."""
    threads = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **{name: value for name, value in os.environ.items() if name != "SANDBOX_TOKEN"},
        **dict.fromkeys(threads, "1"),
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        "PYTHONIOENCODING": "utf-8",  # or text made while preloading would be spelled in ASCII
        "MALLOC_ARENA_MAX": "1",  # glibc would give each of a kernel's threads a heap of its own
    }


class Forker:
    """Asks for kernels, a line of JSON each way, and starts the process again if it has died."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._turn = asyncio.Lock()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def _start(self) -> None:
        self._line, theirs = socket.socketpair()
        self._line.setblocking(False)
        with theirs:
            # Its own group, so that Ctrl-C reaches only the server, which then ends everything.
            # Not its own session: Linux would then ignore priorities between it and the server.
            self._process = subprocess.Popen(
                [*KERNEL_COMMAND, "--forker"],
                stdin=theirs.fileno(),
                cwd=self._folder,
                env=kernel_environment(),
                process_group=0,
            )

    def _stop(self) -> None:
        self._line.close()
        with suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)  # with any compiler that it has started
        self._process.wait()

    async def fork(self, connection_file: str) -> tuple[psutil.Process, bool]:
        """A new kernel, and whether everything had been compiled before it was forked."""
        async with self._turn:
            if self._process.poll() is not None:
                self._stop()
                self._start()
            loop = asyncio.get_running_loop()
            await loop.sock_sendall(self._line, json.dumps(connection_file).encode() + b"\n")
            with suppress(ConnectionError):
                if reply := await loop.sock_recv(self._line, 100):
                    pid, warm = json.loads(reply)
                    return psutil.Process(pid), warm
            raise RuntimeError("The process that starts kernels has ended.")
