"""The two cases in which the members of a conjunction are not tried from left to right.

An open question finds only the individuals that are known, though a universal fact holds of any.
So in `Insured(?v) and ?v = van(ida)` the equation must go first. And a call that recurs on the left
lets a belief narrow it. Nothing moves past a goal such as `unless`, whose meaning depends on what
is bound before it.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from itertools import takewhile

from acting.conditions.definitions import Definitions
from acting.conditions.goals import (
    AllOf,
    AnyOf,
    BindingTest,
    Equation,
    Goal,
    Lookup,
    TestGoal,
    is_all_tests,
)
from kr.formulas import arithmetic_in, bound_through
from kr.knowledge import KnowledgeBase
from kr.matching import bindable_variables
from kr.terms import TEST, Compound, Var, free_variables, functor_of, row_of, split_sign


def arranged(
    whole: AllOf, bound: Iterable[Var], definitions: Definitions, kb: KnowledgeBase, unifies: bool
) -> tuple[Goal, ...]:
    """The members in the order in which to try them. If it `unifies`, part of a value will do."""
    if not any(map(kb.may_hold_of_strangers, definitions.tested_beliefs(whole))):
        return whole.members
    pending, known, order = list(reversed(whole.members)), set(bound), []
    postponed: set[int] = set()
    while pending:
        goal = pending.pop()
        wanted = [each for each in whole.tested if each not in known and each in _variables(goal)]
        if wanted and id(goal) not in postponed and _is_open(goal, definitions, kb):
            run = list(takewhile(lambda each: not definitions.is_sequential(each), pending[::-1]))
            ways = (_ahead(goal, each, run, known, unifies) for each in wanted)
            if ahead := next(filter(None, ways), None):
                postponed.add(id(goal))
                moved = set(map(id, ahead))
                pending = [each for each in pending if id(each) not in moved]
                pending += [goal, *reversed(ahead)]
                continue
        order.append(goal)
        known = _bound_after([goal], known)
    return tuple(order)


def narrowing(
    head: Compound, goals: Sequence[Goal], known: Container[Var], kb: KnowledgeBase
) -> int:
    """The position of the goal to try, where the first calls the very condition that it is in.

    Asked `Path(?x, b)`, the body `Path(?x, ?z) and Edge(?z, ?y)` would find every path there is.
    """
    changed = [pair for pair in zip(head, row_of(goals[0].term), strict=True) if pair[0] != pair[1]]
    if any(type(new) is not Var or new in known for _, new in changed):
        return 0
    for position, goal in enumerate(goals):
        if _is_fact(goal):
            row = row_of(goal.term)
            is_link = any(old in known and old in row and new in row for old, new in changed)
            if is_link and not kb.may_hold_of_strangers(goal.term):
                return position
    return 0


def _is_fact(goal: Goal) -> bool:
    return type(goal) is Lookup and not arithmetic_in(goal.term)


def _variables(goal: Goal) -> set[Var]:
    return set(free_variables(goal.term))


def _is_open(goal: Goal, definitions: Definitions, kb: KnowledgeBase) -> bool:
    beliefs = definitions.beliefs_under(goal)
    return any(map(kb.may_hold_of_strangers, beliefs)) and not definitions.is_sequential(goal)


def _ahead(
    goal: Goal, wanted: Var, run: Sequence[Goal], known: set[Var], unifies: bool
) -> list[Goal]:
    """Those of the run that can do without the goal, if between them they give the value."""
    unbound, ahead = _variables(goal) - known, list[Goal]()
    for later in run:
        variables = _variables(later)
        if isinstance(later, TestGoal):
            is_free = True  # It waits by itself.
        elif is_all_tests(later):
            is_free = variables <= _bound_after([*ahead, later], known)
        else:
            is_free = variables.isdisjoint(unbound) or (_is_fact(later) and wanted not in variables)
        ahead += [later] * is_free
    equations = (each for each in ahead if isinstance(each, Equation) and each.is_of_patterns)
    is_narrowed = unifies and any(wanted in _variables(each) for each in equations)
    return ahead if is_narrowed or wanted in _bound_after(ahead, known) else []


def _bound_after(goals: Sequence[Goal], known: set[Var]) -> set[Var]:
    tests = []
    for goal in goals:
        if isinstance(goal, TestGoal):
            is_binding = isinstance(goal, BindingTest) and split_sign(goal.term)[1]
            tests.append((TEST, goal.term) if is_binding else goal.term)
        elif isinstance(goal, AllOf):
            known = _bound_after(goal.members, bound_through(tests, known))
        elif isinstance(goal, AnyOf) and goal.members:
            before = bound_through(tests, known)
            known = set.intersection(*(_bound_after([case], before) for case in goal.members))
        elif functor_of(goal.term) not in ("unless", "unknown"):
            known = known.union(bindable_variables(goal.term))
    return bound_through(tests, known)
