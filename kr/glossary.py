"""English for terms, from the patterns that `gloss` gives."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import islice

from kr.arithmetic import NUMBERS, calculate
from kr.errors import InputError
from kr.figures import significant
from kr.journal import Cell, Journal, Table
from kr.lists import is_list, spread
from kr.matching import canonical, is_ground, matches, reductions
from kr.records import NamedTuple
from kr.statements import CaseFrame, Gloss
from kr.syntax import show
from kr.terms import (
    ENTAILS,
    NOT,
    Bindings,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    members_of,
    row_of,
    sort_key,
    split_sign,
    subterms,
)

_HOLE = re.compile(r"\{([^{}\s]+)\}")
_SINGULAR_VERB = r" (?:is|was|has|isn't|doesn't|[a-z]{2,}[b-hj-rtv-z]s)\b"
_SLOT = r"\[([^\[\]\s]+)\]"
_LONGEST_TRAIL = 32
_LONGEST_FRACTION = 6
_MOST_TRIED = 100


# The positions that lead down to a part of a term.
_Path = tuple[int, ...]
# A functor and its length, then the path and the value of each constant of a pattern, in order.
_Trail = tuple[Hashable, ...]


class _Entry(NamedTuple):
    specificity: int
    age: int
    gloss: Gloss


class Glossary:
    """Of the glosses that fit a term, the most specific is used, and of those the newest.

    They are filed in a discrimination tree, where `_forks` says which paths to look at next.
    """

    def __init__(self, journal: Journal) -> None:
        self.entries: Table[_Trail, tuple[_Entry, ...]] = Table(journal)
        self._forks: Table[_Trail, tuple[_Path, ...]] = Table(journal)
        self._clock = Cell(journal, 0)
        #: The predicates that the author has put in the foreground (True) or the background.
        self.prominence: Table[Term, bool] = Table(journal)

    def add(self, gloss: Gloss) -> None:
        trail, (same, constants, specificity) = _root(gloss.pattern), _studied(gloss)
        for path, value in constants:
            if path not in (paths := self._forks.get(trail, ())):
                self._forks.put(trail, (*paths, path))
            trail += (path, value)
        self._clock.set(self._clock.value + 1)
        kept = [old for old in self.entries.get(trail, ()) if _studied(old.gloss)[0] != same]
        self.entries.put(trail, (*kept, _Entry(specificity, self._clock.value, gloss)))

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

        text = re.sub(_SLOT, hole, frame.text.replace("{", "(").replace("}", ")"))
        self.add(Gloss(frame.place, (frame.name, *map(Var, names)), text))

    def glosses(self) -> list[Gloss]:
        """Every gloss, in an order that gives the same glossary when they are added again."""
        by_functor: dict[_Trail, list[_Entry]] = {}
        for trail, entries in self.entries.items():
            by_functor.setdefault(trail[:2], []).extend(entries)
        return [entry.gloss for entries in by_functor.values() for entry in sorted(entries)]

    def gloss(self, term: Term, rounds: bool = False) -> str | None:
        """The English of a gloss that fits the term, or fits what it denies and has a negation.

        One that `rounds` says a long fraction as "about 245".
        """
        for gloss, bindings in self._fitting(term):
            return self._fill(gloss.affirmed, bindings, rounds)
        atom, affirmed = split_sign(term)
        for gloss, bindings in () if affirmed else self._fitting(atom):
            # What is denied of a set is not thereby denied of its members.
            if gloss.denied is not None and TermSet not in map(type, bindings.values()):
                return self._fill(gloss.denied, bindings, rounds)
        return None

    def inference(self, premises: Sequence[Term], conclusion: Term) -> str | None:
        """The sentence of a gloss for `inferred(P => Q)`, where P is among the premises."""
        for _, _, gloss in sorted(self.entries.get(("inferred", 2), ()), reverse=True):
            if functor_of(arrow := row_of(gloss.pattern)[1]) is not ENTAILS:
                continue
            _, needed, (_, *antecedents), (_, *consequents) = row_of(arrow)
            found = [each for outcome in consequents for each in matches(outcome, conclusion, {})]
            for antecedent in antecedents if needed == len(antecedents) else [()]:
                ways = (
                    new for old in found for p in premises for new in matches(antecedent, p, old)
                )
                found = list(islice(ways, _MOST_TRIED))
            if found and len(found[0]) == len(free_variables(gloss.pattern)):
                return self._fill(gloss.affirmed[:1].upper() + gloss.affirmed[1:], found[0])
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
        if is_list(term):
            items, rest = spread(term)
            ending = "" if rest is None else f" | {self.phrase(rest)}"
            return f"[{', '.join(map(self.phrase, items))}{ending}]"
        if type(term) is tuple and len(term) == 2:
            if term[0] == "percent" and type(term[1]) in NUMBERS:
                return f"{calculate('round', [term[1] * 100])}%"
            if term[0] is NOT and (denied := self.gloss(term[1])) is not None:
                return f"it is not the case that {denied}"
        return show(term)

    def _fitting(self, term: Term) -> Iterator[tuple[Gloss, Bindings]]:
        trails = [_root(term)]
        for trail in trails:
            for path in self._forks.get(trail, ()):
                trails += [(*trail, path, value) for value in _values_at(path, term)]
        entries = [entry for trail in trails for entry in self.entries.get(trail, ())]
        for _, _, gloss in sorted(entries, reverse=True):
            for bindings in matches(gloss.pattern, term, {})[:1] or _with_sets(gloss.pattern, term):
                yield gloss, bindings

    def _fill(self, text: str, bindings: Bindings, rounds: bool = False) -> str:
        def filled(hole: re.Match[str]) -> str:
            value = bindings[Var(hole[1])]
            if rounds and type(value) is Fraction and len(self.phrase(value)) > _LONGEST_FRACTION:
                return f"about {significant(value, 3)}"
            is_singular = type(value) is TermSet and re.compile(_SINGULAR_VERB).match(
                text, hole.end()
            )
            return f"each of {self.phrase(value)}" if is_singular else self.phrase(value)

        return _HOLE.sub(filled, text)


@lru_cache(maxsize=1024)
def _studied(gloss: Gloss) -> tuple[Term, list[tuple[_Path, Term]], int]:
    """Its canonical pattern, constants and specificity. Each game loads the same glosses."""
    names = {variable.name for variable in free_variables(gloss.pattern)}
    for hole in _HOLE.findall(f"{gloss.affirmed} {gloss.denied}"):
        if hole not in names:
            raise InputError(f"{{{hole}}} is not an argument of {show(gloss.pattern)}")
    constants = list(islice(_constants(gloss.pattern, ()), _LONGEST_TRAIL))
    specificity = sum(type(part) is not Var for part in subterms(gloss.pattern))
    return canonical(gloss.pattern), constants, specificity


def _root(term: Term) -> _Trail:
    return (term[0], len(term)) if type(term) is tuple else (term, 0)


def _constants(pattern: Term, path: _Path) -> Iterator[tuple[_Path, Term]]:
    """Symbols and numbers that whatever fits the pattern has in the same places."""
    if type(pattern) is TermSet:
        for member in sorted(filter(is_ground, pattern), key=sort_key):
            yield from _constants(member, path)
    elif type(pattern) is tuple:
        if type(pattern[0]) is str or pattern[0] is NOT:
            for position in range(0 if path else 1, len(pattern)):
                yield from _constants(pattern[position], (*path, position))
    elif path and type(pattern) is not Var:
        yield path, pattern


def _values_at(path: _Path, term: Term) -> dict[Term, None]:
    """The parts at the end of a path, which goes through each member of a set."""
    parts = [term]
    for position in path:
        rows = [each for each in parts if type(each) is tuple and position < len(each)]
        parts = [member for row in rows for member in members_of(row[position])]
    return dict.fromkeys(parts)


def _with_sets(pattern: Term, term: Term) -> list[Bindings]:
    """A hole, unlike a variable of a rule, can stand for a whole set."""
    row = row_of(term)
    if TermSet not in map(type, row) or not (found := reductions(row_of(pattern), row, {})):
        return []
    whole = {
        hole: part for hole, part in zip(row_of(pattern), row, strict=True) if type(hole) is Var
    }
    return [found[0] | whole]
