"""Which rules cannot be run forward, and so wait until a question gives them their terms."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from kr.engine.rules import Rule, Signed
from kr.formulas import bound_through, flows_of, signature
from kr.matching import bindable_variables
from kr.terms import (
    EQUAL,
    GROUP,
    LIST,
    TEST,
    Compound,
    Term,
    TermSet,
    Var,
    free_variables,
    functor_of,
    parts_of,
    split_sign,
)


@lru_cache(maxsize=1024)
def is_on_demand(rule: Rule) -> bool:
    """Whether the rule would go through every list, or try a test on every individual."""
    lists = _open_lists([each.atom for each in rule.literals])
    if not (lists or rule.tests):
        return False
    tests = [split_sign(test)[0] for test in rule.tests]
    inputs = [flows_of(test)[0][0] for test in tests if functor_of(test) is TEST]
    equated = _open_lists(test for test in tests if functor_of(test) is EQUAL)
    if not (inputs or lists or equated):
        return False
    gating = rule.literals if rule.is_clause else rule.guards
    matched = [each for each in gating if each.positive or each in rule.antecedents]
    given = {variable for each in matched for variable in bindable_variables(each.atom)}
    needed = free_variables((GROUP, *inputs, *lists, *equated))
    if not bound_through(rule.tests, given).issuperset(needed):
        return True
    taken = _open_lists(each.atom for each in matched)
    built = {each for each in lists - taken if not any(_is_shorter(each, old) for old in taken)}
    built |= {each for each in equated if given.issuperset(free_variables(each))}
    return bool(built) and _recurs_freely(rule, matched)


def _is_shorter(new: Compound, old: Compound) -> bool:
    """A rule that shortens its list ends when it is run forward, and not when it is read back."""
    return len(new) < len(old) and new[-1] == old[-1]


def _open_lists(terms: Iterable[Term]) -> set[Compound]:
    found: set[Compound] = set()
    for term in terms:
        if type(term) is tuple and term[0] is LIST and free_variables(term):
            found.add(term)
        elif type(term) is tuple or type(term) is TermSet:
            found |= _open_lists(parts_of(term))
    return found


def _recurs_freely(rule: Rule, matched: list[Signed]) -> bool:
    """Whether it takes what it gives, and no other antecedent looks at what it takes."""
    given = {signature(each.atom) for each in rule.members if each not in matched}
    taken = [each.atom for each in matched if signature(each.atom) in given]
    others = [each.atom for each in matched if signature(each.atom) not in given]
    shared: set[Var] = set(free_variables((GROUP, *taken)))
    return bool(taken) and shared.isdisjoint(free_variables((GROUP, *others)))
