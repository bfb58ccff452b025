"""The answers of a `Speller`, for thousands of names that are mostly the same after each edit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

from kr.spelling import keys_of, unnumbered
from kr.terms import Term


@lru_cache(maxsize=1 << 15)
def _spelling(name: str) -> tuple[list[str], str]:
    return keys_of(name), unnumbered(name)


class Nearness:
    """It reads its names only if it is asked."""

    def __init__(self, names: Iterable[Term]) -> None:
        self._names = names

    @cached_property
    def near(self) -> Callable[[str], str | None]:
        return _near_among(tuple({name: None for name in self._names if type(name) is str}))


@lru_cache(maxsize=8)
def _near_among(names: tuple[str, ...]) -> Callable[[str], str | None]:
    by_key = defaultdict(list)
    for name in names:
        keys, stem = _spelling(name)
        entry = name, stem
        for key in keys:
            by_key[key].append(entry)

    @cache
    def near(name: str) -> str | None:
        (keys, stem), lower = _spelling(name), name.lower()
        for key in keys:
            others = [each for each, its in by_key[key] if its != stem] if key in by_key else ()
            if others:
                return next((each for each in others if each.lower() == lower), others[0])
        return None

    return near
