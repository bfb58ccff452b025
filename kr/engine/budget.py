"""Where a rule that builds terms, and may do so for ever, is cut."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from kr.limits import Limits, how_to_raise
from kr.matching import is_too_big
from kr.terms import Term

# Terms nested deeper than this multiply, and so do the conclusions drawn from them. A rule that
# builds such terms gets only a share of the budget, and then goes no deeper.
_SHALLOW = 3
_DEEP_SHARE = 10


class Budget:
    """`is_cut` once the rule's depth has been lowered."""

    def __init__(
        self, limits: Limits, feeds_itself: Callable[[], bool], warn: Callable[[str], None]
    ) -> None:
        self._limits = limits
        self._feeds_itself = feeds_itself
        self._warn = warn
        self._deepest = limits.term_depth
        self.is_cut = False

    @cached_property
    def is_endless(self) -> bool:
        return self._feeds_itself()

    def allows(self, built: Term, made: int) -> bool:
        """Whether a rule with so many instances may have one more, with these new terms."""
        most = self._limits.built_terms
        if is_too_big(built, self._deepest):
            return self._refuse(f"at terms {self._deepest} deep", "term_depth")
        if made >= most and self.is_endless:
            return self._refuse(f"after {most} new terms", "built_terms")
        if self.is_cut or made < most // _DEEP_SHARE:
            return True
        if is_too_big(built, _SHALLOW) and self.is_endless:
            depths = range(self._deepest, _SHALLOW - 1, -1)
            self._deepest = next(depth for depth in depths if is_too_big(built, depth))
            self.is_cut = True
            return self._refuse(f"at terms {self._deepest} deep", "built_terms")
        return True

    def has_room_above(self, atom: Term) -> bool:
        """Whether a term could be built on this atom's arguments without being too deep."""
        return not is_too_big(atom, self._deepest - 1)

    def _refuse(self, where: str, limit: str) -> bool:
        self._warn(f"it may go on for ever, so it was cut {where}; {how_to_raise(limit)}")
        return False
