"""Labels that are marked as mathematics. The mark is a type, so no text can pass for one."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from typing import Any, Self

from sandbox.core.errors import InputError
from sandbox.core.text import brief

Parts = tuple[tuple[str, bool], ...]  # each stretch, and whether it is mathematics
LONGEST = 300


class Marked(str):
    """Text with mathematics in it. As a plain string, the mathematics is its TeX source."""

    parts: Parts

    def __new__(cls, parts: Iterable[tuple[str, bool]]) -> Self:
        parts = tuple((str(text), bool(is_math)) for text, is_math in parts)
        self = super().__new__(cls, "".join(text for text, _ in parts))
        self.parts = parts
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        return Marked, (self.parts,)

    def __add__(self, other: str) -> str:
        return joined("", [self, other]) if isinstance(other, str) else NotImplemented

    def __radd__(self, other: str) -> str:
        return joined("", [other, self]) if isinstance(other, str) else NotImplemented


class Math(Marked):
    r"""A label that is typeset as mathematics in a study's tables and figures.

    It names a process, a test, an estimator or a grid's value, and adds to ordinary text.

    Parameters
    ----------
    source : str
        TeX without dollar signs, in the subset that matplotlib draws.

    Raises
    ------
    InputError
        If it is not such mathematics.

    Examples
    --------
    >>> tests = {sb.Math(r"MZ_\alpha") + " by MAIC": sb.NgPerron()}
    >>> results = sb.Study([sb.RandomWalk()], tests, n=50, replications=100).run()
    >>> r"$MZ_\alpha$ by MAIC" in results.to_latex()
    True
    """

    def __new__(cls, source: str) -> Self:
        if not isinstance(source, str):
            raise InputError(f"Math takes TeX as text, not {brief(source)}.")
        return super().__new__(cls, [(checked(source), True)])


@lru_cache(maxsize=1024)
def checked(source: str) -> str:
    """Only what matplotlib reads as mathematics, so that LaTeX is given no other command."""
    from matplotlib.mathtext import MathTextParser

    advice = rf"Math takes up to {LONGEST} ASCII characters of TeX without $, as in r'\hat\rho'"
    plain = source.strip() and len(source) <= LONGEST
    if not plain or re.search(r"[^ -~]|[$#&]|\^\^|(?<!\\)%|\\\\", source):
        raise InputError(f"{advice}, not {brief(source)}.")
    try:
        # matplotlib does not look inside \text, and LaTeX does.
        MathTextParser("path").parse("$" + re.sub(r"\\text\b", r"\\mathrm", source) + "$")
    except (ValueError, RecursionError):
        raise InputError(f"{advice}. It cannot typeset {brief(source)}.") from None
    return source


def parts_of(text: str) -> Parts:
    return text.parts if isinstance(text, Marked) else ((text, False),)


def joined(separator: str, texts: Iterable[str]) -> str:
    """`separator.join` of the texts that are not empty, with their marks kept."""
    texts = list(filter(None, texts))
    if not any(isinstance(text, Marked) for text in texts):
        return separator.join(texts)
    return Marked([part for text in texts for part in [(separator, False), *parts_of(text)]][1:])


def typeset(text: str, escape: Callable[[str], str], signs: Mapping[int, str] | None = None) -> str:
    """Mathematics between dollar signs, with `signs` respelled, and the rest escaped."""
    written = ""
    # Neighbouring stretches of mathematics are one, as two dollar signs mean something else.
    for is_math, run in groupby(filter(itemgetter(0), parts_of(text)), itemgetter(1)):
        parts = [part for part, _ in run]
        if is_math:
            written += f"${' '.join(map(checked, parts)).translate(signs or {}).strip()}$"
        else:
            written += escape("".join(parts))
    return written
