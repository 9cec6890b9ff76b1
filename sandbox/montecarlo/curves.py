"""Sorting a study's rows into panels and curves along one axis."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sandbox.charts import Axis
from sandbox.charts.mathematics import joined
from sandbox.core.errors import InputError
from sandbox.montecarlo.cells import one_of
from sandbox.montecarlo.design import Design
from sandbox.montecarlo.grids import family_of
from sandbox.montecarlo.rows import Row

MOST_CURVES = 8
FAILED = "† Some replications failed, and are left out."


def grouped(rows: Iterable[Row], key: Callable[[Row], Any]) -> dict[Any, list[Row]]:
    groups: dict[Any, list[Row]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return groups


@dataclass(frozen=True)
class Coordinates:
    """Where a row lies along n, the processes or a grid's parameter. `names` renames those."""

    design: Design
    names: Mapping[str, str]

    def __post_init__(self) -> None:
        if not isinstance(self.names, Mapping) or not all(
            isinstance(name, str) for name in self.names.values()
        ):
            raise InputError(
                f"names must be a dict of text, such as {{'n': 'T'}}, not {self.names!r}."
            )
        for name in self.names:
            one_of("A key of names", name, [*self.numerical(self.design.methods), "process"])

    def numerical(self, methods: Iterable[str]) -> list[str]:
        return ["n", *self.design.parameters, *self.design.options_of(methods)]

    def name(self, axis: str) -> str:
        return self.names.get(axis, axis)

    def _method_of(self, row: Row) -> tuple[str, Mapping[str, Any]]:
        name = row["test" if "test" in row else "estimator"]
        return name, self.design.settings.get(name, {})

    def at(self, row: Row, axis: str) -> Any:
        if axis in ("n", "process"):
            return row[axis]
        sample = self.design.samples[row["process"], row["n"]]
        return sample.parameters.get(axis, self._method_of(row)[1].get(axis))

    def _words(self, family: str, values: Mapping[str, Any], axes: Sequence[str]) -> str:
        shown = self.design.shown
        pairs = (
            joined("=", [self.name(key), shown(v)]) for key, v in values.items() if key not in axes
        )
        return joined(", ", [shown(family), *pairs])

    def sample(self, row: Row, *axes: str) -> str:
        """What tells a row's process and n from others at the same place on these axes."""
        sample = self.design.samples[row["process"], row["n"]]
        if "process" in axes:
            return self._words("", {"n": sample.n}, axes)
        return self._words(sample.family, {**sample.parameters, "n": sample.n}, axes)

    def method(self, row: Row, *axes: str) -> str:
        """The same of its test or estimator."""
        name, settings = self._method_of(row)
        return self._words(family_of(name, settings), settings, axes)

    def panels(
        self, rows: list[Row], role: str, x: str, panels: str
    ) -> Iterator[tuple[str, Axis, dict[str, list[Row]]]]:
        """Each panel's name and axis, and the rows of each of its curves in order."""
        x = one_of("x", x, self.numerical(row[role] for row in rows))
        rows = [row for row in rows if isinstance(self.at(row, x), int | float)]
        if not rows:
            raise InputError(f"x must be numerical for curves, and {x} is not. Draw a 'heatmap'.")
        sizes = sorted({row["n"] for row in rows})
        axis = Axis(self.name(x))
        if x == "n":
            axis = Axis(self.name(x), log=True, ticks=sizes[:: len(sizes) // 9 + 1])
        keys = [lambda row: self.method(row, x), lambda row: self.sample(row, x)]
        panel_of, curve_of = reversed(keys) if panels == "process" else keys
        for name, panel in grouped(rows, panel_of).items():
            curves = list(grouped(panel, curve_of).items())
            for first in range(0, len(curves), MOST_CURVES):
                some = curves[first : first + MOST_CURVES]
                yield name, axis, {k: sorted(c, key=lambda row: self.at(row, x)) for k, c in some}
