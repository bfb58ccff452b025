"""The atoms that rules conclude to be false.

An atom is false by default, so a rule that only denies it makes no instance, and leaves nothing
in the network for an open question to find. Here the rest of each such rule is joined instead.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress

from kr.arithmetic import CalculationError
from kr.engine.grounder import Grounder
from kr.engine.individuals import SOMEONE
from kr.engine.rules import Rule, Signed
from kr.formulas import signature
from kr.matching import is_ground, matches, solve_test, substitute
from kr.terms import Bindings, Compound, Term, row_of

# A larger join is left to an explicitly negative question, so that `P(?x)?` stays quick.
_LARGEST_JOIN = 5_000


def concluded_false(pattern: Compound, grounder: Grounder) -> Iterator[Term]:
    """Ground atoms with the pattern's predicate that some rule may rule out."""
    predicate = signature(pattern)
    relation = grounder.ground.relations.get(predicate)
    if relation is None or not relation.triggers:
        return
    for active in list(grounder.rules):
        rule = active.recipe.rule
        for literal in () if active.recipe.specialises else rule.literals:
            denies = literal.positive and literal not in rule.antecedents
            if denies and signature(literal.atom) == predicate:
                with suppress(CalculationError):
                    yield from _denied_by(rule, literal, pattern, grounder)


def _denied_by(rule: Rule, denied: Signed, pattern: Compound, grounder: Grounder) -> list[Term]:
    others = rule.literals if rule.is_clause else rule.guards
    partners = [each.atom for each in others if each.positive and each is not denied]
    asked = [pair for pair in zip(row_of(denied.atom), pattern, strict=True) if is_ground(pair[1])]
    seed: Bindings = {}
    for wanted, given in asked:
        seed = next(iter(matches(wanted, given, seed)), seed)
    solutions = _joined(partners, seed, grounder)
    for test in rule.tests:
        solutions = [new for old in solutions for new in _passing(test, old)]
    atoms = (substitute(denied.atom, each) for each in solutions if SOMEONE not in each.values())
    return list(filter(is_ground, atoms))


def _joined(partners: Sequence[Term], seed: Bindings, grounder: Grounder) -> list[Bindings]:
    solutions = [seed]
    for partner in partners:
        extended: list[Bindings] = []
        for bindings in solutions:
            wanted = substitute(partner, bindings)
            relation = grounder.ground.relations.get(signature(wanted))
            atoms = relation.live_like(row_of(wanted)) if relation else ()
            if len(extended) + len(atoms) > _LARGEST_JOIN:
                return []
            extended += [each for atom in atoms for each in matches(wanted, atom.term, bindings)]
        solutions = extended
    return solutions


def _passing(test: Term, bindings: Bindings) -> list[Bindings]:
    solved = solve_test(test, bindings)
    return [bindings] if solved is None else solved
