"""English for terms, from the patterns that `gloss` gives."""

from __future__ import annotations

import re
from fractions import Fraction

from kr.arithmetic import NUMBERS, calculate
from kr.errors import InputError
from kr.journal import Journal, Table
from kr.matching import canonical, matches, reductions
from kr.statements import CaseFrame, Gloss
from kr.syntax import show
from kr.terms import NOT, Bindings, Term, TermSet, Var, free_variables, row_of, split_sign, subterms

_HOLE = re.compile(r"\{([^{}\s]+)\}")
_SINGULAR_VERB = re.compile(r" (?:is|was|has|isn't|doesn't|[a-z]{2,}[b-hj-rtv-z]s)\b")
_SLOT = re.compile(r"\[([^\[\]\s]+)\]")


class Glossary:
    """Of the glosses that fit a term, the most specific is used, and of those the newest."""

    def __init__(self, journal: Journal) -> None:
        self.entries: Table[tuple[Term, int], tuple[Gloss, ...]] = Table(journal)

    def add(self, gloss: Gloss) -> None:
        names = {variable.name for variable in free_variables(gloss.pattern)}
        for hole in _HOLE.findall(f"{gloss.affirmed} {gloss.denied}"):
            if hole not in names:
                raise InputError(f"{{{hole}}} is not an argument of {show(gloss.pattern)}")
        key, same = _key(gloss.pattern), canonical(gloss.pattern)
        others = [old for old in self.entries.get(key, ()) if canonical(old.pattern) != same]
        self.entries.put(key, tuple(sorted([gloss, *others], key=_generality)))

    def add_frame(self, frame: CaseFrame) -> None:
        """A frame's first slot holds the predicate itself, and the others its arguments."""
        if frame.text is None or not frame.slots:
            return
        first, *slots = (slot.casefold() for slot in frame.slots)
        # A slot that is named twice holds two arguments.
        names = [f"{slot}-{i}" if slot in slots[:i] else slot for i, slot in enumerate(slots)]

        def hole(found: re.Match[str]) -> str:
            asked = found[1].casefold()
            holes = [f"{{{n}}}" for n, slot in zip(names, slots, strict=True) if slot == asked]
            return " and ".join(holes) or (frame.name if asked == first else found[0])

        text = _SLOT.sub(hole, frame.text.replace("{", "(").replace("}", ")"))
        self.add(Gloss(frame.place, (frame.name, *map(Var, names)), text))

    def glosses(self) -> list[Gloss]:
        """Every gloss, in an order that gives the same glossary when they are added again."""
        return [gloss for entry in self.entries.values() for gloss in reversed(entry)]

    def gloss(self, term: Term) -> str | None:
        """The English of a gloss that fits the term, or fits what it denies and has a negation."""
        for gloss, bindings in self._fitting(term):
            return self._fill(gloss.affirmed, bindings)
        atom, affirmed = split_sign(term)
        for gloss, bindings in () if affirmed else self._fitting(atom):
            # What is denied of a set is not thereby denied of its members.
            if gloss.denied is not None and TermSet not in map(type, bindings.values()):
                return self._fill(gloss.denied, bindings)
        return None

    def phrase(self, term: Term) -> str:
        """The term as `say` says it: glossed where it can be, and otherwise as it is written."""
        if self.entries and (glossed := self.gloss(term)) is not None:
            return glossed
        if type(term) is str:
            return term
        if type(term) is Fraction:
            return show(term).replace(" ", "")
        if type(term) is TermSet and term:
            *others, last = map(self.phrase, term.members)
            return f"{', '.join(others)} and {last}"
        if type(term) is tuple and len(term) == 2:
            if term[0] == "percent" and type(term[1]) in NUMBERS:
                return f"{calculate('round', [term[1] * 100])}%"
            if term[0] is NOT and (denied := self.gloss(term[1])) is not None:
                return f"it is not the case that {denied}"
        return show(term)

    def _fitting(self, term: Term) -> list[tuple[Gloss, Bindings]]:
        return [
            (gloss, bindings)
            for gloss in self.entries.get(_key(term), ())
            for bindings in matches(gloss.pattern, term, {})[:1] or _with_sets(gloss.pattern, term)
        ]

    def _fill(self, text: str, bindings: Bindings) -> str:
        def filled(hole: re.Match[str]) -> str:
            value = bindings[Var(hole[1])]
            is_singular = type(value) is TermSet and _SINGULAR_VERB.match(text, hole.end())
            return f"each of {self.phrase(value)}" if is_singular else self.phrase(value)

        return _HOLE.sub(filled, text)


def _key(term: Term) -> tuple[Term, int]:
    return (term[0], len(term)) if type(term) is tuple else (term, 0)


def _generality(gloss: Gloss) -> int:
    return -sum(type(part) is not Var for part in subterms(gloss.pattern))


def _with_sets(pattern: Term, term: Term) -> list[Bindings]:
    """A hole, unlike a variable of a rule, can stand for a whole set."""
    row = row_of(term)
    if TermSet not in map(type, row) or not (found := reductions(row_of(pattern), row, {})):
        return []
    whole = {
        hole: part for hole, part in zip(row_of(pattern), row, strict=True) if type(hole) is Var
    }
    return [found[0] | whole]
