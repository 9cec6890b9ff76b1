"""Imports and compiles what pages need, before their kernels are forked."""

from collections.abc import Iterator
from importlib import import_module

from widgets import frames
from widgets.controls import Form
from widgets.experiments import every_experiment


def warm_up() -> Iterator[None]:
    """Yields after each step, so that the first pages can open while the rest compiles."""
    import_module("widgets.live")
    for _, experiment in every_experiment():
        frames.encode(next(experiment.layouts(experiment.arguments(Form({})))))
        yield
