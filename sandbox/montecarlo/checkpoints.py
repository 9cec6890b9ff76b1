"""A checkpoint is a folder of files, each holding the replications done since the one before."""

import os
import secrets
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from sandbox.core.errors import InputError
from sandbox.core.text import listing
from sandbox.core.values import literal
from sandbox.montecarlo import files
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.fingerprints import restore
from sandbox.montecarlo.store import Store

_WORDS = {"samples": "processes or sample sizes"}


def _with_other_nulls(saved: Mapping[str, Any], design: Design) -> str:
    """How to go on under the nulls that a checkpoint was made with."""
    theirs = {name: restore(test) for name, test in saved["tests"]}
    nulls = [
        [getattr(test, "null", "") for test in each.values()] for each in (theirs, design.tests)
    ]
    if nulls[0] == nulls[1] or any(test.foreign for test in theirs.values()):
        return ""
    return f" To go on with it, keep its tests and their nulls: tests={literal(theirs)}."


class Checkpoint:
    """Entering loads what is there into the store, and leaving saves what is not."""

    def __init__(self, folder: str | os.PathLike[str], store: Store) -> None:
        if not isinstance(folder, str | os.PathLike):
            raise InputError(f"checkpoint must be the path of a folder, not {folder!r}.")
        self.folder, self.store = Path(folder).expanduser(), store
        self.started = self.last_saved = time.monotonic()
        self.saved = dict.fromkeys(store.done, 0)
        self.parts = 0

    def __enter__(self) -> Self:
        if self.folder.is_file():
            raise InputError(f"{self.folder} is a file. A checkpoint is a folder of its own.")
        self.folder.mkdir(parents=True, exist_ok=True)
        for path in sorted(self.folder.glob("part-????????-*.zip")):
            self.parts = int(path.name[5:13]) + 1
            try:
                part = files.read(path)
            except files.Damaged:
                print(f"{path} is damaged, so its work will be done again.", file=sys.stderr)
                path.replace(path.with_suffix(".damaged"))
                continue
            if changed := part.differs_from(self.store.design):
                raise InputError(
                    f"The checkpoint {self.folder} belongs to a study that differs in its "
                    f"{listing(_WORDS.get(what, what) for what in changed)}. Give another folder, "
                    f"or delete this one.{_with_other_nulls(part.design, self.store.design)}"
                )
            for piece in part.pieces:
                self.store.add(piece)
                if piece.first <= self.saved[piece.sample]:
                    self.saved[piece.sample] = max(piece.stop, self.saved[piece.sample])
        return self

    def save_if_due(self) -> None:
        """A kill loses at most 2% of the time spent, and from half a second to a minute."""
        now = time.monotonic()
        if now - self.last_saved > min(max(0.02 * (now - self.started), 0.5), 60):
            self.save()

    def save(self) -> None:
        store, done = self.store, dict(self.store.done)
        if pieces := store.pieces(self.saved, done):
            path = self.folder / f"part-{self.parts:08d}-{secrets.token_hex(4)}.zip"
            files.write(path, store.design, store.replications, pieces)
            self.saved = {key: max(stop, self.saved[key]) for key, stop in done.items()}
            self.parts += 1
        self.last_saved = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self.save()
