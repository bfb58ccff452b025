"""The values worth trying for the variables of an open question."""

from __future__ import annotations

from itertools import product
from math import prod

from kr.engine.compiler import true_by_default
from kr.engine.network import Atom
from kr.engine.reasoner import Reasoner
from kr.errors import LimitError
from kr.formulas import atoms_in, signature
from kr.limits import how_to_raise
from kr.matching import bindable_variables, is_ground, matches, reductions, substitute
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    TESTS,
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    free_variables,
    negate,
    row_of,
    split_sign,
)


class Candidates:
    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner = reasoner

    def for_pattern(self, pattern: Term) -> list[Bindings]:
        """Values for all the variables, among which are all that make the pattern believed."""
        partial = self._bound_by_live_atoms(pattern, {})
        open_patterns = [substitute(pattern, each) for each in partial]
        if all(map(is_ground, open_patterns)):
            return partial
        known = self.reasoner.grounder.individuals.known()
        found: list[Bindings] = []
        for bindings, rest in zip(partial, open_patterns, strict=True):
            choices = [self._values(slot, known) for slot in _open_slots(rest)]
            if len(found) + prod(map(len, choices)) > self.reasoner.limits.candidates:
                raise LimitError(
                    f"{show(pattern)} would have to be tried for more than "
                    f"{self.reasoner.limits.candidates} values. Bind its variables with a "
                    f"positive condition first, or {how_to_raise('candidates')}"
                )
            found += _compatible(bindings, choices)
        atom = split_sign(pattern)[0]
        if type(atom) is tuple and atom[0] not in CONNECTIVES:
            reached = self.atoms_like(atom, live=False)
            found += [each for other in reached for each in matches(atom, other.term, {})]
        elif type(atom) is Var:
            found += [{atom: each} for each in self._propositions()]
        variables = free_variables(pattern)
        return [each for each in found if all(variable in each for variable in variables)]

    def _propositions(self) -> list[Term]:
        """The hypotheses, and both literals of each atom that the facts and rules have reached."""
        relations = [each for each in self.reasoner.ground.relations.values() if not each.private]
        atoms = [term for relation in relations for term in relation.atoms]
        told = [
            each.formula
            for each in self.reasoner.in_order()
            if not any(self.reasoner.is_opaque(schema.head) for schema in each.schemas)
        ]
        return [*filter(is_ground, told), *atoms, *map(negate, atoms)]

    def _values(self, slot: Compound, known: list[Term]) -> list[Bindings]:
        """Values for one open part of an atom: an argument, or the name of its predicate."""
        part, size = slot
        if size:
            names = (key[0] for key in self.reasoner.ground.relations if key[1] == size)
            return [{part: name} for name in dict.fromkeys(names) if type(name) is str]
        return [found for individual in known for found in matches(part, individual, {})]

    def _bound_by_live_atoms(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        """Values that a believed instance must have, since it needs some atom to be true."""
        pattern = substitute(pattern, bindings)
        if type(pattern) is not tuple or true_by_default(pattern) or is_ground(pattern):
            return [bindings]
        if pattern[0] is ANDOR and pattern[1] == len(pattern) - 3:
            partial = [bindings]
            for member in pattern[3:]:
                partial = [new for old in partial for new in self._bound_by_live_atoms(member, old)]
            return partial
        if pattern[0] is ANDOR and pattern[1] and not any(map(true_by_default, pattern[3:])):
            return [
                new for each in pattern[3:] for new in self._bound_by_live_atoms(each, bindings)
            ]
        if pattern[0] in CONNECTIVES or pattern[0] in TESTS or self._may_default_to_true(pattern):
            return [bindings]
        if not set(free_variables(pattern)).issubset(bindable_variables(pattern)):
            return [bindings]
        match = reductions if TermSet in map(type, pattern) else matches
        atoms = self.atoms_like(pattern, live=True)
        return [found for atom in atoms for found in match(pattern, atom.row, bindings)]

    def _may_default_to_true(self, atom: Compound) -> bool:
        defaults = self.reasoner.ground.true_by_default
        return bool(defaults) and (type(atom[0]) is Var or signature(atom) in defaults)

    def atoms_like(self, pattern: Compound, live: bool) -> list[Atom]:
        """The atoms, or only the live ones, that might match the pattern."""
        has_sets = TermSet in map(type, pattern)
        relations = self.reasoner.ground.relations
        if type(pattern[0]) is not Var and not has_sets:
            relation = relations.get(signature(pattern))
            return list(relation.like(pattern, live)) if relation else []
        return [
            atom
            for (name, size, *_), relation in relations.items()
            if size == len(pattern) and not relation.private and relation.has_sets == has_sets
            if type(pattern[0]) is Var or name == pattern[0]
            for atom in (relation.holding if has_sets else relation.like)(pattern, live)
        ]


def _open_slots(pattern: Term) -> list[Compound]:
    """The parts to try values for, as (argument, 0) or (predicate variable, size of its atom)."""
    slots: list[Compound] = []
    unbound = set(free_variables(pattern))
    for atom in atoms_in(pattern):
        row = row_of(atom)
        parts = [(row[0], len(row) if type(atom) is tuple else 0)]
        parts += [(m, 0) for a in row[1:] for m in (a.members if type(a) is TermSet else (a,))]
        for part, size in parts:
            variables = free_variables(part)
            if not unbound.issuperset(variables) or variables != bindable_variables(part):
                slots += [(each, 0) for each in bindable_variables(part) if each in unbound]
            elif variables:
                slots.append((part, size))
            unbound.difference_update(bindable_variables(part))
    return slots


def _compatible(bindings: Bindings, choices: list[list[Bindings]]) -> list[Bindings]:
    return [
        {variable: value for each in (bindings, *chosen) for variable, value in each.items()}
        for chosen in product(*choices)
    ]
