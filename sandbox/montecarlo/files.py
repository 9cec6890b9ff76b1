"""The file format of saved results and of checkpoints: a zip of JSON and NumPy arrays.

study.json holds the format version, the design, and for each piece where its numbers lie in
floats.npy and integers.npy. Nothing is pickled.
"""

import json
import platform
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.outcomes import Outcome
from sandbox.core.text import listing
from sandbox.core.writing import STUDY_MEMBER, Content
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.store import Piece

FORMAT, FORMAT_VERSION = "stochastic-sandbox study", 1
_TYPES = {"floats": "<f8", "integers": "<i8"}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, IndexError, TypeError, ValueError)


class Damaged(InputError):
    """The file is cut short, altered, or not one of ours."""


@dataclass(frozen=True, eq=False)
class Saved:
    design: Mapping[str, Any]
    replications: int
    versions: Mapping[str, str]
    pieces: list[Piece]
    outputs: list[str]


@cache
def current_versions() -> dict[str, str]:
    packages = "stochastic-sandbox", "numpy", "numba", "scipy", "statsmodels", "arch"
    return {"python": platform.python_version(), **{name: version(name) for name in packages}}


def what_changed(versions: Mapping[str, str]) -> str:
    """Advice on stored work that its study no longer gives, naming libraries that have moved."""
    now = current_versions()
    moved = [f"{name} {was}" for name, was in versions.items() if now.get(name, was) != was]
    since = f" It was made with {listing(moved)}." if moved else ""
    return f"A function, something that it reads, or a library has changed.{since}"


def packed(
    design: Design,
    replications: int,
    pieces: Sequence[Piece],
    versions: Mapping[str, str] | None = None,
    outputs: Sequence[str] = (),
) -> Content:
    """What to write for a study. `outputs` names the tables and figures that go beside it."""
    arrays: dict[str, list[np.ndarray]] = {name: [] for name in _TYPES}
    used = dict.fromkeys(_TYPES, 0)

    def place(array: np.ndarray) -> list[Any]:
        name = "floats" if array.dtype.kind == "f" else "integers"
        arrays[name].append(array)
        used[name] += len(array)
        return [name, used[name] - len(array), used[name]]

    def placed(outcome: Outcome) -> dict[str, Any]:
        return {key: {k: place(v) for k, v in part.items()} for key, part in vars(outcome).items()}

    manifest = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "versions": versions or current_versions(),
        "replications": replications,
        "outputs": list(outputs),
        "design": design.to_plain(),
        "pieces": [
            {**vars(piece), "outcomes": {k: placed(v) for k, v in piece.outcomes.items()}}
            for piece in pieces
        ],
    }

    def write(file: BinaryIO) -> None:
        with zipfile.ZipFile(file, "w") as archive:
            archive.writestr(STUDY_MEMBER, json.dumps(manifest), zipfile.ZIP_DEFLATED)
            for name, dtype in _TYPES.items():
                with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                    header = {"descr": dtype, "fortran_order": False, "shape": (used[name],)}
                    np.lib.format.write_array_header_1_0(member, header)
                    for array in arrays[name]:
                        member.write(array.astype(dtype, copy=False).data)

    return write


def read(path: Path) -> Saved:
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(STUDY_MEMBER))
            if manifest["format"] == FORMAT and manifest["version"] == FORMAT_VERSION:
                return _unpack(archive, manifest)
            found = manifest["version"]
    except (*_DAMAGE, NotImplementedError) as error:
        raise Damaged(f"{path} is damaged, or is not a saved study: {error}.") from None
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    raise InputError(
        f"{path} has format version {found!r}, and this release reads {FORMAT_VERSION}. Upgrade "
        "stochastic-sandbox."
    )


def _unpack(archive: zipfile.ZipFile, manifest: Mapping[str, Any]) -> Saved:
    arrays = {}
    for name in _TYPES:
        with archive.open(f"{name}.npy") as member:  # reading to the end checks the CRC
            arrays[name] = np.lib.format.read_array(member, allow_pickle=False)

    def outcome(placed: Mapping[str, Any]) -> Outcome:
        return Outcome(
            **{
                key: {k: arrays[name][start:stop] for k, (name, start, stop) in part.items()}
                for key, part in placed.items()
            }
        )

    pieces = [
        Piece(
            (piece["sample"][0], piece["sample"][1]),
            piece["first"],
            piece["stop"],
            {method: outcome(placed) for method, placed in piece["outcomes"].items()},
        )
        for piece in manifest["pieces"]
    ]
    design, outputs = manifest["design"], manifest.get("outputs", [])
    return Saved(design, manifest["replications"], manifest["versions"], pieces, outputs)
