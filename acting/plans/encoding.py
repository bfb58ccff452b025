"""From ground acts to a task of integers, whose facts are what would be believed.

What an act reveals becomes a token, which the next act deletes. While it is there, an operator of
no cost may *hope* for either answer, if neither is believed and no constraint is then broken.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from itertools import combinations, product, starmap
from math import lcm

from acting.plans.facts import ALWAYS, FactTable, Guard
from acting.plans.grounding import GroundAct, Grounding, blocked, is_belief
from acting.plans.propagation import Propagation, is_pairwise
from acting.plans.steps import Failure, PlanStep, as_cost
from acting.plans.task import Facts, Operator, Outcome, Task
from acting.plans.translating import Disjunct, Terms
from kr.formulas import AtMost
from kr.records import NamedTuple
from kr.terms import Number, Term, negate

# A longer tuple of deletes is shared, not copied.
_LONG = 32
_MOST_CHECKS = 200_000
_Guarded = list[tuple[Guard, Terms]]
# Two effects that contradict each other, each with its condition.
_Clash = tuple[tuple[Guard, Term], tuple[Guard, Term]]


class _Act(NamedTuple):
    act: Term
    guards: list[Guard]
    effects: _Guarded
    forgets: _Guarded
    reveals: _Guarded
    costs: list[tuple[Guard, Number]]
    clashes: list[_Clash]


class Encoding:
    """Unless it `is_exact`, the mind may have a plan, or a cheaper one, that the task lacks."""

    def __init__(self, grounding: Grounding, believes: Callable[[Term], bool]) -> None:
        theory, acts = grounding.theory, grounding.acts
        self._helpers = grounding.translator.axioms
        propagation = Propagation(theory.constraints() if theory else ())
        given = {e: None for act in acts.values() for _, each in act.effects for e in each}
        shown = {e: None for act in acts.values() for _, each in act.reveals for e in each}
        hopes = [literal for atom in shown for literal in (atom, negate(atom))]
        held = list(grounding.held)
        if not propagation.is_pairwise and any(each in propagation.occurs for each in held):
            if not hopes:
                propagation = _without_invariants(propagation, grounding, [*given])
            held += [] if propagation.is_pairwise else _by_cases(propagation, held, believes)
        self._facts = facts = FactTable(grounding, propagation, [*held, *given, *hopes])
        self._exclusions = propagation.exclusions(list(dict.fromkeys([*held, *given, *hopes])))
        self._impossible = self._exclusions.impossible | {
            e for e in given if facts.value(e) is False
        }
        self._acts = [self._read(act, each) for act, each in acts.items()]
        self._goals = [each for each in map(facts.guard, grounding.goal) if each]
        unknown = {each: facts.guard(Disjunct((), (each, negate(each)))) for each in shown}
        self._unknown = {atom: guard for atom, guard in unknown.items() if guard}
        self._tokens = {atom: facts.new() for atom in self._unknown}
        revisions = facts.violations(())
        broken = facts.violations(hopes) if self._unknown else revisions
        broken += [each for act in self._acts for each in self._clashes(act)]
        self._sound = Guard((), (facts.any_of(broken),)) if broken else ALWAYS
        self._goal = (
            self._goals[0] if len(self._goals) == 1 else Guard((facts.any_of(self._goals),), ())
        )
        facts.finish()
        self._initial = tuple(facts.held[each] for each in held if each in facts.held)
        self._groups: dict[int, Facts] = {}
        self._all_tokens = tuple(self._tokens.values())
        is_complete = propagation.is_pairwise or (propagation.is_horn and not facts.reads_denials)
        is_whole = facts.is_whole and (not theory or theory.is_whole)
        # Effects that conflict through a rule make her give the rule up.
        clashes = (each for act in self._acts for each in act.clashes)
        revises = any(one[1] != negate(other[1]) for one, other in clashes)
        revises = revises or bool(revisions) or not self._impossible.isdisjoint(given)
        self.is_exact = is_complete and is_whole and not revises
        self._operators = [each for act in self._acts for each in self._operators_of(act)]
        self._strata = facts.strata()

    @property
    def has_hopes(self) -> bool:
        return bool(self._unknown)

    def _read(self, act: Term, ground: GroundAct) -> _Act:
        guard = self._facts.guard
        unless = (blocked(act),) if blocked(act) in self._helpers else ()

        def guarded(listed: list[tuple[Disjunct, Terms]]) -> _Guarded:
            if not listed:
                return []
            pairs = ((guard(way) if any(way) else ALWAYS, terms) for way, terms in listed)
            return [(each, terms) for each, terms in pairs if each]

        ways = (Disjunct(needs, absent + unless) for needs, absent in ground.ways)
        guards = list(dict.fromkeys(filter(None, map(guard, ways))))
        costs = [(each, as_cost(act, terms[0])) for each, terms in guarded(ground.costs)]
        effects, forgets, reveals = map(guarded, (ground.effects, ground.forgets, ground.reveals))
        return _Act(act, guards, effects, forgets, reveals, costs, [*self._clashing_pairs(effects)])

    def _clashes(self, act: _Act) -> Iterator[Guard]:
        """An act whose effects contradict each other fails. Here it leads to a dead end."""
        for (one, given), (other, more) in act.clashes:
            if not (one == other == ALWAYS):
                yield from filter(None, [self._facts.guard(Disjunct((given, more), ()))])

    def _clashing_pairs(self, effects: _Guarded) -> Iterator[_Clash]:
        exclusions, guards = self._exclusions, dict[Term, list[Guard]]()
        for guard, literals in effects:
            for literal in literals:
                guards.setdefault(literal, []).append(guard)
        pairs = [(e, o) for e in guards for o in exclusions.rivals[e] if o in guards]
        grouped = [each for each in guards if each in exclusions.groups]
        pairs += [pair for pair in combinations(grouped, 2) if exclusions.clash(*pair)]
        for one, other in pairs:
            for first, second in product(guards[one], guards[other]):
                if not self._are_apart(first, second):
                    yield (first, one), (second, other)

    def _are_apart(self, one: Guard, other: Guard) -> bool:
        """Whether they never hold together."""
        exclusions, terms = self._exclusions, self._facts.terms
        mine, theirs = (
            [terms[e] for e in each.needs if terms.get(e) in exclusions.rivals]
            for each in (one, other)
        )
        return one.excludes(other) or any(starmap(exclusions.clash, product(mine, theirs)))

    def _operators_of(self, act: _Act) -> Iterator[tuple[Term, Operator, Number]]:
        clashes = [one[0] & other[0] for one, other in act.clashes]
        clashes += [g for g, literals in act.effects if not self._impossible.isdisjoint(literals)]
        changes = [self._change(guard, literals, ()) for guard, literals in act.effects]
        changes += [self._change(guard, (), atoms) for guard, atoms in act.forgets]
        for guard, atoms in act.reveals:
            tokens = tuple(self._tokens[each] for each in atoms if each in self._tokens)
            changes.append([Outcome(*guard, tokens, ())])
        outcomes = [each for listed in changes for each in listed if each.adds or each.deletes]
        for way in act.guards:
            if not any(map(way.implies, clashes)):
                for guard, cost in self._priced(way, act.costs):
                    yield act.act, self._operator(guard, outcomes), cost

    def _change(self, guard: Guard, literals: Terms, forgotten: Terms) -> list[Outcome]:
        held, exclusions = self._facts.held, self._exclusions
        gone = [rival for each in literals for rival in exclusions.rivals[each]]
        gone += [literal for atom in forgotten for literal in (atom, negate(atom))]
        adds = tuple([held[each] for each in literals if each in held])
        outcomes = [Outcome(*guard, adds, tuple([held[each] for each in gone if each in held]))]
        for group in (each for literal in literals for each in exclusions.groups.get(literal, ())):
            if id(group) not in self._groups:
                self._groups[id(group)] = tuple(held[each] for each in group if each in held)
            outcomes.append(Outcome(*guard, (), self._groups[id(group)]))
        return outcomes

    def _operator(self, guard: Guard, outcomes: list[Outcome]) -> Operator:
        adds, deletes, others = list[int](), list[int](), list[Outcome]()
        for each in outcomes:
            condition = Guard(each.needs, each.unless)
            if condition == ALWAYS or guard.implies(condition):
                if len(each.deletes) > _LONG:
                    others.append(Outcome((), (), *each[2:]))
                else:
                    adds += each.adds
                    deletes += each.deletes
            elif not self._are_apart(guard, condition):
                others.append(each)
        if self._all_tokens:
            others.append(Outcome((), (), (), self._all_tokens))
        unless = guard.unless + self._sound.unless
        return Operator(guard.needs, unless, tuple(adds), tuple(deletes), tuple(others), 0)

    def _priced(self, way: Guard, costs: list[tuple[Guard, Number]]) -> list[tuple[Guard, Number]]:
        """Of the costs that apply, the least counts."""
        if not costs:
            return [(way, 1)]
        possible = [(guard, cost) for guard, cost in costs if not self._are_apart(way, guard)]
        if sure := [cost for guard, cost in possible if way.implies(guard)]:
            return [(way, min(sure)), *((way & g, c) for g, c in possible if c < min(sure))]
        untold = Guard((), (self._facts.any_of(guard for guard, _ in possible),))
        return [(way & untold, 1), *((way & guard, cost) for guard, cost in possible)]

    def task(
        self, hoping: bool, shunned: Container[Term] = (), failures: Collection[Failure] = ()
    ) -> tuple[Task, Callable[[Sequence[int]], list[PlanStep]]]:
        """The task, and what turns its plans into steps."""
        facts, scale = self._facts, lcm(*{cost.denominator for _, _, cost in self._operators})
        barred: dict[Term, Facts] = {}
        for act, state, *_ in failures:
            there = [number for term, number in facts.held.items() if term in state]
            same = Guard(tuple(there), tuple(sorted(set(facts.held.values()) - set(there))))
            barred[act] = (*barred.get(act, ()), facts.any_of([same]))
        chosen = [each for each in self._operators if each[0] not in shunned]
        operators = [
            Operator(each[0], each[1] + barred.get(act, ()), *each[2:5], int(cost * scale))
            for act, each, cost in chosen
        ]
        hopes: list[Term] = []
        for atom, guard in self._unknown.items() if hoping else ():
            for hope in (each for each in (atom, negate(atom)) if each in facts.held):
                needs, unless = (self._tokens[atom],), guard.unless + self._sound.unless
                operators.append(Operator(needs, unless, (facts.held[hope],), (), (), 0))
                hopes.append(hope)

        def steps(positions: Sequence[int]) -> list[PlanStep]:
            plan: list[PlanStep] = []
            for position in positions:
                if position < len(chosen):
                    plan.append(PlanStep(chosen[position][0]))
                else:
                    plan[-1] = PlanStep(
                        plan[-1].act, (*plan[-1].hopes, hopes[position - len(chosen)])
                    )
            return plan

        goal = self._goal & self._sound
        return Task(
            facts.size, self._initial, *goal, operators, facts.strata() if barred else self._strata
        ), steps


def _by_cases(
    propagation: Propagation, held: list[Term], believes: Callable[[Term], bool]
) -> list[Term]:
    """What is believed now only by cases is taken to stay so. The plan is checked afterwards."""
    counted = {*held, *propagation.given_by(held)}
    literals = (negate(each) for each in propagation.occurs if is_belief(each))
    return [each for each in literals if each not in counted and believes(each)]


def _without_invariants(
    propagation: Propagation, grounding: Grounding, given: list[Term]
) -> Propagation:
    """Without the clauses that a held fact always satisfies, as "I am in some room" is."""
    acts = grounding.acts.values()
    effects = dict.fromkeys(literals for act in acts for _, literals in act.effects)
    forgotten = {
        e for act in acts for _, atoms in act.forgets for e in (*atoms, *map(negate, atoms))
    }
    exclusions = propagation.exclusions(list(dict.fromkeys([*grounding.held, *given])))

    def is_invariant(constraint: AtMost) -> bool:
        if is_pairwise(constraint) or constraint.most != len(constraint.members) - 1:
            return False
        options = set(map(negate, (*constraint.guards, *constraint.members)))
        others = (e for literals in effects if options.isdisjoint(literals) for e in literals)
        return (
            not options.isdisjoint(grounding.held)
            and options.isdisjoint(forgotten)
            and all(options.isdisjoint(exclusions.displaced_by(each)) for each in others)
        )

    # The check is worth its cost for the few clauses that say what values a state can have.
    joint = [each for each in propagation.constraints if not is_pairwise(each)]
    spare = set(filter(is_invariant, joint)) if len(joint) * len(effects) <= _MOST_CHECKS else ()
    return Propagation(each for each in propagation.constraints if each not in spare)
