"""The experiments of the tools and of each lesson."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from widgets.definition import Experiment

TOOLS = ("explorer", "size_and_power")


def every_experiment() -> Iterator[tuple[str, Experiment]]:
    """Each experiment with its module's name, those of the main tools first."""
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    for name in sorted(names, key=lambda name: name not in TOOLS):
        for value in vars(import_module(f"{__name__}.{name}")).values():
            if isinstance(value, Experiment):
                yield name, value
