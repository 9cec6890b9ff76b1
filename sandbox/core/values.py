"""Immutable values made of declared parameters, which write themselves as code and as JSON."""

import dataclasses
import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Self

from sandbox.core.errors import InputError
from sandbox.core.parameters import Numbers, Parameter
from sandbox.core.text import listing


def fields_of(thing: Any) -> tuple[dataclasses.Field[Any], ...]:
    """A user's class without options need not be a dataclass."""
    return dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()


class Value:
    """Base of processes, shocks, tests and estimators.

    Subclasses are `@dataclass(frozen=True, repr=False)` with `Parameter` fields.
    """

    __dataclass_fields__: ClassVar[dict[str, Any]]
    types: ClassVar[dict[str, type["Value"]]] = {}
    foreign: ClassVar[bool] = False  # it runs a user's code
    # For each option that files may lack: the value that does what was done before it existed.
    formerly: ClassVar[Mapping[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        cls.foreign = cls.foreign or not cls.__module__.startswith("sandbox.")
        # Only our own classes can be named by a file, so reading one never runs foreign code.
        if not cls.foreign:
            Value.types[cls.__name__] = cls

    def __new__(cls, *args: Any, **options: Any) -> Self:
        if cls.foreign:
            return super().__new__(cls)  # it may have an __init__ of its own
        fields = fields_of(cls)
        names = [field.name for field in fields]
        if len(args) > sum(not field.kw_only for field in fields):
            raise InputError(f"{cls.__name__} takes its arguments by name, as in {cls.example()}.")
        for name in options:
            if name not in names:
                takes = listing(names) if names else "none"
                raise InputError(f"{cls.__name__} has no argument {name!r}. It takes {takes}.")
        return super().__new__(cls)

    @classmethod
    def example(cls) -> str:
        """A valid call, for error messages."""
        shown = [f"{field.name}={field.default!r}" for field in fields_of(cls)[:1]]
        return f"{cls.__name__}({''.join(shown)})"

    def options(self) -> dict[str, Any]:
        """Every argument's value, defaults included."""
        return {field.name: getattr(self, field.name) for field in fields_of(self)}

    @property
    def calls_python(self) -> bool:
        """Whether it calls a user's function for each path, and so gains nothing from threads."""
        return any(isinstance(o, Value) and o.calls_python for o in self.options().values())

    def replace(self, **changes: Any) -> Self:
        """A copy with some arguments changed."""
        return type(self)(**{**self.options(), **changes})

    def code(self, prefix: str = "sb.") -> str:
        """The Python expression that makes this value; defaults are left out."""
        arguments = []
        for name, value in self.options().items():
            declared = getattr(type(self), name, None)
            if not (isinstance(declared, Parameter) and value == declared.default):
                alone = isinstance(declared, Numbers) and len(value) == 1
                arguments.append(f"{name}={literal(value[0] if alone else value, prefix)}")
        return f"{'' if self.foreign else prefix}{type(self).__name__}({', '.join(arguments)})"

    def __repr__(self) -> str:
        return self.code(prefix="")


def literal(value: Any, prefix: str = "sb.") -> str:
    """A parameter's value as Python source."""
    if callable(getattr(value, "code", None)):
        return value.code(prefix)
    if isinstance(value, dict):
        pairs = (f"{key!r}: {literal(item, prefix)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, tuple | list):
        return f"[{', '.join(literal(item, prefix) for item in value)}]"
    if isinstance(value, float):
        return (
            repr(float(value)).removesuffix(".0") if math.isfinite(value) else f"float('{value}')"
        )
    return repr(value)


def to_plain(value: Any, foreign: Callable[[Any], Any]) -> Any:
    """JSON-ready data: a Value becomes {"type": its class name, each argument: its value}.

    `foreign` describes whatever is not ours, such as a user's function.
    """
    if isinstance(value, Value) and not value.foreign:
        arguments = {name: to_plain(item, foreign) for name, item in value.options().items()}
        return {"type": type(value).__name__, **arguments}
    if isinstance(value, tuple | list):
        return [to_plain(item, foreign) for item in value]
    return value if value is None or isinstance(value, str | int | float) else foreign(value)


def from_plain(data: Any) -> Any:
    """The inverse of `to_plain`. The module of each class named must have been imported."""
    if isinstance(data, list):
        return [from_plain(item) for item in data]
    if not isinstance(data, dict):
        return data
    arguments = {name: from_plain(item) for name, item in data.items() if name != "type"}
    name = data.get("type")
    if not isinstance(name, str) or name not in Value.types:
        raise InputError(f"type must name a process, shock law, test or estimator, not {name!r}.")
    kind = Value.types[name]
    return kind(**{**kind.formerly, **arguments})
