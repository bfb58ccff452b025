"""Where a rule that builds terms, and may do so for ever, is cut."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from kr.limits import Limits, how_to_raise
from kr.matching import is_too_big
from kr.terms import Compound, Term

# Terms nested deeper than this multiply, and so do the conclusions drawn from them. A rule that
# builds such terms gets only a share of the budget, and then goes no deeper.
_SHALLOW = 3
_DEEP_SHARE = 10


class Budget:
    """A rule `is_cut` once its depth has been lowered, and `is_spent` once it builds no more."""

    def __init__(
        self, limits: Limits, feeds_itself: Callable[[], bool], warn: Callable[[str], None]
    ) -> None:
        self._limits = limits
        self._feeds_itself = feeds_itself
        self._warn = warn
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._deepest = self._limits.term_depth
        self.is_cut = self.is_spent = False
        self._refusals = self._made = 0

    def recovers(self, made: int) -> bool:
        """Lift the cut if most of the instances that led to it have gone, as after a question."""
        if made < self._made // 2:
            self._start_afresh()
        return not self.is_cut

    @cached_property
    def is_endless(self) -> bool:
        return self._feeds_itself()

    def allows(self, built: Term, made: int) -> bool:
        """Whether a rule with so many instances may have one more, with these new terms."""
        most, self._made = self._limits.built_terms, made
        if is_too_big(built, self._deepest):
            return self._refuse(f"at terms {self._deepest} deep", "term_depth")
        if made >= most and self.is_endless:
            self.spend()
            return False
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

    def spend(self) -> None:
        self.is_cut = self.is_spent = True
        self._refuse(f"after trying {self._limits.built_terms} new terms", "built_terms")

    def _refuse(self, where: str, limit: str) -> bool:
        self._refusals += 1
        if self._refusals == self._limits.built_terms:
            self.spend()
        self._warn(f"it may go on for ever, so it was cut {where}; {how_to_raise(limit)}")
        return False


def smallest_first(rows: list[Compound]) -> list[Compound]:
    """So that, if a rule is cut, it is the largest terms that are left out."""
    values = {id(value): value for row in rows for value in row}
    sizes = {key: len(repr(value)) for key, value in values.items()}
    return sorted(rows, key=lambda row: sum(map(sizes.__getitem__, map(id, row))))
