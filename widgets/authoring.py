"""From an author's function to an experiment that a notebook shows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from widgets.definition import Controls, Definition, Drag, Preset

if TYPE_CHECKING:
    from widgets.live import Live


@dataclass(frozen=True, eq=False)
class Experiment(Definition):
    def __call__(self) -> "Live":
        from widgets.live import Live

        return Live(self)


def experiment(
    title: str,
    controls: Controls,
    *,
    presets: Sequence[Preset] = (),
    drag: Drag | None = None,
    layout: Literal["lesson", "tool"] = "lesson",
) -> Callable[[Callable[..., Any]], Experiment]:
    def define(function: Callable[..., Any]) -> Experiment:
        return Experiment(function.__name__, title, function, controls, presets, drag, layout)

    return define
