"""Independent processes added together."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.parameters import Parameter
from sandbox.processes import polynomials
from sandbox.processes.deterministic import Deterministic, Trend, degree_of
from sandbox.processes.equations import Term, sum_of
from sandbox.processes.linear import LinearProcess
from sandbox.processes.process import Process
from sandbox.processes.traits import Traits

_LETTERS = [("u", r"\varepsilon"), ("v", r"\eta"), ("w", r"\xi"), ("x", r"\zeta")]


class _Parts(Parameter[tuple[Process, ...]]):
    def expected(self) -> str:
        return "a list of processes"

    def convert(self, value: Any) -> tuple[Process, ...]:
        if not value or not all(isinstance(part, Process) for part in value):
            raise ValueError
        return tuple(leaf for part in value for leaf in getattr(part, "parts", [part]))


@dataclass(frozen=True, kw_only=True, repr=False)
class Sum(Process):
    """What `+` makes. The first random part sees the shocks that it would see alone."""

    parts: _Parts = _Parts("parts", (Trend(),))

    def code(self, prefix: str = "sb.") -> str:
        return " + ".join(part.code(prefix) for part in self.parts)

    @cached_property
    def linear_parts(self) -> tuple[LinearProcess, ...]:
        return tuple(part for part in self.parts if isinstance(part, LinearProcess))

    @property
    def has_zero_mean(self) -> bool:
        return all(part.has_zero_mean for part in self.parts)

    def raw_mean(self, n: int) -> Floats:
        return sum((part.raw_mean(n) for part in self.parts), np.zeros(n))

    def polynomial_trend(self) -> Floats:
        trends = [part.polynomial_trend() for part in self.parts]
        padded = np.array(
            [np.pad(trend, (0, max(map(len, trends)) - len(trend))) for trend in trends]
        )
        total = padded.sum(axis=0)
        return np.where(abs(total) > 1e-13 * abs(padded).max(axis=0), total, 0.0)

    @cached_property
    def traits(self) -> Traits:
        rules = {"level_shifts": sum, "trend_breaks": sum, "gaussian": all, "fourth_moment": all}
        merged = {
            field.name: rules.get(field.name, max)(  # type: ignore[operator]
                getattr(part.traits, field.name) for part in self.parts
            )
            for field in fields(Traits)
        }
        traits = replace(Traits(**merged), trend_degree=degree_of(self.polynomial_trend()))
        if len(self.linear_parts) < 2:
            return traits
        form = self.form
        memory = len(form.ar_roots) + len(form.ma_roots)
        return replace(
            traits,
            ma_unit_root=bool(polynomials.at_one(form.ma_roots).any()),
            ma_errors=len(form.ma_roots) > 0,
            uncorrelated=memory == 0,
            uncorrelated_steps=memory == form.unit_roots == 1,
        )

    def differenced(self) -> Process:
        return Sum(parts=[part.differenced() for part in self.parts])

    def random_part(self) -> Process:
        parts = [part.random_part() for part in self.linear_parts]
        return Sum(parts=parts) if len(parts) > 1 else parts[0] if parts else Trend()

    def latex_lines(self) -> list[str]:
        terms: list[Term] = []
        lines: list[str] = []
        for part in self.parts:
            if isinstance(part, Deterministic):
                terms += part.terms()
                lines += part.definitions()
        for index, part in enumerate(self.linear_parts):
            primes, which = divmod(index, len(_LETTERS))
            y, e = (letter + "'" * primes for letter in _LETTERS[which])
            terms.append((1, f"{y}_{{t}}"))
            lines += part.latex_lines(y, e)
        return [f"y_{{t}} = {sum_of(terms)}", *lines]
