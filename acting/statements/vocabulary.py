"""The names that a mind has met, so that a slip in a question can be pointed out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import islice

from acting.conditions.solver import Conditions
from kr.journal import Journal, Log
from kr.spelling import Speller
from kr.statements import Cost, NamedCondition, PriorTable, Statement, terms_of
from kr.syntax import show
from kr.terms import Term, TermList, TermSet, parts_of, split_sign

# Among more individuals than this, most new names would be near some old one.
_MOST_INDIVIDUALS = 2_000
_SHORTEST_INDIVIDUAL = 4


class Vocabulary:
    """It catches up only when a question goes unanswered, and then with what is new alone."""

    def __init__(self, journal: Journal, conditions: Conditions) -> None:
        self._conditions = conditions
        self._declarations: Log[Statement] = Log(journal, on_rewind=self._reread)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._functors, self._individuals = _Names(), _Names()
        self._functors.met |= {name: None for name in self._conditions.forms if type(name) is str}
        self._version: int | None = None
        self._reread()

    def _reread(self) -> None:
        self._declarations_read = 0

    def note(self, declaration: Statement) -> None:
        self._declarations.append(declaration)

    def slips(self, question: Term) -> Iterator[str]:
        """A remark on each name in the question that is unknown, but near one that is known."""
        self._catch_up()
        functors, individuals, asked = self._functors, self._individuals, (_Names(), _Names())
        _collect([split_sign(question)[0]], *asked)
        for name in (*asked[0].met, *asked[1].met):
            if name in functors.met or name in individuals.met:
                continue
            near = None
            if name in asked[0].met:
                near = functors.near(name)
            elif len(name) >= _SHORTEST_INDIVIDUAL and len(individuals.met) <= _MOST_INDIVIDUALS:
                near = individuals.near(name) or functors.near(name)
            if near is not None:
                yield f"I have never met {show(name)}; did you mean {show(near)}?"

    def _catch_up(self) -> None:
        kb, declarations = self._conditions.kb, self._declarations.items
        # A hypothesis joins at the end, and each that joins adds one to the version.
        count = None if self._version is None else kb.version - self._version
        newest = [*islice(reversed(kb.hypotheses.keys()), count)]  # type: ignore[call-overload]
        terms = [*self._conditions.attached, *reversed(newest)]
        terms += [t for each in declarations[self._declarations_read :] for t in _terms_in(each)]
        _collect(terms, self._functors, self._individuals)
        self._version, self._declarations_read = kb.version, len(declarations)


class _Names:
    def __init__(self) -> None:
        self.met: dict[str, None] = {}
        self._speller = Speller(())
        self._spelt = 0

    def near(self, name: str) -> str | None:
        newest = [*islice(reversed(self.met), len(self.met) - self._spelt)]
        self._speller.learn(reversed(newest))
        self._spelt = len(self.met)
        return self._speller.near(name)


def _terms_in(declaration: Statement) -> list[Term]:
    if isinstance(declaration, Cost):
        # It makes nothing true, so its names are the ones that may be slips.
        return []
    if isinstance(declaration, NamedCondition):
        return [declaration.head, declaration.body]
    if isinstance(declaration, PriorTable):
        return [*(proposition for proposition, _ in declaration.shares), *terms_of(declaration)]
    return terms_of(declaration)


def _collect(formulas: Iterable[Term], functors: _Names, individuals: _Names) -> None:
    for formula in formulas:
        waiting: list[Term] = [formula if type(formula) is tuple else (formula,)]
        for term in waiting:
            for position, part in enumerate(term if type(term) is TermList else parts_of(term)):
                if type(part) is str:
                    is_functor = position == 0 and type(term) is tuple
                    (functors if is_functor else individuals).met[part] = None
                elif type(part) in (tuple, TermSet, TermList):
                    waiting.append(part)
