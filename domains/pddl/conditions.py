"""PDDL's conditions as ours. What is always known is false unless it is believed."""

from __future__ import annotations

from collections.abc import Iterable

from domains.pddl.model import (
    OBJECT,
    Joined,
    PddlProblem,
    Ranging,
    SignedAtom,
    Typed,
    Wff,
    joined,
    opposite,
    predicates_in,
    renamed,
    required,
)
from domains.pddl.names import Spellings
from domains.pddl.uncertainty import Uncertainty
from kr.terms import EQUAL, NOT, UNEQUAL, Term, Var, conjunction

#: One possible initial state. No variable in PDDL has a capital.
START = Var("Start")


def all_of(parts: Iterable[Term]) -> Term:
    listed = list(dict.fromkeys(parts))
    return conjunction(listed) if len(listed) > 1 else listed[0] if listed else (EQUAL, 0, 0)


def _any_of(parts: list[Term]) -> Term:
    return ("either", *parts) if len(parts) > 1 else parts[0] if parts else (EQUAL, 0, 1)


class ConditionWriter:
    """`types` gathers those that have been asked about.

    With `by_start`, a tracked literal is read as it would be from `START`, and not as it is known.
    """

    def __init__(self, pddl: PddlProblem, names: Spellings, uncertainty: Uncertainty) -> None:
        self._pddl, self._names, self._uncertainty = pddl, names, uncertainty
        self._derived = pddl.derived
        self.types: dict[str, None] = {}

    def parts(
        self, wff: Wff, variables: Typed = (), by_start: bool = False, starts: Iterable[Term] = ()
    ) -> list[Term]:
        """Conditions that find the values under which the formula holds. `starts` bind `START`."""
        first, rest = list[Wff](), list[Wff]()
        for part in required(wff):
            (first if self._binds(part, by_start) else rest).append(part)
        bound = self._bound_by(wff, by_start)
        typed = [e for e in variables if e[1] != OBJECT or e[0] not in bound]
        return [
            *(term for part in first for term in self._part(part, by_start)),
            *(self._membership(name, types) for name, types in typed),
            *starts,
            *(term for part in rest for term in self._part(part, by_start)),
        ]

    def _witness(self, wff: Wff, variables: Typed, by_start: bool) -> list[Term]:
        """Case by case if each gives a variable its values, so that not all need be tried."""
        parts = required(wff)
        loose = dict(variables).keys() - self._bound_by(wff, by_start)
        for choice in (each for each in parts if isinstance(each, Joined) and each.parts):
            if loose.intersection(*(self._bound_by(each, by_start) for each in choice.parts)):
                rest = [each for each in parts if each is not choice]
                cases = [joined(True, [each, *rest]) for each in choice.parts]
                return [_any_of([all_of(self._witness(e, variables, by_start)) for e in cases])]
        return self.parts(wff, variables, by_start)

    def _bound_by(self, wff: Wff, by_start: bool) -> set[str]:
        binders = (each for each in required(wff) if self._binds(each, by_start))
        return {name for each in binders if isinstance(each, SignedAtom) for name in each.atom}

    def _binds(self, wff: Wff, by_start: bool) -> bool:
        if not isinstance(wff, SignedAtom) or not wff.positive:
            return False
        name = wff.atom[0]
        is_stored = by_start or name not in self._uncertainty.tracked
        return is_stored and name != "=" and name not in self._derived

    def _membership(self, variable: str, types: tuple[str, ...]) -> Term:
        self.types.update(dict.fromkeys(types))
        return _any_of([self._names.membership(each, variable) for each in types])

    def _part(self, wff: Wff, by_start: bool) -> list[Term]:
        if isinstance(wff, SignedAtom):
            return self._literal(wff, by_start)
        if isinstance(wff, Joined):
            return [_any_of([all_of(self.parts(each, (), by_start)) for each in wff.parts])]
        if not wff.every:
            return self._witness(wff.body, wff.variables, by_start)
        if by_start or self._uncertainty.is_certain(wff):
            return [("unless", all_of(self._witness(opposite(wff.body), wff.variables, by_start)))]
        unmet = ("unless", all_of(self.parts(wff.body)))
        return [("unless", all_of([*(self._membership(*each) for each in wff.variables), unmet]))]

    def _literal(self, literal: SignedAtom, by_start: bool) -> list[Term]:
        name, *arguments = literal.atom
        if name == "=":
            return [(EQUAL if literal.positive else UNEQUAL, *map(self._names.argument, arguments))]
        atom: Term = self._names.atom(literal.atom)
        if name in self._uncertainty.open:
            return [atom if literal.positive else (NOT, atom)]
        if name in self._uncertainty.tracked:
            if not by_start:
                return [("Surely" if literal.positive else "SurelyNot", atom)]
            atom = ("Would", START, atom)
        return [atom if literal.positive else ("unless", atom)]

    def unrolled(self, wff: Wff, recurring: set[str]) -> Wff:
        """With each `forall` over these predicates written out, as `unless` may not recur."""
        if isinstance(wff, SignedAtom) or recurring.isdisjoint(predicates_in(wff)):
            return wff
        if isinstance(wff, Joined):
            return joined(wff.every, [self.unrolled(each, recurring) for each in wff.parts])
        body = self.unrolled(wff.body, recurring)
        if not wff.every:
            return Ranging(False, wff.variables, body)
        each_way = enumerate(self._pddl.assignments(wff.variables))
        return joined(True, [renamed(apart(body, f"_{n}"), values) for n, values in each_way])


def apart(wff: Wff, suffix: str) -> Wff:
    """With new names for the variables that it binds."""
    if isinstance(wff, SignedAtom):
        return wff
    if isinstance(wff, Joined):
        return Joined(wff.every, tuple([apart(each, suffix) for each in wff.parts]))
    inner = Ranging(wff.every, wff.variables, apart(wff.body, suffix))
    return renamed(inner, {name: name + suffix for name, _ in wff.variables})
