"""What a short proof shows, and what it folds away as background.

A premise is folded when another premise of the same step owes more to experience.
"""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Callable, Container, Iterable, Mapping, MutableMapping
from enum import IntEnum

from kr.explanation.steps import By, Step
from kr.formulas import predicate_of
from kr.records import NamedTuple
from kr.terms import TESTS, Term, parts_of, split_sign


class _Debt(IntEnum):
    """How much a belief owes to experience."""

    #: It only says what kind of thing something is.
    TYPE = -1
    NONE = 0
    #: It is affirmed on the strength of her own notes alone, as the map that she draws is.
    BOOKKEEPING = 1
    #: An act took it on, or it is denied on the strength of such a note.
    NOTE = 2
    #: It rests on a percept, a fluent or somebody's word.
    EVIDENCE = 3


# Beside a premise with the first debt, those with less than the second are folded.
_LEAST_SHOWN = {
    _Debt.TYPE: _Debt.TYPE,
    _Debt.NONE: _Debt.NONE,
    _Debt.BOOKKEEPING: _Debt.BOOKKEEPING,
    _Debt.NOTE: _Debt.BOOKKEEPING,
    _Debt.EVIDENCE: _Debt.NOTE,
}


class _Standing(NamedTuple):
    debt: _Debt
    #: It rests on a default or on what she does not believe, and so is not fixed.
    is_provisional: bool = False
    #: It is declared background, or follows from nothing else.
    is_dismissed: bool = False


class Prominence:
    """It must be told of each step after the step's premises."""

    def __init__(
        self,
        fluents: Container[Term],
        declared: Mapping[Term, bool],
        is_type: Callable[[Term], bool],
    ) -> None:
        self._is_type = is_type
        self._fluents = fluents
        self._declared = declared
        self._standings: MutableMapping[Term, _Standing] = {}

    def extended(self, steps: Iterable[Step]) -> Prominence:
        """One that knows these steps too, though it keeps its own where it has one."""
        wider = Prominence(self._fluents, self._declared, self._is_type)
        wider._standings = ChainMap({}, self._standings)
        for step in steps:
            if step.formula not in wider._standings:
                wider.note(step)
        return wider

    def note(self, step: Step) -> None:
        self._standings[step.formula] = self._judge(step)

    def _judge(self, step: Step) -> _Standing:
        predicate, occasion = predicate_of(step.formula), step.occasion
        if (is_foreground := self._declared.get(predicate)) is not None:
            return _Standing(
                _Debt.EVIDENCE if is_foreground else _Debt.NONE, False, not is_foreground
            )
        if step.is_hypothesis:
            if predicate in self._fluents or (occasion and occasion.source is not None):
                return _Standing(_Debt.EVIDENCE)
            if step.by is By.TAKEN:
                return _Standing(_Debt.NOTE)
            is_type = parts_of(step.formula)[:-1] == (predicate,) and self._is_type(predicate)
            return _Standing(_Debt.TYPE if is_type else _Debt.NONE)
        if step.by is By.DEFAULT or step.by is By.CHECK:
            return _Standing(_Debt.NONE, predicate not in TESTS)
        premises = [self._standings[each] for each in step.premises]
        debt = max([each.debt for each in premises], default=_Debt.NONE)
        if debt is _Debt.TYPE and step.by is not By.SET:
            debt = _Debt.NONE
        if debt is _Debt.NOTE and split_sign(step.formula)[1]:
            debt = _Debt.BOOKKEEPING
        is_provisional = any(self._standings[each].is_provisional for each in step.grounds)
        is_dismissed = bool(premises) and all(each.is_dismissed for each in premises)
        return _Standing(debt, is_provisional, is_dismissed and not is_provisional)

    def shown(self, premises: Iterable[Term]) -> list[Term]:
        """Those that are no background beside the others. Some one always is."""
        standings = {each: self._standings[each] for each in premises}
        kept = {each: s for each, s in standings.items() if not s.is_dismissed} or standings
        least = _LEAST_SHOWN[max([each.debt for each in kept.values()], default=_Debt.NONE)]
        return [each for each, s in kept.items() if s.debt >= least or s.is_provisional]

    def is_fixed(self, formula: Term) -> bool:
        """Whether it would be folded beside a percept."""
        standing = self._standings[formula]
        return standing.debt < _Debt.NOTE and not standing.is_provisional
