"""The names of a PDDL problem in the belief language, clear of those that mean something there."""

from __future__ import annotations

import re
from collections.abc import Container

from acting.driver import FORMS
from domains.pddl.model import Row
from kr.arithmetic import ARITHMETIC
from kr.syntax.lexicon import RESERVED_FUNCTORS
from kr.terms import Compound, Term, Var

#: The act whose plan is to pursue the goal.
REACH_GOAL = "reach-goal"
_OURS = (
    *("main", "tell", "Told", "percent", "normally", "persist", "Cost", "Reveals", REACH_GOAL),
    *("Initially", "Untouched", "Would", "Start", "Part", "Surely"),
)
_RESERVED = frozenset({*_OURS, *ARITHMETIC, *RESERVED_FUNCTORS})


class Spellings:
    """Predicates and functions get a capital, and a type `t` is `IsT`. A clash adds `_`."""

    def __init__(self) -> None:
        self._ours: dict[tuple[str, str], str] = {}
        self._theirs: dict[str, str] = {}
        self._objects: dict[str, str] = {}

    def atom(self, atom: Row) -> Compound:
        return self._row("predicate", _capitalised(atom[0]), atom)

    def function(self, call: Row) -> Compound:
        return self._row("function", _capitalised(call[0]), call)

    def act(self, action: Row) -> Compound:
        return self._row("action", action[0], action)

    def membership(self, kind: str, member: str) -> Compound:
        return self._row("type", f"Is{_capitalised(kind)}", (kind, member))

    def argument(self, name: str) -> Term:
        if name.startswith("?"):
            return Var(re.sub(r"[^a-z0-9_-]|^-|-$", lambda found: f"U{ord(found[0])}", name[1:]))
        # The capital keeps `wff3` from standing for a formula, and no name in PDDL has one.
        ours = _capitalised(name) if name.startswith("wff") else name
        self._objects[ours] = name
        return ours

    def action(self, act: Term) -> Row:
        """The PDDL action that one of our acts stands for."""
        assert isinstance(act, tuple)
        return (self._theirs[act[0]], *(self._objects[each] for each in act[1:]))

    def _row(self, kind: str, wanted: str, row: Row) -> Compound:
        if (kind, row[0]) not in self._ours:
            name = _free(_capitalised(wanted) if wanted.startswith("wff") else wanted, self._theirs)
            self._ours[kind, row[0]], self._theirs[name] = name, row[0]
        return (self._ours[kind, row[0]], *map(self.argument, row[1:]))


def _capitalised(name: str) -> str:
    return name[0].upper() + name[1:]


def _free(name: str, taken: Container[str]) -> str:
    while name in taken or name in _RESERVED or FORMS.named(name):
        name += "_"
    return name
