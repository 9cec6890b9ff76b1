"""The server's handle on the preloaded process that kernels are forked from."""

import asyncio
import json
import socket
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from widgets.server.launching import KERNEL_COMMAND, OWN_GROUP, kernel_environment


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
            self._process = subprocess.Popen(
                [*KERNEL_COMMAND, "--forker"],
                stdin=theirs.fileno(),
                cwd=self._folder,
                env=kernel_environment(),
                **OWN_GROUP,
            )

    def _stop(self) -> None:
        self._line.close()
        self._process.kill()
        self._process.wait()

    async def fork(self, connection_file: str) -> psutil.Process:
        async with self._turn:
            if self._process.poll() is not None:
                self._stop()
                self._start()
            loop = asyncio.get_running_loop()
            await loop.sock_sendall(self._line, json.dumps(connection_file).encode() + b"\n")
            with suppress(ConnectionError):
                if reply := await loop.sock_recv(self._line, 100):
                    return psutil.Process(json.loads(reply))
            raise RuntimeError("The process that starts kernels has ended.")
