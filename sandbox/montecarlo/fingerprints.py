"""Processes, tests and functions as plain data, to record a design and to tell two apart."""

import dis
import functools
import hashlib
import sys
import types
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from sandbox.core.arrays import Floats
from sandbox.core.errors import InputError
from sandbox.core.values import Value, fields_of, from_plain, to_plain
from sandbox.diagnostics import Method
from sandbox.montecarlo.custom import name_of
from sandbox.processes import Draws, Process

_SCALAR = str | bytes | int | float | complex | np.generic


@dataclass(frozen=True, repr=False)
class Unavailable(Process, Method):  # type: ignore[misc]
    """Stands for a user's code in results that were read from a file."""

    description: Any
    foreign = True

    def paths(self, draws: Draws, n: int) -> Floats:
        raise InputError("This process is a user's own code, which saved results do not hold.")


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
    if thing is None or isinstance(thing, _SCALAR):
        return thing
    if id(thing) in seen:
        return None
    seen = seen | {id(thing)}

    def inner(*parts: Any) -> list[Any]:
        return [_content(part, seen) for part in parts]

    match thing:
        case Value():
            return inner(type(thing), _deciding(thing))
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
        case property():
            return inner(thing.fget)
        case types.FunctionType() if _is_users(thing.__globals__.get("__name__")):
            return inner(thing.__code__, thing.__defaults__, thing.__kwdefaults__, _read_by(thing))
        case type() if _is_users(thing.__module__):
            members = {k: v for k, v in vars(thing).items() if callable(v) or k[:2] != "__"}
            return inner(thing.__name__, thing.__bases__, members)
        case types.FunctionType() | types.ModuleType() | type():
            return getattr(thing, "__module__", ""), thing.__name__
    if hasattr(thing, "__wrapped__"):
        return inner(thing.__wrapped__)
    if hasattr(thing, "__array__"):
        array = np.asarray(thing)
        if array.dtype == object:
            return inner(array.tolist())
        return array.shape, hashlib.sha256(array.tobytes()).digest()
    state = getattr(thing, "__dict__", {})
    if _is_users(type(thing).__module__) or type(thing).__module__.startswith("sandbox."):
        return inner(type(thing), state)
    return inner(type(thing), _settings(thing, state))


def _deciding(value: Value) -> dict[str, Any]:
    if not fields_of(value):  # a user's class with an __init__ of its own
        return vars(value)
    return {field.name: getattr(value, field.name) for field in fields_of(value) if field.compare}


def _settings(thing: Any, state: Mapping[str, Any]) -> list[Any]:
    """What a library's object, such as SciPy's t(3), shows of itself, without its workings."""
    plain = str | int | float | tuple | list | dict | np.ndarray
    public = {
        name: value if isinstance(value, plain) else type(value)
        for name, value in state.items()
        if not name.startswith("_")
    }
    return ["" if "0x" in repr(thing) else repr(thing), public]


def _is_users(module: str | None) -> bool:
    """Installed libraries are taken to stay as they are."""
    package = (module or "").partition(".")[0]
    if package == "sandbox" or package in sys.stdlib_module_names:
        return False
    return "-packages" not in (getattr(sys.modules.get(package), "__file__", None) or "")


def _read_by(function: types.FunctionType) -> dict[str, Any]:
    """The variables outside a function that it reads, and what it uses of the user's modules."""
    steps = list(_instructions(function.__code__))
    read = {s.argval: function.__globals__.get(s.argval) for s in steps if "GLOBAL" in s.opname}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            read[name] = cell.cell_contents
    attributes = sorted({s.argval for s in steps if s.opname in ("LOAD_ATTR", "LOAD_METHOD")})

    def used(value: Any, depth: int = 0) -> Any:
        if isinstance(value, types.ModuleType) and _is_users(value.__name__) and depth < 4:
            return {name: used(vars(value).get(name), depth + 1) for name in attributes}
        return value

    return {name: used(value) for name, value in read.items()}


def _instructions(code: types.CodeType) -> Iterator[dis.Instruction]:
    yield from dis.get_instructions(code)
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _instructions(constant)
