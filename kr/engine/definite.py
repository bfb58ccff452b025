"""Which hypotheses are plain Datalog: facts, and rules that conclude one atom from others.

Such hypotheses cannot conflict, deny nothing, and leave nothing to cases.
"""

from __future__ import annotations

from functools import lru_cache

from kr.engine.demand import is_on_demand
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import Opaque
from kr.engine.recipes import Recipe, usual_recipes
from kr.engine.rules import QUOTED, Rule
from kr.terms import Term, TermSet, functor_of


def is_plain_atom(atom: Term) -> bool:
    """Whether its predicate has a name, and no argument is a set."""
    if type(atom) is tuple:
        return type(atom[0]) is str and TermSet not in map(type, atom)
    return type(atom) is str


def definite_recipes(hypothesis: Hypothesis, is_opaque: Opaque) -> list[Recipe] | None:
    """None unless every rule is a definite clause. Each recipe's last literal is its head."""
    recipes = []
    for rule in hypothesis.rules:
        if _only_quotes(rule):
            continue
        recipe = _definite(rule)
        if recipe is None or any(is_opaque(atom) for atom, _ in recipe.literals):
            return None
        recipes.append(recipe)
    return recipes


def _only_quotes(rule: Rule) -> bool:
    """That an `all` is believed matters only to a rule that quotes it, which is not definite."""
    if rule.guards or rule.variables or len(rule.members) != 1:
        return False
    atom, positive = rule.members[0]
    return not positive and functor_of(atom) is QUOTED


@lru_cache(maxsize=1024)
def _definite(rule: Rule) -> Recipe | None:
    literals = rule.literals
    heads = [atom for atom, positive in literals if not positive]
    if len(heads) != 1 or not rule.is_clause or not all(is_plain_atom(e.atom) for e in literals):
        return None
    if is_on_demand(rule):
        return None
    recipe = usual_recipes(rule)[0]
    # A longer recipe ranges over individuals.
    return None if recipe.builds or len(recipe.literals) > len(literals) else recipe
