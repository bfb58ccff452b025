"""The names `wff1`, `wff2`, ... for the closed compound terms that statements have written."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kr.errors import InputError
from kr.formulas import key_of
from kr.journal import Journal, Log
from kr.matching import is_ground
from kr.terms import GROUP, NOT, Term, TermSet, negate, parts_of, set_of, subterms

_NAME = re.compile(r"wff([1-9]\d{0,17})")


class Wffs:
    """Terms are numbered only when a name is wanted, which most programs never do."""

    def __init__(self, journal: Journal) -> None:
        self._written: Log[Term] = Log(journal, on_rewind=self.rebuild)
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._numbered = 0
        self._terms: list[Term] = []
        self._numbers: dict[Term, int] = {}

    def note(self, term: Term) -> None:
        self._written.append(term)

    def clear(self) -> None:
        self._written.start_over([])

    def terms(self) -> list[Term]:
        """The named terms: the first is `wff1`."""
        for written in self._written.items[self._numbered :]:
            for term in _closed_compounds(written):
                if self._numbers.setdefault(key_of(term), len(self._terms) + 1) > len(self._terms):
                    self._terms.append(term)
        self._numbered = len(self._written.items)
        return self._terms

    def name_of(self, term: Term) -> str | None:
        self.terms()
        number = self._numbers.get(key_of(term))
        return None if number is None else f"wff{number}"

    def resolve(self, term: Term) -> Term:
        """The term with what each name in it stands for."""
        if type(term) is str and (name := _NAME.fullmatch(term)):
            terms = self.terms()
            if int(name[1]) > len(terms):
                raise InputError(
                    f"there is no {term} yet: only {len(terms)} terms have been written"
                )
            return terms[int(name[1]) - 1]
        if type(term) is tuple:
            if term[0] is NOT:
                return negate(self.resolve(term[1]))
            return (term[0], *map(self.resolve, term[1:]))
        return set_of(map(self.resolve, parts_of(term))) if type(term) is TermSet else term


def _closed_compounds(term: Term) -> Iterator[Term]:
    for part in subterms(term):
        if type(part) is tuple and part[0] is not GROUP and is_ground(part):
            yield part
