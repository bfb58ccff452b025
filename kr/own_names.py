"""The names that a mind has its own meaning for. Whatever is built in under one gives way."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from kr.binding_tests import TEST_NAMES, is_test, stated_atoms
from kr.computed import flow_of
from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.formulas import Schema, atoms_in
from kr.journal import Journal, Table
from kr.terms import Term, TermList, Var, functor_of, parts_of, row_of, subterms

# Where the acts and schemas that change beliefs have their formula.
_BELIEVING: dict[Term, int] = {"believe": 1, "consider": 1, "disbelieve": 1, "Effect": 2}
# Stands for a variable that a rule concludes with. Then any symbol may come to be a predicate.
_ANY = Var("#any")


class OwnNames:
    """A name stays the mind's own when its facts go, or what was dropped might be true again."""

    def __init__(self, journal: Journal, reasoner: Reasoner, on_change: Callable[[], None]) -> None:
        self._reasoner = reasoner
        self._on_change = on_change
        #: The only names that are followed.
        self.reserved: frozenset[Term] = frozenset({*TEST_NAMES, _ANY})
        #: True for a name that was told, and False for one that was defined or attached.
        self.names: Table[Term, bool] = Table(journal, on_change=self.rebuild)
        #: The predicates of schemas that something reads as it reads any other.
        self.awake: Table[Term, bool] = Table(journal, on_change=self._pass_on)
        journal.minor.add(self.awake)
        journal.views.append(self)

    def rebuild(self) -> None:
        self._pass_on()
        self._on_change()

    def _pass_on(self) -> None:
        tests = filter(self.names.__contains__, TEST_NAMES)
        self._reasoner.set_own_names(frozenset([*tests, *self.awake]))

    def claim(self, name: Term) -> None:
        if name in self.reserved and self.names.get(name, True):
            self.names.put(name, False)

    def forget_told(self) -> None:
        for name in [name for name, is_told in self.names.items() if is_told]:
            self.names.put(name, None)

    def note(self, hypothesis: Hypothesis) -> None:
        """Take the names that a hypothesis tells, and compile it in their light."""
        names, fact = self.names, hypothesis.fact
        if fact and not hypothesis.schemas:
            if not self.reserved.isdisjoint(row := row_of(fact[0])):
                self.tell(row[0])
                if _ANY in names:
                    self._note_symbols(hypothesis)
            return
        told = [functor_of(fact[0])] if fact else []
        for name in told + _told_by(None if fact else hypothesis.logic, hypothesis.schemas):
            if name is _ANY and name not in names:
                for held in self._reasoner.hypotheses.values():
                    self._note_symbols(held)
            self.tell(name)
        if _ANY in names:
            self._note_symbols(hypothesis)
        hypothesis.adapt(names)

    def tell(self, name: Term) -> None:
        if name in self.reserved and name not in self.names:
            self.names.put(name, True)

    def _note_symbols(self, hypothesis: Hypothesis) -> None:
        for atom in atoms_in(hypothesis.formula):
            for argument in parts_of(atom)[1:]:
                if type(argument) is str:
                    self.tell(argument)


@lru_cache(maxsize=512)
def _told_by(logic: Term | None, schemas: tuple[Schema, ...]) -> list[Term]:
    told: list[Term] = []
    for atom in () if logic is None else stated_atoms(logic):
        # In `Colour(x, c) => member(c, [red, blue])` the list leaves no doubt of the meaning.
        if not (type(atom) is tuple and is_test(atom) and _is_list(flow_of(atom)[0][0])):
            told.append(_ANY if type(functor_of(atom)) is Var else functor_of(atom))
    for schema in schemas:
        for part in subterms(schema.head):
            if type(part) is tuple and 0 < _BELIEVING.get(part[0], 0) < len(part):
                names = map(functor_of, stated_atoms(part[_BELIEVING[part[0]]]))
                told += [name for name in names if type(name) is str]
    return told


def _is_list(term: Term) -> bool:
    return type(term) is TermList and term.length > 0
