"""Formulas as English clauses: through glosses, and with words for the connectives."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from kr.defaults.catalogue import opened
from kr.errors import Place
from kr.excerpts import shortened
from kr.glossary import Glossary
from kr.schemas import is_about_acts
from kr.syntax import show
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    CONNECTIVES,
    ENTAILS,
    EQUAL,
    NEXISTS,
    NOT,
    UNEQUAL,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    bound_by,
    free_variables,
    functor_of,
    members_of,
    negate,
    parts_of,
    split_sign,
)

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
    "whendo": "when {belief}, I do {other}",
    "wheneverdo": "whenever {belief}, I do {other}",
    "whendropped": "when I give up believing that {belief}, I do {other}",
    "ifdo": "to find out whether {belief}, I do {other}",
}


def listed(phrases: Sequence[str], joint: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f" {joint} ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


class English:
    """A clause fits after "I believe that". An atom with no gloss stands as it is written."""

    def __init__(self, glossary: Glossary, library: Sequence[Path] = ()) -> None:
        self.glossary = glossary
        self._library = library

    def cite(self, place: Place | None) -> str:
        """The file and line in brackets. A file of the library needs no folder to be found by."""
        if place is None:
            return ""
        if self._library and (path := Path(place.file)).parent in self._library:
            return f" ({path.name}:{place.line})"
        return f" ({place})"

    def name(self, act: Term) -> str:
        """An act or another term that is mentioned, and not asserted."""
        act = shortened(act)
        return self.glossary.gloss(act) or show(act)

    def clause(self, formula: Term) -> str:
        formula = shortened(formula)
        if (glossed := self.glossary.gloss(formula)) is not None:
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

    def _default(self, body: Term) -> str:
        variables = free_variables(body)
        names = "" if functor_of(body) is ENTAILS else listed([each.name for each in variables])
        return f"normally, {names and f'for any {names}, '}{self.clause(_named(body, variables))}"

    def doubt(self, formula: Term) -> str:
        return f"I do not know whether {self.clause(split_sign(formula)[0])}"

    def atom(self, atom: Compound) -> str:
        """An atom that has no gloss."""
        if not is_about_acts(atom):
            return show(atom)
        text = _ABOUT_ACTS[atom[0]].format(
            act=listed([self.name(each) for each in members_of(atom[1])], "or"),
            belief=self.member(atom[1]),
            other=self.name(atom[2]),
            outcome=self.member(atom[2]),
        )
        return f"{text} if {self.member(atom[3])}" if len(atom) == 4 else text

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
        variables = bound_by(formula)
        names = listed([variable.name for variable in variables])
        parts: Compound = tuple(_named(part, variables) for part in formula)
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


def _named(term: Term, variables: Sequence[Var]) -> Term:
    """The term with these variables as bare names, and none of its arithmetic done."""
    if type(term) is TermSet:
        return TermSet(_named(member, variables) for member in term.members)
    if type(term) is tuple:
        free = [each for each in variables if each not in bound_by(term)]
        return tuple(_named(part, free) for part in term)
    return term.name if type(term) is Var and term in variables else term
