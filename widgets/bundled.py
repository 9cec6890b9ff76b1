"""The experiments that come with the sandbox, found without importing them by name."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from widgets.authoring import Experiment


def every_experiment() -> Iterator[tuple[str, Experiment]]:
    """Each experiment with its module's name, those of the tools first."""
    for package in "widgets.tools", "lessons":
        for module in pkgutil.iter_modules(import_module(package).__path__):
            # Never by the bare name that a notebook uses, which may be that of a teacher's file.
            for value in vars(import_module(f"{package}.{module.name}")).values():
                if isinstance(value, Experiment):
                    yield module.name, value
