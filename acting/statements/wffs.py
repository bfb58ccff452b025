"""The names `wff1`, `wff2`, ... for the closed compound terms that statements have written."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from kr.errors import InputError, Place
from kr.excerpts import abridged
from kr.formulas import key_of
from kr.journal import Journal, Log
from kr.matching import is_ground
from kr.schemas import POLICIES
from kr.statements import (
    Ask,
    ChangeContext,
    Perform,
    Replies,
    S,
    Skipped,
    Statement,
    Taken,
    Tell,
    terms_of,
    with_terms,
)
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    GROUP,
    NOT,
    THRESH,
    Term,
    TermSet,
    Var,
    functor_of,
    negate,
    parts_of,
    set_of,
    split_sign,
    subterms,
)

_NAME = re.compile(r"wff([1-9]\d{0,17})")
_NOWHERE = Place("", 1)
_PARTED = "SNePS also numbers the terms that it derives"


class Wffs:
    """Terms are numbered only when a name is wanted, which most programs never do."""

    def __init__(self, journal: Journal, warn: Callable[[str, Place | None], None]) -> None:
        self._written: Log[Statement | Term] = Log(journal, on_rewind=self.rebuild)
        self._warn = warn
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._numbered = 0
        self._terms: list[Term] = []
        self._numbers: dict[Term, int] = {}
        self._can_derive = False
        # How many terms had names when SNePS could first have made one of its own.
        self._agreed: int | None = None

    def note(self, statement: Statement) -> None:
        """A plain `P.` is kept as its formula alone, which the mind holds anyway."""
        if type(statement) is Tell and not statement.forward:
            self._written.append(statement.formula)
        else:
            self._written.append(statement)

    def clear(self) -> None:
        self._written.start_over([])

    def terms(self) -> list[Term]:
        """The named terms: the first is `wff1`."""
        for statement in self._since(self._numbered):
            for term in _closed_compounds(statement):
                if self._numbers.setdefault(key_of(term), len(self._terms) + 1) > len(self._terms):
                    self._terms.append(term)
            if self._agreed is None and self._may_part(statement):
                self._agreed = len(self._terms)
        self._numbered = len(self._written.items)
        return self._terms

    def told(self) -> list[Term]:
        """The formulas that have been told, whether or not they are still held."""
        return [formula for statement in self._since(0) for formula in _told(statement)]

    def _since(self, start: int) -> Iterator[Statement]:
        for each in self._written.items[start:]:
            yield each if hasattr(each, "place") else Tell(_NOWHERE, each)  # type: ignore[misc]

    def name_of(self, term: Term) -> str | None:
        self.terms()
        number = self._numbers.get(key_of(term))
        return None if number is None else f"wff{number}"

    def spell_out(self, statement: S) -> S:
        """The statement with what each name in it stands for."""
        return with_terms(statement, lambda term: self.resolve(term, statement.place))

    def resolve(self, term: Term, place: Place | None = None) -> Term:
        """The term with what each name in it stands for."""
        if type(term) is str and (name := _NAME.fullmatch(term)):
            return self._named(int(name[1]), place)
        if type(term) is tuple:
            if term[0] is NOT:
                return negate(self.resolve(term[1], place))
            return (term[0], *(self.resolve(part, place) for part in term[1:]))
        if type(term) is TermSet:
            return set_of(self.resolve(member, place) for member in term.members)
        return term

    def _named(self, number: int, place: Place | None) -> Term:
        terms = self.terms()
        is_doubtful = self._agreed is not None and number > self._agreed
        if number > len(terms):
            message = f"there is no wff{number} yet: only {len(terms)} terms have been written"
            raise InputError(message + f"; {_PARTED}" * is_doubtful)
        term = terms[number - 1]
        if is_doubtful:
            message = f"wff{number} is taken for {abridged(term)}; {_PARTED}, so it may differ"
            self._warn(message, place)
        return term

    def _may_part(self, statement: Statement) -> bool:
        """Whether SNePS, on this statement, could make a term that was never written."""
        if not self._can_derive:
            parts = (part for term in _told(statement) for part in subterms(term))
            self._can_derive = any(map(_gives_new_terms, parts))
        match statement:
            case Tell(forward=True):
                return self._can_derive
            case Ask(formula=question):
                is_compound = functor_of(split_sign(question)[0]) in CONNECTIVES
                return self._can_derive or is_compound or TermSet in map(type, subterms(question))
            case Skipped(makes_terms=makes_terms):
                return makes_terms
        return isinstance(statement, Perform | Replies)


def _told(statement: Statement) -> list[Term]:
    return terms_of(statement) if isinstance(statement, Tell | Taken | ChangeContext) else []


def _gives_new_terms(part: Term) -> bool:
    """Variables give instances, sets their subsets, upper bounds negations, and policies acts."""
    functor, row = functor_of(part), parts_of(part)
    if functor is ANDOR and row:
        return row[2] != len(row) - 3
    if functor is NOT and row:
        return functor_of(row[1]) in CONNECTIVES
    return type(part) in (Var, TermSet) or functor is THRESH or functor in POLICIES


def _closed_compounds(statement: Statement) -> Iterator[Term]:
    for term in terms_of(statement):
        for part in subterms(term):
            if type(part) is tuple and part[0] is not GROUP and is_ground(part):
                yield part
