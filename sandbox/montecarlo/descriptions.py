"""Processes, tests and functions as plain data, to record a design and to tell two apart."""

import dataclasses
import functools
import hashlib
import inspect
import types
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.core.errors import InputError
from sandbox.core.values import Value, from_plain, to_plain
from sandbox.montecarlo.custom import name_of


@dataclass(frozen=True)
class Unavailable:
    """Stands for a user's function in results that were read from a file."""

    description: Any


def describe(thing: Any) -> Any:
    """Our own values in full; a user's function by its name and a digest of what it does."""
    if isinstance(thing, Unavailable):
        return thing.description
    return to_plain(thing, _function)


def restore(description: Any) -> Any:
    try:
        return from_plain(description)
    except InputError:
        return Unavailable(description)


def _function(thing: Any) -> dict[str, str]:
    digest = hashlib.sha256(repr(_content(thing, set())).encode()).hexdigest()[:16]
    return {"function": name_of(getattr(thing, "function", thing)), "digest": digest}


def _content(thing: Any, seen: set[int]) -> Any:
    """What decides a function's results: its code and the values it reads, but not its place."""
    if thing is None or isinstance(thing, str | bytes | int | float | complex | np.generic):
        return thing
    if id(thing) in seen:
        return None

    def inner(*parts: Any) -> list[Any]:
        return [_content(part, seen | {id(thing)}) for part in parts]

    match thing:
        case Value():
            return [type(thing).__name__, *inner(thing.options())]
        case Mapping():
            return inner(*thing.items())
        case list() | tuple():
            return inner(*thing)
        case set() | frozenset():
            return sorted(map(repr, inner(*thing)))
        case functools.partial():
            return inner(thing.func, thing.args, thing.keywords)
        case types.MethodType():
            return inner(thing.__func__, thing.__self__)
        case types.CodeType():
            return inner(thing.co_code, thing.co_consts, thing.co_names)
        case types.FunctionType() if "-packages" not in thing.__code__.co_filename:
            read = {name: thing.__globals__.get(name) for name in _names(thing.__code__)}
            enclosed = inspect.getclosurevars(thing).nonlocals
            return inner(thing.__code__, thing.__defaults__, thing.__kwdefaults__, enclosed, read)
        case types.FunctionType() | types.ModuleType() | type():
            return getattr(thing, "__module__", ""), thing.__name__
    if hasattr(thing, "__wrapped__"):
        return inner(thing.__wrapped__)
    if hasattr(thing, "__array__"):
        array = np.asarray(thing)
        return (
            inner(array.tolist())
            if array.dtype == object
            else hashlib.sha256(array.tobytes()).digest()
        )
    own = type(thing).__module__ == "__main__" or dataclasses.is_dataclass(thing) or callable(thing)
    state = inner(getattr(thing, "__dict__", None), type(thing).__call__) if own else []
    return [type(thing).__name__, *state]


def _names(code: types.CodeType) -> list[str]:
    nested = [_names(const) for const in code.co_consts if isinstance(const, types.CodeType)]
    return sorted({*code.co_names}.union(*nested))
