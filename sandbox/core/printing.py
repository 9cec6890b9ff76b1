"""Text for standard output, which on Windows has no φ or y₀ once it is redirected or piped."""

import re
import sys
import unicodedata
from collections.abc import Sequence
from html import escape

_SIGNS = {
    "−": "-",
    "–": "-",
    "—": "--",
    "…": "...",
    "⋮": ":",
    "’": "'",
    "“": '"',
    "”": '"',
    "°": " degrees",
    "±": "+/-",
    "×": "x",
    "÷": "/",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    "≈": "~",
    "∼": "~",
    "√": "sqrt ",
    "∞": "infinity",
    "→": "->",
    "†": "!",
    "‡": "#",
    "✗": "x",
    "\u0302": "^",
}
GREEK = {
    letter: getattr(unicodedata.name(letter).split()[-1], case)().replace("amda", "ambda")
    for case, letters in (("lower", "αβγδεζηθικλμνξπρστυφχψω"), ("title", "ΓΔΘΛΞΠΣΥΦΨΩ"))
    for letter in letters
}
_SPELLINGS = str.maketrans(_SIGNS | GREEK)


def printable(text: str) -> str:
    """`text` as it is, or where standard output lacks our symbols, with them spelled in ASCII."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    if text.isascii() or b"?" not in "φₜ".encode(encoding, "replace"):
        return text
    text = re.sub("[₀-₋ₖₙₚₛₜⱼ]+", _subscript, text)
    text = re.sub("[⁰¹²³⁴-⁹⁻ˢᵈᴰᵏ]+", lambda run: "^" + unicodedata.normalize("NFKC", run[0]), text)
    text = re.sub(r"Δ(?=\w)", "Δ ", text).translate(_SPELLINGS)
    return text.encode(encoding, "backslashreplace").decode(encoding)  # a user's own names


def _subscript(run: re.Match[str]) -> str:
    """φ₁ is the coefficient that the library calls phi1, and yₜ₋₁ is y[t-1]."""
    index = unicodedata.normalize("NFKC", run[0])
    return index if index.isdigit() else f"[{index}]"


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """Rows of cells in columns, for printing. Spelling a symbol out changes its cell's width."""
    rows = [list(map(printable, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


class Report:
    """A result that shows as `as_text`: printed, at a prompt and in a notebook."""

    def as_text(self) -> str:
        raise NotImplementedError

    def __repr__(self) -> str:
        return printable(self.as_text())

    def _repr_html_(self) -> str:
        return f"<pre style='white-space: pre-wrap'>{escape(self.as_text())}</pre>"
