"""Processes and methods as plain data, to record a design and to tell two apart.

A user's code is only named. Whether it has changed is told by running it, in `rechecks`.
"""

from dataclasses import dataclass
from typing import Any

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.values import Value, from_plain, to_plain
from sandbox.diagnostics import Method
from sandbox.montecarlo.calling import name_of
from sandbox.processes import Draws, Process


@dataclass(frozen=True, repr=False)
class Unavailable(Process, Method):  # type: ignore[misc]
    """Stands for a user's code in results that were read from a file."""

    description: Any
    foreign = True

    def paths(self, draws: Draws, n: int) -> Floats:
        raise InputError("This process is a user's own code, which saved results do not hold.")

    def code(self, prefix: str = "sb.") -> str:
        return "..."


def describe(thing: Any) -> Any:
    """Our own values in full, and a user's code by its name."""
    if isinstance(thing, Unavailable):
        return thing.description
    return to_plain(thing, lambda own: {"function": name_of(getattr(own, "function", own))})


def restore(description: Any) -> Any:
    try:
        return from_plain(description)
    except InputError:
        return Unavailable(description)


def comparable(description: Any) -> Any:
    """A description with the options added since it was stored, and nothing of a user's code."""
    if isinstance(description, list):
        return list(map(comparable, description))
    if not isinstance(description, dict):
        return description
    kind = Value.types.get(description.get("type", ""))
    if kind is None:
        return description.get("type", "a user's code")
    return {name: comparable(item) for name, item in {**kind.formerly, **description}.items()}


def holds_users_code(thing: Any) -> bool:
    if isinstance(thing, Value):
        return thing.foreign or holds_users_code(list(thing.options().values()))
    return isinstance(thing, list | tuple) and any(map(holds_users_code, thing))
