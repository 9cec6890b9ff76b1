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
    """A button. `content` is called only when it is pressed."""

    label: str
    file_name: str
    content: Callable[[], bytes]

    def __str__(self) -> str:
        return printable(f"[{self.label}]")


@dataclass(frozen=True)
class Link:
    """Opens the experiment named `experiment` on the page `page`, with these control values."""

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
