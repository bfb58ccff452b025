"""Taking a web of objects apart, into the calls that would make it again."""

from __future__ import annotations

import gc
from collections import defaultdict, deque
from collections.abc import Callable, Mapping, Sequence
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
from typing import Any
from weakref import WeakValueDictionary

from kr.records import NamedTuple
from kr.terms import TermSet

# A function, and its arguments after any object that it is to fill.
_Step = tuple[Callable[..., Any], tuple[Any, ...]]
# A function, and a row for each call: the object that it makes or fills, and the parts.
Batch = tuple[Callable[..., Any], list[tuple[Any, ...]]]

_VALUES = {NoneType, bool, str, bytes, int, float, Fraction, range, type(Path())}
_CONSTANTS = frozenset({*_VALUES, itemgetter, ModuleType, CodeType})
_HEAP_TYPE = 1 << 9
# While it is taken apart, an object needs some ten times its own memory.
_MOST_OBJECTS = 100_000


class UncopyableError(Exception):
    """The web is too large, or has an object such as a generator that cannot be taken apart."""


class _Recipe(NamedTuple):
    """An object is made from some parts, and filled with the rest, which may lead back to it."""

    make: _Step
    fill: Sequence[_Step] = ()


class Web:
    """The objects that `original` reaches, short of those that `twin` does and of the `blanks`."""

    def __init__(self, original: object, twin: object, blanks: Sequence[object]) -> None:
        self._recipes = _recipes(original, reached(twin) | {id(each): each for each in blanks})
        self._levels = dict.fromkeys(map(id, blanks), 1)

    def _level(self, each: object) -> int:
        """How many objects are made one after another to make this one: none if it is shared."""
        if id(each) in self._recipes and id(each) not in self._levels:
            _, ((_, parts), _) = self._recipes[id(each)]
            level = max(map(self._level, parts))
            self._levels[id(each)] = level + (level > 0 or not isinstance(each, tuple | frozenset))
        return self._levels.get(id(each), 0)

    def batches(self) -> tuple[list[Batch], list[Batch]]:
        """Those that make the objects, in order, and those that fill them."""
        makes: defaultdict[tuple[int, Any, int], list[Any]] = defaultdict(list)
        fills: defaultdict[tuple[Any, int, bool], list[Any]] = defaultdict(list)
        for each, ((make, parts), fill) in self._recipes.values():
            contents = (part for _, entry in fill for part in entry)
            if fill and type(each) in (dict, list, set) and not any(map(self._level, contents)):
                make, parts, fill = type(each).copy, (each.copy(),), ()
            if level := self._level(each):
                makes[level, make, len(parts)].append((each, *parts))
            for put, entry in fill:
                # Attributes can be set in any order, so those with shared values go together.
                is_shared = put is setattr and not self._level(entry[1])
                fills[put, len(entry), is_shared].append((each, *entry))
        in_order = sorted(makes, key=itemgetter(0))
        return [(k[1], makes[k]) for k in in_order], [(k[0], fills[k]) for k in fills]


def _is_constant(each: object) -> bool:
    return type(each) in _CONSTANTS or isinstance(each, type)


def reached(root: object) -> dict[int, object]:
    """By their ids. Too many are refused."""
    found: dict[int, object] = {}
    waiting = [root]
    for each in waiting:
        if id(each) not in found and not _is_constant(each):
            found[id(each)] = each
            if len(found) > _MOST_OBJECTS:
                raise UncopyableError("too large")
            if type(each) is FunctionType:
                found[id(each.__globals__)] = each.__globals__
                waiting += each.__closure__, each.__defaults__, each.__kwdefaults__
            else:
                waiting += gc.get_referents(each)
    return found


def _recipes(root: object, shared: Mapping[int, object]) -> dict[int, tuple[Any, _Recipe]]:
    found: dict[int, tuple[Any, _Recipe]] = {}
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
    fill: list[_Step] = [(setattr, attribute) for attribute in attributes.items()]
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
