"""The experiments of the tools and of each lesson."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from widgets.definition import Experiment

TOOLS = ("explorer", "size_and_power")


def every_experiment() -> Iterator[tuple[str, Experiment]]:
    """Each experiment with its module's name, those of the main tools first."""
    modules = [module.name for module in pkgutil.walk_packages(__path__, f"{__name__}.")]
    for module in sorted(modules, key=lambda name: not name.endswith(TOOLS)):
        for value in vars(import_module(module)).values():
            if isinstance(value, Experiment):
                yield module.rpartition(".")[2], value
