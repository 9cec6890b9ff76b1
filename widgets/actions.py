"""Blocks that only a page can act on: a file to download, and a link to another page."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from sandbox.core.printing import printable

LINK_VERSION = 1


@dataclass(frozen=True)
class Download:
    """A block that is a button, which saves a file.

    Parameters
    ----------
    label, file_name : str
    content : callable
        Returns the file's bytes. It is called only when the button is pressed.

    Examples
    --------
    >>> widgets.Download("Save the values", "y.csv", lambda: b"0.5,1.5").content()
    b'0.5,1.5'
    """

    label: str
    file_name: str
    content: Callable[[], bytes]

    def __str__(self) -> str:
        return printable(f"[{self.label}]")


@dataclass(frozen=True)
class Link:
    """A block that opens an experiment with some controls set.

    Parameters
    ----------
    label : str
    page : str
        The notebook's name, without its suffix.
    experiment : str
        The name of the experiment's function.
    values : dict
        By the controls' names.

    Examples
    --------
    >>> widgets.Link("A unit root", "04-autoregression", "memory", {"phi": 1}).address
    '04-autoregression.ipynb#memory.phi=1&v=1'
    """

    label: str
    page: str
    experiment: str
    values: Mapping[str, Any]

    @property
    def address(self) -> str:
        pairs = {
            f"{self.experiment}.{name}": json.dumps(value) for name, value in self.values.items()
        }
        return f"{self.page}.ipynb#{urlencode({**pairs, 'v': LINK_VERSION})}"

    def __str__(self) -> str:
        return printable(f"[{self.label}]")
