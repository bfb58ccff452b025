"""Beliefs about acts, which are found by matching the act instead of being instantiated."""

from __future__ import annotations

from itertools import product

from kr.formulas import Schema
from kr.matching import is_ground
from kr.terms import (
    ALL,
    ANDOR,
    ENTAILS,
    GROUP,
    Term,
    conjunction,
    conjuncts,
    members_of,
)

POLICIES = frozenset({"whendo", "wheneverdo", "whendropped", "ifdo"})
ABOUT_ACTS = POLICIES | {"ActPlan", "GoalPlan", "Precondition", "Effect"}
_MAY_HOLD_SCHEMAS = ABOUT_ACTS | {ALL, ANDOR, ENTAILS}


def is_about_acts(formula: Term) -> bool:
    """Whether the formula is a plan, a precondition, an effect or a policy."""
    if type(formula) is not tuple or formula[0] not in ABOUT_ACTS:
        return False
    return len(formula) == 3 or (len(formula) == 4 and formula[0] == "Effect")


def split_schemas(formula: Term) -> tuple[Term | None, tuple[Schema, ...]]:
    """What is left of a formula for the reasoner, and the beliefs about acts that it concludes."""
    if type(formula) is not tuple or formula[0] not in _MAY_HOLD_SCHEMAS:
        return formula, ()
    schemas: list[Schema] = []
    return _split(formula, (), schemas), tuple(schemas)


def _split(formula: Term, conditions: tuple[Term, ...], schemas: list[Schema]) -> Term | None:
    if type(formula) is not tuple:
        return formula
    if is_about_acts(formula):
        schemas += [Schema(head, conditions) for head in product(*map(members_of, formula))]
        # A plain fact about an act stays a fact as well, so that rules can speak of it.
        is_fact = not conditions and formula[0] not in POLICIES and is_ground(formula)
        return formula if is_fact else None
    if formula[0] is ALL:
        body = _split(formula[2], conditions, schemas)
        return None if body is None else (ALL, formula[1], body)
    if formula[0] is ENTAILS:
        _, needed, (_, *antecedents), (_, *consequents) = formula
        conditions += tuple(conjuncts((ANDOR, needed, len(antecedents), *antecedents)))
        kept = _split_each(consequents, conditions, schemas)
        return (*formula[:3], (GROUP, *kept)) if kept else None
    if formula[0] is ANDOR and formula[1] == len(formula) - 3:
        kept = _split_each(list(formula[3:]), conditions, schemas)
        return conjunction(kept) if kept else None
    return formula


def _split_each(
    formulas: list[Term], conditions: tuple[Term, ...], schemas: list[Schema]
) -> list[Term]:
    remainders = [_split(formula, conditions, schemas) for formula in formulas]
    return [remainder for remainder in remainders if remainder is not None]
