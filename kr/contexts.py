"""Named sets of hypotheses. The reasoner holds the current one, and the others are only listed."""

from __future__ import annotations

from collections.abc import Iterable

from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.errors import InputError, Place
from kr.formulas import key_of
from kr.journal import Table
from kr.records import NamedTuple
from kr.schemas import split_schemas
from kr.syntax import show
from kr.terms import Term

DEFAULT_CONTEXT = "default-defaultct"


class Member(NamedTuple):
    """A hypothesis as a value, which copies of a mind can share."""

    formula: Term
    place: Place | None
    taken: bool


# By the hypotheses' keys, from old to new. One that is in the table is replaced, never changed.
Members = dict[Term, Member]


class Contexts:
    """No method looks for conflicts: they show when the reasoner next settles."""

    def __init__(self, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        self._others: Table[str, Members] = Table(reasoner.journal)
        self._entered: Table[None, str] = Table(reasoner.journal)

    @property
    def current(self) -> str:
        return self._entered.get(None, DEFAULT_CONTEXT)

    def names(self) -> list[str]:
        return sorted([self.current, *self._others], key=lambda n: (n != DEFAULT_CONTEXT, n))

    def members(self, name: str) -> Members:
        if name == self.current:
            return _members(self._reasoner.in_order())
        if name not in self._others:
            from difflib import get_close_matches

            close = get_close_matches(name, self.names(), n=1)
            hint = f"did you mean {show(close[0])}?" if close else "make it with `set-context`"
            raise InputError(f"there is no context named {show(name)}; {hint}")
        return self._others[name]

    def define(self, name: str, hypotheses: Iterable[Hypothesis]) -> None:
        if name == self.current:
            self._hold(_members(hypotheses))
        else:
            self._others.put(name, _members(hypotheses))

    def add(self, name: str, hypotheses: Iterable[Hypothesis]) -> None:
        """Add these as the newest, making the context if there is none."""
        if name == self.current:
            for hypothesis in hypotheses:
                self._reasoner.add(hypothesis)
            return
        new = _members(hypotheses)
        old = {key: each for key, each in self._others.get(name, {}).items() if key not in new}
        self._others.put(name, old | new)

    def remove(self, name: str, formulas: Iterable[Term]) -> list[Term]:
        """Take these out. Gives those that were not in."""
        is_current, keys = name == self.current, {key_of(each): each for each in formulas}
        members = self._reasoner.hypotheses if is_current else self.members(name)
        absent = [formula for key, formula in keys.items() if key not in members]
        if is_current:
            for key in keys:
                self._reasoner.restore(key, None)
        else:
            self._others.put(name, {k: m for k, m in self._others[name].items() if k not in keys})
        return absent

    def enter(self, name: str) -> None:
        if name != self.current:
            wanted = self.members(name)
            self._others.put(self.current, self.members(self.current))
            self._others.put(name, None)
            self._entered.put(None, name)
            self._hold(wanted)

    def clear(self) -> None:
        """Forget every name, and every context but the current one."""
        self._others.empty()
        self._entered.empty()

    def _hold(self, wanted: Members) -> None:
        """What is held already stays, with all that follows from it. At most its age changes."""
        reasoner = self._reasoner
        for key, held in list(reasoner.hypotheses.items()):
            if key not in wanted or wanted[key].taken != held.taken:
                reasoner.remove(held)
        age = 0
        for key, member in wanted.items():
            hypothesis = reasoner.hypotheses.get(key) or Hypothesis(*member, split_schemas)
            if hypothesis.age <= age:
                reasoner.add(hypothesis)
            age = hypothesis.age


def _members(hypotheses: Iterable[Hypothesis]) -> Members:
    return {each.key: Member(each.formula, each.place, each.taken) for each in hypotheses}
