"""Beliefs about acts, which are found by matching the act instead of being instantiated."""

from __future__ import annotations

from collections.abc import Callable, Container
from itertools import product

from kr.formulas import Schema, bound_through
from kr.matching import is_ground
from kr.terms import (
    ALL,
    ANDOR,
    ENTAILS,
    GROUP,
    OPERATORS,
    TESTS,
    Compound,
    Term,
    TermSet,
    Var,
    conjunction,
    conjuncts,
    free_variables,
    functor_of,
    members_of,
    parts_of,
    replaced,
    split_sign,
)

POLICIES = frozenset({"whendo", "wheneverdo", "whendropped", "ifdo"})
ABOUT_ACTS = POLICIES | {"ActPlan", "GoalPlan", "Precondition", "Effect"}
FOR_PLANNING = frozenset({"Cost", "Reveals"})
_MAY_HOLD_SCHEMAS = ABOUT_ACTS | FOR_PLANNING | {ALL, ANDOR, ENTAILS}
# What the reasoner is to have in place of a head that is concluded under these conditions.
_Kept = Callable[[Compound, tuple[Term, ...]], Term | None]


def is_about_acts(formula: Term) -> bool:
    """Whether the formula is a plan, a precondition, an effect or a policy."""
    if type(formula) is not tuple or formula[0] not in ABOUT_ACTS:
        return False
    return len(formula) == 3 or (len(formula) == 4 and formula[0] == "Effect")


def is_for_planning(formula: Term) -> bool:
    """Whether it is a `Cost` or a `Reveals`, which to all but the planner is a plain belief."""
    return type(formula) is tuple and formula[0] in FOR_PLANNING and len(formula) == 3


def split_schemas(
    formula: Term, awake: Container[Term] = ()
) -> tuple[Term | None, tuple[Schema, ...]]:
    """What is left of a formula for the reasoner, and the beliefs about acts that it concludes.

    The reasoner also gets those whose predicates are `awake`.
    """
    if type(formula) is not tuple or formula[0] not in _MAY_HOLD_SCHEMAS:
        return formula, ()
    schemas: list[Schema] = []

    def kept(atom: Compound, conditions: tuple[Term, ...]) -> Term | None:
        schemas.extend(Schema(head, conditions) for head in product(*map(members_of, atom)))
        if atom[0] in awake:
            return as_seen(atom, conditions)
        if atom[0] in FOR_PLANNING:
            return None if _would_range(atom, conditions) else atom
        # A plain fact about an act stays a fact as well, so that rules can speak of it.
        return atom if not conditions and atom[0] not in POLICIES and is_ground(atom) else None

    return _split(formula, (), kept), tuple(schemas)


def concludes_about_acts(formula: Term) -> bool:
    return any(is_about_acts(each.head) for each in split_schemas(formula)[1])


def is_only_schemas(formula: Term) -> bool:
    return _split(formula, (), lambda _atom, _conditions: None) is None


def as_seen(head: Compound, conditions: tuple[Term, ...]) -> Term:
    """A schema's head as ordinary rules see it.

    A variable that gets its value only when the act is done is a symbol to them, such as "?from".
    """
    if head[0] in FOR_PLANNING:
        return head
    own = set(free_variables(head)).difference(free_variables((GROUP, head[1], *conditions)))
    tests = [each for each in conditions if functor_of(split_sign(each)[0]) in TESTS]
    given = set(free_variables((GROUP, *(each for each in conditions if each not in tests))))
    rest = _unworked((GROUP, *head[2:]), bound_through(tests, given))
    return (*head[:2], *parts_of(replaced(rest, {each: repr(each) for each in own}))[1:])


def _unworked(term: Term, given: set[Var]) -> Term:
    """With a plain compound for each calculation whose values may not be numbers."""
    if type(term) is TermSet:
        return TermSet([_unworked(member, given) for member in term.members])
    if type(term) is not tuple or given.issuperset(free_variables(term)):
        return term
    functor = term[0].value if term[0] in OPERATORS else term[0]
    return (functor, *[_unworked(part, given) for part in term[1:]])


def _would_range(atom: Compound, conditions: tuple[Term, ...]) -> bool:
    """Whether its instances would build terms, or go through all the individuals."""
    if any(type(part) is tuple and not is_ground(part) for part in atom):
        return True
    return not set(free_variables((GROUP, *conditions))).issuperset(free_variables(atom))


def _split(formula: Term, conditions: tuple[Term, ...], kept: _Kept) -> Term | None:
    if type(formula) is not tuple or formula[0] not in _MAY_HOLD_SCHEMAS:
        return formula
    if formula[0] is ALL:
        body = _split(formula[2], conditions, kept)
        return None if body is None else (ALL, formula[1], body)
    if formula[0] is ENTAILS:
        _, needed, (_, *antecedents), (_, *consequents) = formula
        if _MAY_HOLD_SCHEMAS.isdisjoint(map(functor_of, consequents)):
            return formula
        conditions += tuple(conjuncts((ANDOR, needed, len(antecedents), *antecedents)))
        left = _split_each(consequents, conditions, kept)
        return (*formula[:3], (GROUP, *left)) if left else None
    if formula[0] is ANDOR and formula[1] == len(formula) - 3:
        left = _split_each(list(formula[3:]), conditions, kept)
        return conjunction(left) if left else None
    is_schema = is_about_acts(formula) or is_for_planning(formula)
    return kept(formula, conditions) if is_schema else formula


def _split_each(formulas: list[Term], conditions: tuple[Term, ...], kept: _Kept) -> list[Term]:
    remainders = [_split(formula, conditions, kept) for formula in formulas]
    return [remainder for remainder in remainders if remainder is not None]
