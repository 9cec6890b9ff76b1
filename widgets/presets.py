"""Buttons that set controls, and prompts that first ask what a change will do."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sandbox.core.text import listing
from widgets.controls import Form


@dataclass(frozen=True)
class Preset:
    """A button that sets some controls, keeps the seed, and puts the rest at their defaults.

    In a tool that takes a file, it acts on the visitor's data and leaves the rest as they are.

    Parameters
    ----------
    label : str
    values : dict
        By the controls' names. With `predict`, the change that the question asks about.
    predict, outcome : str
        A question that is asked first, and the answer shown once it has been tried.
    own_data : bool
        It is about particular data, so the visitor's upload is put away.
    start : dict
        The picture that the question is asked over, where it is not the default one. These
        values stay when the change is tried.

    Examples
    --------
    >>> longer = widgets.Preset("More", {"n": 400}, "Do shocks fade?", "No.", start={"phi": 1})
    >>> longer.settings
    {'phi': 1, 'n': 400}
    """

    label: str
    values: Mapping[str, Any]
    predict: str = ""
    outcome: str = ""
    own_data: bool = False
    start: Mapping[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> dict[str, Any]:
        """All that it has set, once it has been tried."""
        return {**self.start, **self.values}


def refused_values(form: Form) -> list[str]:
    """A sentence for each value that the form was given and does not allow."""
    sentences = []
    for name in form.refused:
        declared = form.declared[name]
        allowed = declared.expected()
        if slider := getattr(declared, "slider", None):
            allowed = f"{declared.noun} from {slider[0]:,.12g} to {slider[1]:,.12g}"  # type: ignore[attr-defined]
        sentences.append(f"{name} must be {allowed}, not {form.given[name]!r}.")
    return sentences


def unknown_names(form: Form) -> list[str]:
    """A sentence for each name that the form was given and has no control for."""
    known = f"The controls are {listing(form.values)}." if form.values else "It has none."
    return [
        f"no control is called {name!r}. {known}" for name in form.given if name not in form.values
    ]
