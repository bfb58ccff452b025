"""Copying a web of objects again and again, far faster than `deepcopy` or `pickle` would.

It is taken apart once into columns, so that a copy is a few loops which run in C.

>>> def make():
...     ring = [{}, len]
...     ring[0]["ring"] = ring
...     return ring
>>> copy = Stencil(make(), twin=make()).copy({id(len): max})
>>> copy[0]["ring"] is copy, copy[1] is max
(True, True)
"""

from __future__ import annotations

import gc
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial
from operator import call, itemgetter, setitem
from pathlib import Path
from types import (
    BuiltinMethodType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    NoneType,
)
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

from kr.terms import TermSet, tuple_picker

# A function, and its arguments after any object that it is to fill.
Step = tuple[Callable[..., Any], tuple[Any, ...]]

_VALUES = {NoneType, bool, str, bytes, int, float, Fraction, range, type(Path())}
_CONSTANTS = frozenset({*_VALUES, itemgetter, ModuleType, CodeType})
_HEAP_TYPE = 1 << 9


class UncopyableError(Exception):
    """The web has an object, such as a generator, that cannot be taken apart."""


class _Recipe(NamedTuple):
    """An object is made from some parts, and filled with the rest, which may lead back to it."""

    make: Step
    fill: Sequence[Step] = ()


class Stencil:
    """`twin` was made in the same way as `original`. What both reach belongs to neither, so the
    copies share it too. Nothing else of the two is kept."""

    def __init__(self, original: object, twin: object) -> None:
        self._recipes = _recipes(original, _reached(twin))
        self._levels: dict[int, int] = {}
        self._shared: dict[int, Any] = {}
        makes: defaultdict[tuple[int, Any, int], list[Any]] = defaultdict(list)
        fills: defaultdict[tuple[Any, int], list[Any]] = defaultdict(list)
        for identity, (each, ((make, parts), fill)) in self._recipes.items():
            if level := self._level(each):
                makes[level, make, len(parts)].append((identity, parts))
            for put, entry in fill:
                fills[put, len(entry)].append((each, *entry))
        contents = (part for rows in fills.values() for row in rows for part in row)
        self._shared |= {id(part): part for part in contents if id(part) not in self._recipes}
        batches = sorted(makes.items(), key=lambda batch: batch[0][0])
        order = [*self._shared, *(identity for _, batch in batches for identity, _ in batch)]
        places = {identity: place for place, identity in enumerate(order)}

        def columns(rows: Iterable[Sequence[Any]]) -> list[Callable[[Any], Any]]:
            by_column = zip(*rows, strict=True)
            return [tuple_picker([places[id(each)] for each in column]) for column in by_column]

        self._makes = [(key[1], columns(parts for _, parts in batch)) for key, batch in batches]
        self._fills = [(put, columns(rows)) for (put, _), rows in fills.items()]
        self._root = places[id(original)]
        del self._recipes, self._levels

    def _level(self, each: object) -> int:
        """How many objects are made one after another to make this one: none if it is shared."""
        if (level := self._levels.get(id(each))) is None:
            level = 0
            if id(each) in self._recipes:
                (_, parts), _ = self._recipes[id(each)][1]
                level = max(map(self._level, parts))
                level += bool(level) or not isinstance(each, tuple | frozenset)
            if not level:
                self._shared[id(each)] = each
            self._levels[id(each)] = level
        return level

    def copy(self, replacing: Mapping[int, object]) -> Any:
        """A new web, with other objects in place of the shared ones that have these ids."""
        made = [*map(replacing.get, self._shared, self._shared.values())]
        for make, columns in self._makes:
            made += map(make, *[column(made) for column in columns])
        for put, columns in self._fills:
            deque(map(put, *[column(made) for column in columns]), maxlen=0)
        return made[self._root]


def _is_constant(each: object) -> bool:
    return type(each) in _CONSTANTS or isinstance(each, type)


def _reached(root: object) -> dict[int, object]:
    found: dict[int, object] = {}
    waiting = [root]
    for each in waiting:
        if id(each) not in found and not _is_constant(each):
            found[id(each)] = each
            if type(each) is FunctionType:
                found[id(each.__globals__)] = each.__globals__
                waiting += each.__closure__, each.__defaults__, each.__kwdefaults__
            else:
                waiting += gc.get_referents(each)
    return found


def _recipes(root: object, shared: Mapping[int, object]) -> dict[int, tuple[object, _Recipe]]:
    found: dict[int, tuple[object, _Recipe]] = {}
    waiting = [root]
    for each in waiting:
        is_done = id(each) in found or id(each) in shared or _is_constant(each)
        if not is_done and (recipe := _recipe(each)) is not None:
            found[id(each)] = each, recipe
            waiting += [part for _, parts in (recipe.make, *recipe.fill) for part in parts]
    return found


def _recipe(each: Any) -> _Recipe | None:
    """None for what never changes, and holds nothing that does."""
    kind = type(each)
    if kind is TermSet:
        return _Recipe((TermSet, (each.members,)))
    if kind is tuple:
        return _Recipe((_pack, each)) if each else None
    if isinstance(each, tuple | frozenset):
        base = tuple if isinstance(each, tuple) else frozenset
        return _Recipe((base.__new__, (kind, tuple(each))))
    if kind is MethodType:
        return _Recipe((kind, (each.__func__, each.__self__)))
    if kind is BuiltinMethodType:
        is_bound = not _is_constant(each.__self__)
        return _Recipe((getattr, (each.__self__, each.__name__))) if is_bound else None
    if kind is FunctionType:
        parts = each.__code__, each.__globals__, each.__name__, each.__defaults__, each.__closure__
        return _Recipe((kind, parts), [(setattr, ("__kwdefaults__", each.__kwdefaults__))])
    if kind is partial:
        return _Recipe((_curry, (each.func, each.args, tuple(each.keywords.items()))))
    if kind is CellType:
        return _Recipe((call, (kind,)), [(setattr, ("cell_contents", each.cell_contents))])
    if kind is WeakValueDictionary:
        return _Recipe((call, (kind,)), [(kind.__setitem__, entry) for entry in each.items()])
    if kind is deque:
        return _Recipe((kind, ((), each.maxlen)), [(deque.append, (item,)) for item in each])
    return _instance(each)


def _instance(each: Any) -> _Recipe:
    kind: Any = type(each)
    base, slots = _layout(kind)
    attributes = {name: getattr(each, name) for name in slots if hasattr(each, name)}
    attributes |= getattr(each, "__dict__", {})
    fill: list[Step] = [(setattr, attribute) for attribute in attributes.items()]
    if isinstance(each, dict):
        put = setitem if kind is base else dict.__setitem__
        fill += [(put, entry) for entry in dict.items(each)]
    elif base is not object:
        fill += [(list.append if base is list else set.add, (item,)) for item in each]
    return _Recipe((call if kind is base else base.__new__, (kind,)), fill)


@cache
def _layout(kind: Any) -> tuple[Any, list[str]]:
    """The built-in type under a class, and its slots."""
    base = next(
        each
        for each in kind.__mro__
        if not each.__flags__ & _HEAP_TYPE or type(vars(each).get("__new__")) is BuiltinMethodType
    )
    # One that is hashed by value would be put into a set before it had that value.
    is_value = kind.__hash__ not in (None, object.__hash__)
    is_frozen = isinstance(kind.__setattr__, FunctionType)
    if base not in (object, dict, defaultdict, list, set) or is_value or is_frozen:
        raise UncopyableError(kind.__name__)
    members = (member for each in kind.__mro__ for member in vars(each).items())
    return base, [name for name, member in members if type(member) is MemberDescriptorType]


def _pack(*parts: object) -> tuple[object, ...]:
    return parts


def _curry(function: Any, arguments: Any, keywords: Any) -> Any:
    return partial(function, *arguments, **dict(keywords))
