"""The experiments that come with the sandbox, loaded once for every kernel."""

import pkgutil
import sys
from collections.abc import Iterator
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec, PathFinder
from importlib.resources import files
from pathlib import Path
from types import ModuleType

from widgets.authoring import Experiment

_SOURCES: dict[str, bytes] = {}  # of the lessons, as they were loaded


def every_experiment() -> Iterator[tuple[str, Experiment]]:
    """Each experiment with its module's name, those of the tools first."""
    for package in "widgets.tools", "lessons":
        for _, name, _ in pkgutil.iter_modules(import_module(package).__path__):
            # Never by the bare name that a notebook uses, which may be that of a teacher's file.
            module = import_module(f"{package}.{name}")
            if package == "lessons" and (file := files(package) / f"{name}.py").is_file():
                _SOURCES.setdefault(name, file.read_bytes())
            yield from ((name, v) for v in vars(module).values() if isinstance(v, Experiment))


class UnchangedLessons(Loader):
    """On `sys.meta_path`, gives the loaded lesson for a file with the very same bytes.

    A visitor is then spared what it has cached, such as the case study's fits.
    """

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        found = PathFinder.find_spec(name) if name in _SOURCES else None
        same = found and found.origin and Path(found.origin).read_bytes() == _SOURCES[name]
        return ModuleSpec(name, self) if same else None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = sys.modules[f"lessons.{module.__name__}"]
