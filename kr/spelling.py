"""Names that are one slip of the hand apart."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable

_SHORTEST, _LONGEST = 3, 40


class Speller:
    """Indexes names with each letter left out, so that a look-up does not visit them all."""

    def __init__(self, names: Iterable[str]) -> None:
        self._by_key: dict[str, list[str]] = defaultdict(list)
        self.learn(names)

    def learn(self, names: Iterable[str]) -> None:
        for name in dict.fromkeys(names):
            for key in keys_of(name):
                self._by_key[key].append(name)

    def near(self, name: str) -> str | None:
        """Another name that this may be a slip for, preferring one that differs in case alone."""
        for key in keys_of(name):
            others = self._by_key.get(key, [])
            for other in sorted(others, key=lambda other: other.lower() != name.lower()):
                # Numbered names, such as Room1 and Room2, differ on purpose.
                if unnumbered(other) != unnumbered(name):
                    return other
        return None


def is_blatant_slip(one: str, other: str) -> bool:
    """Whether two near names are unlikely to be two real words, as Likes and Lives are."""
    one, other = one.lower(), other.lower()
    if one.replace("_", "-") == other.replace("_", "-"):
        return True
    if min(len(one), len(other)) < 5 or one[0] != other[0]:
        return False
    return sorted(one) == sorted(other) or (len(one) != len(other) and one[-1] == other[-1])


def unnumbered(name: str) -> str:
    return re.sub(r"\d+", "", name)


def keys_of(name: str) -> list[str]:
    lower = name.lower()
    if not _SHORTEST <= len(lower) <= _LONGEST:
        return [lower]
    return list(dict.fromkeys([lower, *(lower[:i] + lower[i + 1 :] for i in range(len(lower)))]))
