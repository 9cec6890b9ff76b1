"""Lines whose cells lie between spaces. Where they are aligned, a cell's place gives its column."""

import re
from collections import Counter
from dataclasses import dataclass

from sandbox.data.cells import is_comment, kind, part_of_year, year_of
from sandbox.data.date_formats import month_number

_WORDED_DATE = r"(?:\d\d?\.? (?P<after>[^\W\d]+)\.?|(?P<before>[^\W\d]+)\.? \d\d?),? \d{4}(?!\S)"
# Fortran leaves no space before a minus sign that fills its field: 23.4-0.4
_WORD = r'"[^"]*"(?!\S)|-?\d+\.\d+(?=-\d+\.\d)|[^ \t\n]+'
_CELL, _PLAIN_CELL = re.compile(f"{_WORDED_DATE}|{_WORD}"), re.compile(_WORD)
_NOT_PLAIN = re.compile(r'["#%\xa0\u202f]|\.\d+-')
_WIDE = re.compile(r"\s{2,}|\t")
Word = tuple[int, int, str]  # where it starts and ends, and its text


def words(line: str) -> list[Word]:
    """Between spaces, "3 March 2020" is still one cell, as is anything in quotation marks."""
    found: list[Word] = []
    for match in _CELL.finditer(line):
        month = match["after"] or match["before"]
        dateless = month and not month_number(month)
        parts = _PLAIN_CELL.finditer(line, *match.span()) if dateless else [match]
        found += [(*part.span(), part[0].strip('"')) for part in parts]
    return found


@dataclass(frozen=True)
class Columns:
    """Most lines of figures have `count` cells, within these `spans` if they are aligned.

    If they are `wide` apart, a single space lies only between thousands.
    """

    count: int
    spans: list[tuple[int, int]]
    wide: bool = False

    @classmethod
    def of(cls, figures: list[str]) -> "Columns":
        rows = [row for line in figures if _are_figures(row := words(line.expandtabs()))]
        if _thousands_are_spaced(figures):
            return cls(0, [], wide=True)
        weights = Counter(len(row) for row in rows for _ in row[:50])
        count = weights.most_common(1)[0][0] if weights else 0
        columns = zip(*(row for row in rows if len(row) == count), strict=True)
        spans = [(min(w[0] for w in column), max(w[1] for w in column)) for column in columns]
        apart = all(spans[j][1] <= spans[j + 1][0] for j in range(count - 1))
        return cls(count, spans if apart else [])

    def split(self, line: str) -> list[str]:
        if self.wide:
            return _WIDE.split(line.strip())
        cells = line.split()
        plain = cells and cells[-1][-1].isdecimal() and not _NOT_PLAIN.search(line)
        if plain and len(cells) == self.count:
            return cells
        line = line.expandtabs()
        mark = line[0] if is_comment(line[:1]) else ""
        found = words(line.replace(mark, " ", 1) if mark else line)
        cells = self._cells(found, "  " in line.rstrip())
        if not _are_figures(found):
            cells = [cell.rstrip(",") for cell in cells]
        return [f"{mark} {cells[0]}" if cells else mark, *cells[1:]] if mark else cells

    def _cells(self, found: list[Word], padded: bool) -> list[str]:
        cells = [word[2] for word in found]
        if len(cells) == self.count + 1 > 1 and year_of(cells[0]) and part_of_year(cells[1]):
            with_year = [f"{cells[0]} {cells[1]}", *cells[2:]]  # written only beside January
            if kind(cells[-1]) == "number":
                return with_year
        listed = len(cells) > 2 and cells[0][-1:] == cells[1][-1:] == ","  # "year, month, day"
        if listed or not (self.spans and found and padded):
            return cells
        if len(cells) == self.count and self._column(found[0]) == 0:
            figures = _are_figures(found)
            if not figures or self._column(found[-1]) < self.count:
                return cells
        return self._placed(found) or cells

    def _placed(self, found: list[Word]) -> list[str] | None:
        """Each word under its column, unless that would put two of a row's figures in one."""
        placed: list[list[str]] = [[] for _ in range(self.count + 1)]
        figures = _are_figures(found)
        for phrase in [[word] for word in found] if figures else _phrases(found):
            whole = (phrase[0][0], phrase[-1][1], " ".join(word[2] for word in phrase))
            under = sum(start < whole[1] and whole[0] < end for start, end in self.spans)
            for word in phrase if under > 1 else [whole]:
                placed[self._column(word, figures)].append(word[2])
        if figures and any(len(cell) > 1 and any(map(_is_figure, cell)) for cell in placed[:-1]):
            return None
        return [" ".join(cell) for cell in (placed if placed[-1] else placed[:-1])]

    def _column(self, word: Word, beyond: bool = True) -> int:
        """The column that it overlaps most or lies nearest to, or one `beyond` the last."""
        if word[0] > self.spans[-1][1] + (0 if beyond else 1):
            return self.count
        overlaps = [min(word[1], end) - max(word[0], start) for start, end in self.spans]
        return overlaps.index(max(overlaps))


def _thousands_are_spaced(figures: list[str]) -> bool:
    """As in "2001    1 234". A year that came again would show that 1 is its month."""
    rows = [_WIDE.split(line.strip()) for line in figures]
    rows = [row for row in rows if _is_figure(row[0].partition(" ")[0])]
    spaced = any(" " in cell and kind(cell) == "number" for row in rows for cell in row[1:])
    whole = all(len(row) == len(rows[0]) and "text" not in map(kind, row) for row in rows)
    return spaced and whole and len({row[0] for row in rows}) == len(rows)


def _is_figure(text: str) -> bool:
    return kind(text) in ("number", "date")


def _are_figures(found: list[Word]) -> bool:
    kinds = [kind(word[2]) for word in found[:50]]
    return "number" in kinds and 3 * kinds.count("text") <= 2 * len(kinds)


def _phrases(found: list[Word]) -> list[list[Word]]:
    """Runs of words with single spaces between them."""
    phrases: list[list[Word]] = []
    for word in found:
        if phrases and word[0] - phrases[-1][-1][1] < 2:
            phrases[-1].append(word)
        else:
            phrases.append([word])
    return phrases
