"""Imports and compiles what pages need, before their kernels are forked."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from widgets import experiments, frames
from widgets.controls import Form
from widgets.definition import Experiment

FIRST = ["explorer", "size_and_power"]


def warm_up() -> Iterator[None]:
    """Yields after each step, so that the first pages can open while the rest compiles."""
    import_module("widgets.live")
    found = [module.name for module in pkgutil.iter_modules(experiments.__path__)]
    for name in sorted(found, key=lambda name: name not in FIRST):
        module = import_module(f"{experiments.__name__}.{name}")
        for experiment in vars(module).values():
            if isinstance(experiment, Experiment):
                frames.encode(next(experiment.layouts(experiment.arguments(Form({})))))
                yield
