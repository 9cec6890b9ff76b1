"""An experiment: a plain function from its controls' values to charts and words."""

import inspect
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from sandbox.charts.blocks import Layout, flattened
from sandbox.core.errors import InputError
from sandbox.core.parameters import Parameter
from widgets.controls import Form, Style

Controls = (
    Mapping[str, Parameter[Any] | tuple[Parameter[Any], Style]]
    | Callable[[Form], Mapping[str, Any]]
)
Drag = Callable[[dict[str, Any], str, int, float, float], Mapping[str, Any]]


@dataclass(frozen=True)
class Preset:
    """A button that sets some controls, keeps the seed, and puts the rest at their defaults.

    Parameters
    ----------
    label : str
    values : dict
        By the controls' names.
    predict, outcome : str
        A question that is asked first, and the answer shown once it has been tried.
    own_data : bool
        It is about particular data, so the visitor's upload is put away.

    Examples
    --------
    >>> preset = widgets.Preset("Unit root", {"phi": 1}, "Do shocks fade?", "No, never.")
    """

    label: str
    values: Mapping[str, Any]
    predict: str = ""
    outcome: str = ""
    own_data: bool = False


@dataclass(frozen=True, eq=False)
class Definition:
    """All of an `Experiment` but the showing of it, which needs Jupyter."""

    name: str
    title: str
    function: Callable[..., Any]
    controls: Controls = field(default_factory=dict)
    presets: Sequence[Preset] = ()
    drag: Drag | None = None
    layout: Literal["lesson", "tool", "questions"] = "lesson"

    def arguments(self, form: Form) -> Mapping[str, Any]:
        """Declare the controls on a form, and return the function's arguments."""
        if callable(self.controls):
            return self.controls(form)
        return {
            name: form(name, *control) if isinstance(control, tuple) else form(name, control)
            for name, control in self.controls.items()
        }

    @property
    def refines(self) -> bool:
        """Whether the function yields ever sharper layouts, rather than returning one."""
        return inspect.isgeneratorfunction(self.function)

    def layouts(self, arguments: Mapping[str, Any]) -> Generator[Layout, None, None]:
        result = self.function(**arguments)
        for layout in result if self.refines else [result]:
            yield layout if isinstance(layout, list | tuple) else [layout]

    def run(self, **values: Any) -> list[Any]:
        """The finished blocks for these control values, without a browser."""
        form = Form(values)
        arguments = self.arguments(form)
        if wrong := form.refused + [name for name in values if name not in form.values]:
            raise InputError(
                f"{self.name} has no control that allows {wrong[0]}={values[wrong[0]]!r}."
            )
        *_, last = self.layouts(arguments)
        return flattened(last)
