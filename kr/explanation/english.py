"""Formulas as English clauses: through glosses, and with words for the connectives."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from kr.defaults.catalogue import opened
from kr.errors import Place
from kr.excerpts import shortened
from kr.explanation.variables import named, names_for
from kr.formulas import atoms_in
from kr.glossary import Glossary
from kr.matching import is_ground
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    CONNECTIVES,
    ENTAILS,
    EQUAL,
    GROUP,
    NEXISTS,
    NOT,
    UNEQUAL,
    Compound,
    Op,
    Term,
    Var,
    bound_by,
    free_variables,
    functor_of,
    members_of,
    negate,
    parts_of,
    row_of,
    split_sign,
    subterms,
)

if TYPE_CHECKING:
    from pathlib import Path

LONGEST = 1000
MOST_LISTED = 8
_FIRST_WORD = re.compile(r"[\w-]+")
_NOUN = re.compile(r"(an?|the|another) ")
_IN_WORDS = ("Effect", "Precondition")
_OWN_WORDS = ("if", "it", "normally", "that", "the")
_OPPOSITES: dict[Term, Op] = {
    Op.LESS: Op.AT_LEAST,
    Op.AT_MOST: Op.MORE,
    Op.MORE: Op.AT_MOST,
    Op.AT_LEAST: Op.LESS,
    EQUAL: UNEQUAL,
    UNEQUAL: EQUAL,
}
_ABOUT_ACTS = {
    "ActPlan": "a plan for {act} is {other}",
    "GoalPlan": "a plan to see to it that {belief} is {other}",
    "Precondition": "{act} requires that {outcome}",
    "Effect": "after {act}, {outcome}",
    "Reveals": "{act} reveals whether {outcome}",
    "whendo": "when {belief}, I do {other}",
    "wheneverdo": "whenever {belief}, I do {other}",
    "whendropped": "when I give up believing that {belief}, I do {other}",
    "ifdo": "to find out whether {belief}, I do {other}",
}


def listed(phrases: Sequence[str], joint: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f" {joint} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def cut(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    return f"{text[:length].rpartition(' ')[0] or text[:length]}..."


class English:
    """A clause fits after "I believe that". An atom with no gloss stands as it is written."""

    def __init__(self, glossary: Glossary, library: Sequence[Path] = ()) -> None:
        self.glossary = glossary
        self._library = library

    def where(self, place: Place | None) -> str:
        """The file and line. A file of the library needs no folder to be found by."""
        if place and self._library:
            from pathlib import Path

            if (path := Path(place.file)).parent in self._library:
                return f"{path.name}:{place.line}"
        return str(place or "")

    def cite(self, place: Place | None) -> str:
        return f" ({self.where(place)})" if place else ""

    def sentence(self, clause: str, *about: Term) -> str:
        """With a full stop, and a capital unless it opens with a name from these formulas."""
        clause, opening = cut(clause, LONGEST), _FIRST_WORD.match(clause)
        names = (part for each in about for part in subterms(shortened(each)))
        if opening and (opening[0] in _OWN_WORDS or opening[0] not in names):
            clause = clause[0].upper() + clause[1:]
        return clause if clause.endswith((".", "!", "?")) else f"{clause}."

    def name(self, act: Term) -> str:
        """An act or another term that is mentioned, and not asserted."""
        act = shortened(act)
        return self.glossary.gloss(act) or show(act)

    def clause(self, formula: Term) -> str:
        formula = shortened(formula)
        if not is_ground(formula):
            formula = self.with_names(formula)
        if (glossed := self.glossary.gloss(formula, rounds=True)) is not None:
            return glossed
        functor = functor_of(formula)
        if type(formula) is not tuple:
            return show(formula)
        if functor is NOT:
            return self._denial(formula[1])
        if functor is ALL or functor is NEXISTS:
            return self._quantified(formula)
        if functor is ENTAILS:
            return self._conditional(formula[1], formula[2][1:], formula[3][1:])
        if functor in CONNECTIVES:
            return self._counting(formula)
        if functor == "normally" and len(formula) == 2:
            return self._default(opened(formula[1]))
        return self.atom(formula)

    def with_names(self, formula: Term) -> Term:
        """With its free variables as bare names, unless it has words of its own for them."""
        if functor_of(formula) == "normally":
            return formula
        return named(formula, names_for(_spoken_variables(formula), formula, self.glossary))

    def no_case(self, pattern: Term) -> str:
        names = names_for(free_variables(pattern), pattern, None)
        which = f"{listed([*names.values()])} such that" if names else "case where"
        return f"I know of no {which} {self.clause(named(pattern, names))}"

    def together(self, formulas: Sequence[Term], joint: str = "and") -> str:
        """Clauses in a list. Those that differ only in the thing that they end with share one."""
        if len(formulas) == 1:
            return self.clause(formulas[0])
        endings: dict[tuple[str, str], list[str]] = {}
        for formula in formulas[:MOST_LISTED]:
            clause, (atom, affirmed) = self.member(formula), split_sign(formula)
            things = map(self.glossary.phrase, parts_of(atom)[1:])
            last = next((thing for thing in things if clause.endswith(f" {thing}")), "")
            # "Not in a or b" says that it is in neither, and so cannot stand for a choice.
            last, inner = (last, joint) if affirmed else (last * (joint == "and"), "or")
            endings.setdefault((clause.removesuffix(last), inner), []).append(last)
        clauses = [start + listed(things, inner) for (start, inner), things in endings.items()]
        if (more := len(formulas) - MOST_LISTED) > 0:
            clauses.append(f"{more:,} more of the kind")
        # A comma keeps this list apart from one inside it.
        if clauses[1:] and (
            len(clauses) < len(formulas[:MOST_LISTED]) or " or " in "".join(clauses)
        ):
            return f"{', '.join(clauses[:-1])}, {joint} {clauses[-1]}"
        return listed(clauses, joint)

    def _default(self, body: Term) -> str:
        names = names_for(free_variables(body), body, self.glossary)
        opening = "" if functor_of(body) is ENTAILS else listed([*names.values()])
        return f"normally, {opening and f'for any {opening}, '}{self.clause(named(body, names))}"

    def doubt(self, formula: Term) -> str:
        return f"I do not know whether {self.clause(split_sign(formula)[0])}"

    def atom(self, atom: Compound) -> str:
        """An atom that has no gloss."""
        if not is_about_acts(atom) and (atom[0], len(atom)) != ("Reveals", 3):
            return show(atom)
        text = _ABOUT_ACTS[atom[0]].format(
            act=listed([self._mention(each) for each in members_of(atom[1])], "or"),
            belief=self.member(atom[1]),
            other=self.name(atom[2]),
            outcome=self.member(atom[2]),
        )
        return f"{text} if {self.member(atom[3])}" if len(atom) == 4 else text

    def _mention(self, act: Term) -> str:
        """An act as a noun. A gloss that is a verb, as those of a plan's steps are, is quoted."""
        glossed = self.glossary.gloss(shortened(act))
        return f'"{glossed}"' if glossed and not _NOUN.match(glossed) else self.name(act)

    def member(self, formula: Term) -> str:
        """A clause inside another."""
        is_compound = functor_of(split_sign(formula)[0]) in CONNECTIVES
        return f"({self.clause(formula)})" if is_compound else self.clause(formula)

    def joined(self, members: Sequence[Term], joint: str = "and") -> str:
        if len(members) == 1:
            return self.clause(members[0])
        return listed([self.member(each) for each in members], joint)

    def _denial(self, formula: Term) -> str:
        functor = functor_of(formula)
        if functor is NOT:
            return self.clause(negate(formula))
        if functor in _OPPOSITES:
            return show((_OPPOSITES[functor], *parts_of(formula)[1:]))
        if functor not in CONNECTIVES and self.clause(formula) == show(formula):
            return f"{show(formula)} is false"
        return f"it is not the case that {self.member(formula)}"

    def _conditional(self, needed: int, antecedents: Compound, consequents: Compound) -> str:
        if needed in (1, len(antecedents)):
            condition = self.joined(antecedents, "or" if needed == 1 else "and")
        else:
            condition = self._how_many(f"at least {needed}", antecedents)
        return f"if {condition}, then {self.joined(consequents)}"

    def _counting(self, formula: Compound) -> str:
        functor, least, most, *members = formula
        size = len(members)
        if functor is not ANDOR:
            if (least, most, size) == (1, 1, 2):
                return f"{self.member(members[0])} exactly when {self.member(members[1])}"
            if (least, most) == (1, size - 1):
                return self._how_many("all or none", members)
            return self._how_many(f"fewer than {least} or more than {most}", members)
        if members and least == size:
            return self.joined(members)
        if members and most == 0:
            return self.joined([negate(member) for member in members])
        if members and least == 1 and most >= size:
            return self.joined(members, "or")
        return self._how_many(_between(least or BLANK, most if most < size else BLANK), members)

    def _how_many(self, amount: str, members: Sequence[Term]) -> str:
        verb = "holds" if amount.endswith(" 1") else "hold"
        return f"{amount} of these {verb}: {'; '.join(map(self.member, members))}"

    def _quantified(self, formula: Compound) -> str:
        variables = names_for(bound_by(formula), formula, self.glossary)
        names = listed([*variables.values()])
        parts: Compound = tuple(named(part, variables) for part in formula)
        if formula[0] is ALL:
            return f"for all {names}, {self.clause(parts[2])}"
        _, least, most, total, _, (_, *restrictions), (_, *claims) = parts
        amount = _between(least, most)
        if restrictions == claims and total is BLANK:
            return f"{self.joined(claims)} for {amount} {names}"
        values = "the values" if total is BLANK else f"the {show(total)} values"
        among = f"{values} of {names} such that {self.joined(restrictions)}"
        return f"{self.joined(claims)} for {amount} of {among}"


def _between(least: Term, most: Term) -> str:
    if least == most:
        return "any number" if least is BLANK else f"exactly {show(least)}"
    if least is BLANK or most is BLANK:
        return f"at most {show(most)}" if least is BLANK else f"at least {show(least)}"
    return f"{show(least)} to {show(most)}"


def _spoken_variables(formula: Term) -> list[Var]:
    """The free ones, but for those that only a plan has, since that is quoted as it is written."""
    parts = [
        row_of(atom)[1] if is_about_acts(atom) and functor_of(atom) not in _IN_WORDS else atom
        for atom in atoms_in(formula)
    ]
    spoken = free_variables((GROUP, *parts))
    return [each for each in free_variables(formula) if each in spoken]
