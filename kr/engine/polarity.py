"""Choosing which predicates are true by default, when that saves many instances."""

from __future__ import annotations

from kr.engine.grounder import Grounder
from kr.engine.recipes import recipes_for
from kr.engine.rules import Rule
from kr.formulas import Signature, signature
from kr.terms import parts_of

# Below this many instances, a rule is not worth rebuilding the network for.
_AFFORDABLE = 20_000


def better_default(grounder: Grounder, fixed: set[Signature]) -> Signature | None:
    """A predicate that, if true by default, would bind the variables of a very wide rule.

    A rule that stays past the limit of instances whatever is chosen is refused here, unstarted.
    """
    individuals = grounder.individuals.count
    for active in grounder.ranging_rules:
        size = individuals**active.recipe.ranging
        if active.recipe.ranging < 2 or size <= min(_AFFORDABLE, grounder.limits.instances):
            continue
        for atom, positive in active.recipe.rule.literals:
            predicate = signature(atom)
            if not positive and predicate not in fixed and _saves(grounder, predicate):
                return predicate
        active.check_size(size - len(active.instances))
    return None


def _saves(grounder: Grounder, predicate: Signature) -> bool:
    relation = grounder.ground.relation(predicate)
    if relation.default or relation.private or relation.has_sets or True in relation.watched:
        return False
    users = dict.fromkeys(
        active.recipe.rule
        for active in grounder.rules
        if any(signature(each.atom) == predicate for each in active.recipe.rule.literals)
    )
    arguments = (parts_of(each.atom) for rule in users for each in rule.literals)
    if any(parts_of(argument) for row in arguments for argument in row):
        return False

    def cost(rule: Rule, flipped: bool) -> int:
        recipes = recipes_for(
            rule,
            lambda atom: flipped if signature(atom) == predicate else grounder.default_of(atom),
        )
        return sum(int(grounder.individuals.count**recipe.ranging) for recipe in recipes)

    return sum(cost(rule, True) - cost(rule, False) for rule in users) < -_AFFORDABLE // 2
