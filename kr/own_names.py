"""The names that a mind has its own meaning for. Whatever is built in under one gives way."""

from __future__ import annotations

from collections.abc import Iterator

from kr.binding_tests import TEST_NAMES, is_test, stated_atoms
from kr.computed import flow_of
from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.formulas import atoms_in
from kr.journal import Journal, Table
from kr.terms import Term, TermList, Var, functor_of, parts_of, subterms

# Where the acts and schemas that change beliefs have their formula.
_BELIEVING: dict[Term, int] = {"believe": 1, "consider": 1, "disbelieve": 1, "Effect": 2}
# Stands for a variable that a rule concludes with. Then any symbol may come to be a predicate.
_ANY = Var("#any")


class OwnNames:
    """A name stays the mind's own when its facts go, or what was dropped might be true again."""

    def __init__(self, journal: Journal, reasoner: Reasoner) -> None:
        self._reasoner = reasoner
        #: True for a name that was told, and False for one that was defined or attached.
        self.names: Table[Term, bool] = Table(journal, on_change=self.rebuild)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._reasoner.set_own_names(frozenset(filter(self.names.__contains__, TEST_NAMES)))

    def claim(self, name: Term) -> None:
        if self.names.get(name, True):
            self.names.put(name, False)

    def forget_told(self) -> None:
        for name in [name for name, is_told in self.names.items() if is_told]:
            self.names.put(name, None)

    def note(self, hypothesis: Hypothesis) -> None:
        """Take the names that a hypothesis tells, and compile it in their light."""
        names = self.names
        for name in _told_by(hypothesis):
            if name is _ANY and name not in names:
                for held in self._reasoner.hypotheses.values():
                    self._note_symbols(held)
            if name not in names:
                names.put(name, True)
        if _ANY in names:
            self._note_symbols(hypothesis)
        hypothesis.adapt(names)

    def _note_symbols(self, hypothesis: Hypothesis) -> None:
        for atom in atoms_in(hypothesis.formula):
            for argument in parts_of(atom)[1:]:
                if argument in TEST_NAMES and argument not in self.names:
                    self.names.put(argument, True)


def _told_by(hypothesis: Hypothesis) -> Iterator[Term]:
    if hypothesis.fact:
        yield functor_of(hypothesis.fact[0])
    elif hypothesis.logic is not None:
        for atom in stated_atoms(hypothesis.logic):
            # In `Colour(x, c) => member(c, [red, blue])` the list leaves no doubt of the meaning.
            if not (type(atom) is tuple and is_test(atom) and _is_list(flow_of(atom)[0][0])):
                yield _ANY if type(functor_of(atom)) is Var else functor_of(atom)
    for schema in hypothesis.schemas:
        for part in subterms(schema.head):
            if type(part) is tuple and 0 < _BELIEVING.get(part[0], 0) < len(part):
                names = map(functor_of, stated_atoms(part[_BELIEVING[part[0]]]))
                yield from (name for name in names if type(name) is str)


def _is_list(term: Term) -> bool:
    return type(term) is TermList and term.length > 0
