"""A checkpoint is a folder of files, each holding the replications done since the one before."""

import os
import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from sandbox.core.errors import InputError
from sandbox.core.locking import alone_in
from sandbox.core.text import count
from sandbox.core.writing import write_file
from sandbox.montecarlo import files
from sandbox.montecarlo.rechecks import Changed
from sandbox.montecarlo.store import Store

ELSEWHERE = "To start afresh, give another folder or delete this one."


class Checkpoint:
    def __init__(self, folder: str | os.PathLike[str], store: Store) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise InputError(f"checkpoint must be the path of a folder, not {folder!r}.")
        self.folder, self.store = Path(folder).expanduser(), store
        self.started = self.last_saved = time.monotonic()
        self.saved = dict.fromkeys(store.done, 0)
        self.parts = 0

    @contextmanager
    def in_use(self, recheck: Callable[[Store], None]) -> Iterator["Checkpoint"]:
        """Load what is there into the store, if it passes `recheck`. Leaving saves what is not."""
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file. A checkpoint is a folder of its own.")
        with alone_in(self.folder):
            found, versions = self._read()
            try:
                recheck(found)
            except Changed as change:
                raise InputError(
                    f"The checkpoint {self.folder} holds other numbers than this study gives: "
                    f"{change}. {files.what_changed(versions)} Undo that to go on. {ELSEWHERE}"
                ) from None
            self.store.take(found)
            try:
                yield self
            finally:
                self.save()

    def _read(self) -> tuple[Store, dict[str, str]]:
        """The folder's work on this design, and the libraries that began it."""
        found, versions = Store(self.store.design, self.store.replications), None
        others = []
        for path in sorted(self.folder.glob("part-" + "[0-9]" * 8 + "-*.zip")):
            self.parts = int(path.name[5:13]) + 1
            try:
                part = files.read(path)
            except files.Damaged:
                print(f"{path} is damaged, so its work will be done again.", file=sys.stderr)
                path.replace(path.with_suffix(".damaged"))
                continue
            if difference := found.design.difference_from(part.design):
                others.append(difference)
                continue
            versions = dict(part.versions) if versions is None else versions
            for piece in part.pieces:
                found.add(piece)
                if piece.first <= self.saved[piece.sample]:
                    self.saved[piece.sample] = max(piece.stop, self.saved[piece.sample])
        if others and versions is None:
            raise InputError(f"The checkpoint {self.folder} belongs to {others[0]} {ELSEWHERE}")
        if others:  # two studies have shared the folder, and each can go on with its own files
            left = count(len(others), "file")
            print(f"Passing over {left} of another study in {self.folder}.", file=sys.stderr)
        return found, versions or {}

    def save_if_due(self) -> None:
        """A kill loses at most 2% of the time spent, and from half a second to a minute."""
        now = time.monotonic()
        if now - self.last_saved > min(max(0.02 * (now - self.started), 0.5), 60):
            self.save()

    def save(self) -> None:
        store, done = self.store, dict(self.store.done)
        if pieces := store.pieces(self.saved, done):
            path = self.folder / f"part-{self.parts:08d}-{secrets.token_hex(4)}.zip"
            content = files.packed(store.design, store.replications, pieces)
            write_file(path, content, overwrite=False)
            self.saved = {key: max(stop, self.saved[key]) for key, stop in done.items()}
            self.parts += 1
        self.last_saved = time.monotonic()
