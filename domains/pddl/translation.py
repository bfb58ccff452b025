"""A PDDL problem as a program in the belief language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from random import Random

from acting.driver import Driver
from acting.mind import Mind
from domains.pddl.conditions import START, ConditionWriter, all_of, apart
from domains.pddl.deletes import guarded_updates
from domains.pddl.model import (
    ALWAYS,
    ActionSchema,
    DerivedRule,
    PddlProblem,
    Row,
    SignedAtom,
    SimpleEffect,
    Wff,
    predicates_in,
    renamed,
)
from domains.pddl.names import REACH_GOAL, Spellings
from domains.pddl.starts import atoms_of, draw_start
from domains.pddl.tracking import following_starts
from domains.pddl.uncertainty import Uncertainty
from kr.syntax import show
from kr.terms import (
    ANDOR,
    ENTAILS,
    GROUP,
    NOT,
    Op,
    Term,
    Var,
    conjunction,
    disjunction,
    negate,
)

# An effect's literal, under its conditions.
_Conditional = tuple[tuple[Term, ...], Term]


class Translation:
    """`program` tells all that is known, and `goal` is the condition to plan for."""

    def __init__(self, pddl: PddlProblem) -> None:
        # A problem that allows no initial state is refused here, with its line.
        draw_start(pddl, Random(0))
        self._pddl = pddl
        self.names = Spellings()
        self.uncertainty = Uncertainty(pddl)
        self._writer = ConditionWriter(pddl, self.names, self.uncertainty)
        acts = [list(self._action(each)) for each in pddl.actions]
        rules = list(self._definitions())
        self.goal = show(all_of(self._writer.parts(pddl.goal)))
        sections = [
            [f"; The PDDL problem {pddl.name}.", *self._fluents()],
            *acts,
            rules,
            _told(self._facts()),
            _told(self._doubts()),
            list(following_starts(pddl, self.names, self.uncertainty)),
            [f"ActPlan({REACH_GOAL}(), pursue({self.goal}))."],
        ]
        self.program = "\n".join("\n".join([*lines, ""]) for lines in sections if lines)

    def tell(self, mind: Mind) -> None:
        Driver(mind).run_text(self.program, "<pddl>")

    def _fluents(self) -> Iterator[str]:
        uncertainty = self.uncertainty
        sensed = sorted(uncertainty.observed & uncertainty.tracked)
        changed = [each for each in self._pddl.changed if each not in uncertainty.tracked]
        names = [show(self.names.atom((each,))[0]) for each in (*changed, *sensed)]
        names += ["Untouched"] * bool(uncertainty.drifting) + ["Would"] * bool(uncertainty.tracked)
        if names:
            yield f"fluent {', '.join(names)}"

    def _action(self, action: ActionSchema) -> Iterator[str]:
        act, pddl, doubtful = (
            self.names.act(action.head),
            self._pddl,
            self.uncertainty.doubtful,
        )
        amounts: list[Term] = [
            Var(f"Cost{n}") if type(e) is tuple else e for n, e in enumerate(action.costs, 1)
        ]
        prices = [
            (*self.names.function(call), amount)
            for call, amount in zip(action.costs, amounts, strict=True)
            if isinstance(call, tuple) and pddl.has_costs
        ]
        if needs := [*self._writer.parts(action.precondition, action.parameters), *prices]:
            yield _rule((), ("Precondition", act, all_of(needs)))
        effects: dict[tuple[Term, ...], list[Term]] = {}
        for update in guarded_updates(pddl, action):
            for conditions, literal in self._effects(update):
                effects.setdefault(conditions, []).append(literal)
        for conditions, literals in effects.items():
            yield _rule(conditions, ("Effect", act, all_of(literals)))
        for atom in action.observes:
            if atom[0] in doubtful:
                yield _rule((), ("Reveals", act, self.names.atom(atom)))
        if pddl.has_costs:
            total = reduce(lambda a, b: (Op.PLUS, a, b), amounts or [0])
            yield _rule(prices, ("Cost", act, total))

    def _effects(self, update: SimpleEffect) -> Iterator[_Conditional]:
        variables, condition, (row, positive) = update
        uncertainty, atom = self.uncertainty, self.names.atom(row)
        if row[0] in uncertainty.tracked:
            yield from self._tracked_effects(update)
            return
        conditions = tuple(self._writer.parts(condition, variables))
        yield conditions, atom if positive else (NOT, atom)
        if row[0] in uncertainty.drifting:
            # What was learnt of the atom stays true of the start.
            untouched, at_first = ("Untouched", atom), ("Initially", atom)
            yield (*conditions, untouched), (NOT, untouched)
            yield (*conditions, untouched, atom), at_first
            yield (*conditions, untouched, (NOT, atom)), (NOT, at_first)

    def _tracked_effects(self, update: SimpleEffect) -> Iterator[_Conditional]:
        (row, positive), part = update.literal, Var("Part")
        atom = self.names.atom(row)
        # With no need to ask for its part, literals under one `when` share a rule.
        starts: list[Term] = [("Part", atom, part)] * (len(self.uncertainty.components) > 1)
        starts.append(("Start", START, part))
        conditions = self._writer.parts(update.condition, update.variables, True, starts)
        would = ("Would", START, atom)
        yield tuple(conditions), would if positive else (NOT, would)
        if row[0] in self.uncertainty.observed:
            # What was sensed of it goes stale, but the starts that this ruled out stay so.
            ruled_out = (NOT, ("Initially", START))
            ranges = tuple(each for each in update.variables if each[0] in row)
            yield tuple(self._writer.parts(ALWAYS, ranges)), ("unknown", atom)
            yield (("Start", START, part), ruled_out), ruled_out

    def _definitions(self) -> Iterator[str]:
        for stratum in self._pddl.strata:
            rules: dict[str, list[DerivedRule]] = {}
            for rule in stratum:
                rules.setdefault(rule.name, []).append(rule)
            recurring = {name for rule in stratum for name in predicates_in(rule.body) & set(rules)}
            for name, (first, *others) in rules.items():
                head = (name, *dict(first.parameters))
                cases = [self._case(each, head, recurring) for each in (first, *others)]
                body = ("either", *cases) if others else cases[0]
                yield f"condition {show(self.names.atom(head))} := {show(body)}"

    def _case(self, rule: DerivedRule, head: Row, recurring: set[str]) -> Term:
        shared = dict(zip(dict(rule.parameters), head[1:], strict=True))
        body = rule.body if all(a == b for a, b in shared.items()) else apart(rule.body, "_inner")
        parameters = tuple((shared[name], types) for name, types in rule.parameters)
        body = self._writer.unrolled(renamed(body, shared), recurring)
        return all_of(self._writer.parts(body, parameters))

    def _facts(self) -> Iterator[Term]:
        pddl, names = self._pddl, self.names
        for kind in self._writer.types:
            yield from (names.membership(kind, each) for each in pddl.members[kind])
        yield from (names.atom(e) for e in pddl.facts if e[0] not in self.uncertainty.tracked)
        yield from ((NOT, names.atom(each)) for each in self.uncertainty.denied())
        if pddl.has_costs:
            yield from ((*names.function(call), value) for call, value in pddl.values.items())

    def _doubts(self) -> Iterator[Term]:
        """They hold at the start, so of what changes they speak only until it does."""
        pddl, drifting = self._pddl, dict[Row, None]()
        for doubt in pddl.doubts:
            atoms = atoms_of(doubt)
            if self.uncertainty.tracked.isdisjoint(each[0] for each in atoms):
                drifting.update((e, None) for e in atoms if e[0] in self.uncertainty.drifting)
                members = list(dict.fromkeys(map(self._at_first, doubt.members)))
                most = 1 if doubt.exclusive else len(members)
                yield (ANDOR, 1, most, *members) if len(members) > 1 else members[0]
        for row in drifting:
            atom = self.names.atom(row)
            yield ("Untouched", atom)
        for name, size in dict.fromkeys((row[0], len(row)) for row in drifting):
            atom = self.names.atom((name, *(f"?x{n}" for n in range(1, size))))
            untouched, at_first = ("Untouched", atom), ("Initially", atom)
            yield (ENTAILS, 2, (GROUP, untouched, atom), (GROUP, at_first))
            yield (ENTAILS, 2, (GROUP, untouched, at_first), (GROUP, atom))

    def _at_first(self, wff: Wff) -> Term:
        if isinstance(wff, SignedAtom):
            atom = self.names.atom(wff.atom)
            atom = ("Initially", atom) if wff.atom[0] in self.uncertainty.drifting else atom
            return atom if wff.positive else negate(atom)
        assert len(wff) == 2
        return (conjunction if wff.every else disjunction)(map(self._at_first, wff.parts))


def _told(formulas: Iterable[Term]) -> list[str]:
    return [f"{show(each)}." for each in formulas]


def _rule(conditions: Iterable[Term], conclusion: Term) -> str:
    if not (listed := list(dict.fromkeys(conditions))):
        return f"{show(conclusion)}."
    return f"{show((ENTAILS, len(listed), (GROUP, *listed), (GROUP, conclusion)))}."
