"""What a statement does with an act or a proposition."""

from __future__ import annotations

from enum import IntEnum, auto
from typing import TypeAlias

from acting.check.sites import Site
from kr.records import NamedTuple
from kr.terms import Term

Signs: TypeAlias = tuple[bool, ...]
BOTH = (True, False)


class Role(IntEnum):
    """What a statement does with an act or proposition."""

    GIVES = auto()
    TESTS = auto()
    PERFORMS = auto()
    PLANS = auto()
    DESCRIBES = auto()
    MENTIONS = auto()


class Use(NamedTuple):
    """`signs` are the truth values that a use can give, or any one of which passes its test.

    The `arity` of a bare symbol is None.
    """

    term: Term
    site: Site
    signs: Signs
    name: Term
    arity: int | None

    @classmethod
    def of(cls, term: Term, site: Site, signs: Signs = BOTH) -> Use:
        if type(term) is tuple:
            return cls(term, site, signs, term[0], len(term) - 1)
        return cls(term, site, signs, term, None)
