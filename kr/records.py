"""`NamedTuple` and `dataclass`, for classes that cost little until they are used.

The standard ones compile every class's methods and annotations as it is defined, which would be
half of a short run, and most classes are never used in one. To mypy these are the standard ones.
Whatever only `dataclasses` can give is borrowed from a real twin, when it is first asked for.

>>> @dataclass(slots=True)
... class Room:
...     name: str
...     doors: int = 1
>>> import dataclasses
>>> dataclasses.replace(Room("hall"), doors=2)
Room(name='hall', doors=2)
"""

from __future__ import annotations

from collections import _tuplegetter  # type: ignore[attr-defined]
from collections.abc import Callable, Iterable
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

__all__ = ["NamedTuple", "dataclass", "field", "replace"]


class _Later:
    """Stands for an attribute of a class, until that is first looked up."""

    def __init__(self, make: Callable[[Any, str], Any]) -> None:
        self._make = make

    def __set_name__(self, home: type, name: str) -> None:
        self._home, self._name = home, name

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        made = self._make(self._home, self._name)
        setattr(self._home, self._name, made)
        return made.__get__(instance, owner) if hasattr(made, "__get__") else made


def _compiled(home: type, name: str, source: str, names: dict[str, Any]) -> Any:
    exec(f"def {name}{source}", names)
    method = names[name]
    method.__module__, method.__qualname__ = home.__module__, f"{home.__qualname__}.{name}"
    return method


class _Row(tuple[Any, ...]):
    __slots__ = ()
    _fields: ClassVar[tuple[str, ...]]

    @classmethod
    def _make(cls, values: Iterable[Any]) -> Self:
        return cls(*values)

    def _replace(self, /, **changes: Any) -> Self:
        made = tuple.__new__(type(self), map(changes.pop, self._fields, self))
        if changes:
            raise TypeError(f"{type(self).__name__} has no field {', '.join(changes)}")
        return made

    def _asdict(self) -> dict[str, Any]:
        return dict(zip(self._fields, self, strict=True))

    def __getnewargs__(self) -> tuple[Any, ...]:
        return tuple(self)

    def __repr__(self) -> str:
        listed = ", ".join(f"{name}={value!r}" for name, value in self._asdict().items())
        return f"{type(self).__name__}({listed})"


class _RowMaker(type):
    """Its classes are plain ones, since `isinstance` is slower on those with a metaclass."""

    def __new__(cls, name: str, _bases: tuple[type, ...], body: dict[str, Any]) -> Any:
        made: Any = type(name, (_Row,), body | {"__slots__": (), "__new__": _Later(_row_new)})
        made._fields = fields = tuple(made.__annotations__)
        made.__match_args__ = fields  # type: ignore[misc]
        made._field_defaults = {each: body[each] for each in fields if each in body}
        for position, each in enumerate(fields):
            setattr(made, each, _tuplegetter(position, None))
        return made


def _row_new(home: Any, name: str) -> object:
    listed = "".join(f"{each}, " for each in home._fields)
    source = f"(_cls, {listed}): return _new(_cls, ({listed}))"
    new = _compiled(home, name, source, {"_new": tuple.__new__})
    new.__defaults__ = tuple(home._field_defaults.values())
    return staticmethod(new)


class _Field(dict[str, Any]):
    """The arguments of `dataclasses.field`."""


def _is_positional(options: _Field) -> bool:
    return bool(options.get("init", True) and not options.get("kw_only"))


def _dataclass(
    *, slots: Literal[True], eq: bool = True, repr: bool = True, frozen: bool = False
) -> Callable[[type], type]:
    return partial(_with_fields, {"slots": slots, "eq": eq, "repr": repr, "frozen": frozen})


def _with_fields(options: dict[str, bool], written: type) -> type:
    own, inherited = written.__annotations__, getattr(written, "_declared", {})
    body = {k: v for k, v in vars(written).items() if k not in ("__dict__", "__weakref__")}
    body["__qualname__"] = written.__qualname__
    fields: dict[str, _Field] = inherited | dict.fromkeys(own, _Field())
    for name in own.keys() & body.keys():
        fields[name] = given if type(given := body.pop(name)) is _Field else _Field(default=given)
    added: dict[str, Any] = {
        "_declared": fields,
        "__slots__": tuple(name for name in own if name not in inherited),
        "__match_args__": tuple(name for name in fields if _is_positional(fields[name])),
        "__init__": _Later(partial(_init, options["frozen"])),
        "__replace__": _replace,
    }
    if options["eq"]:
        values = attrgetter(*(name for name in fields if fields[name].get("compare", True)))
        added["__eq__"] = lambda self, other: (
            values(self) == values(other) if type(other) is type(self) else NotImplemented
        )
        added["__hash__"] = (lambda self: hash(values(self))) if options["frozen"] else None
    borrowed = ["__dataclass_fields__", "__dataclass_params__", *["__repr__"] * options["repr"]]
    if options["frozen"]:
        borrowed += ["__setattr__", "__delattr__", "__getstate__", "__setstate__"]
    twins: list[type] = []

    def borrow(home: type, name: str) -> object:
        import dataclasses

        if not twins:
            real = {each: dataclasses.field(**fields[each]) for each in own}
            twin = type(home.__name__, home.__bases__, body | real)
            twins.append(dataclasses.dataclass(**options)(twin))
        return vars(twins[0])[name]

    added |= {name: _Later(borrow) for name in borrowed}
    return type(written.__name__, written.__bases__, added | body)


def _init(is_frozen: bool, home: Any, name: str) -> object:
    fields: dict[str, _Field] = home._declared
    names: dict[str, Any] = {"_set": object.__setattr__}
    parameters, lines = {}, []
    for each, options in fields.items():
        names[f"_{each}_"] = options.get("default_factory", options.get("default"))
        value = f"_{each}_()" if "default_factory" in options else f"_{each}_"
        if options.get("init", True):
            is_optional = "default" in options or "default_factory" in options
            parameters[each] = f"{each}=_{each}_" if is_optional else each
            is_made = "default_factory" in options
            value = f"{value} if {each} is _{each}_ else {each}" if is_made else each
        lines.append(f"_set(self, {each!r}, {value})" if is_frozen else f"self.{each} = {value}")
    listed = ["self", *map(parameters.pop, home.__match_args__)]
    listed += ["*", *parameters.values()] if parameters else []
    lines += ["self.__post_init__()"] * hasattr(home, "__post_init__")
    return _compiled(home, name, f"({', '.join(listed)}): {'; '.join(lines)}", names)


def _replace(record: Any, /, **changes: Any) -> Any:
    given = (name for name, options in record._declared.items() if options.get("init", True))
    return type(record)(**{name: getattr(record, name) for name in given} | changes)


if TYPE_CHECKING:
    from dataclasses import dataclass, field, replace
    from typing import NamedTuple
else:
    NamedTuple = type.__new__(_RowMaker, "NamedTuple", (), {})
    dataclass, field, replace = _dataclass, _Field, _replace
