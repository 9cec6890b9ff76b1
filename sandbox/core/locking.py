"""One run at a time in a folder."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from sandbox.core.errors import InputError


@contextmanager
def alone_in(folder: Path, name: str = ".lock") -> Iterator[None]:
    """Make the folder, and refuse it if another run holds its lock of this name.

    SQLite is the standard library's only lock that works on every system, between threads too,
    and that ends with its process however that ends. The file stays empty.
    """
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            lock = sqlite3.connect(folder.absolute() / name, timeout=0.2)
            stack.callback(lock.close)
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            # Any other error is from a folder that cannot be locked, as on some clusters' disks.
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise InputError(
                    f"Another run is using {folder}. Wait for it to end, or give another folder."
                ) from None
        yield
