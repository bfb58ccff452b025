"""Which instances of a formula are believed: true in every model of the hypotheses."""

from __future__ import annotations

from itertools import product
from math import prod

from kr.engine.compiler import quote, true_by_default
from kr.engine.denials import concluded_false
from kr.engine.hypothesis import Hypothesis, fact_of, key_of
from kr.engine.individuals import SOMEONE, atoms_in
from kr.engine.network import Atom, Literal
from kr.engine.quantified import has_quantifier, instantiated
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import row_of
from kr.engine.relations import Relation, ground_positions
from kr.engine.rules import signature
from kr.errors import InputError, LimitError
from kr.limits import how_to_raise
from kr.matching import bindable_variables, is_ground, matches, reductions, solve_test, substitute
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    ENTAILS,
    QUANTIFIERS,
    TESTS,
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    conjuncts,
    free_variables,
    functor_of,
    negate,
    parts_of,
    split_sign,
)


class Questions:
    """Questions leave no trace. They expect a settled, consistent reasoner."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner = reasoner

    def believes(self, formula: Term) -> bool:
        """Whether a formula without free variables is believed."""
        reasoner = self.reasoner
        if formula in reasoner.hypotheses:
            return True
        fact = fact_of(formula)
        if fact is not None:
            atom = reasoner.ground.find(fact[0])
            if atom is not None and atom.reason is not None:
                return atom.yes.forced == fact[1]
            if not reasoner.grounder.ranging_rules:
                return self._believes_fact(*fact)
        with reasoner.meeting(formula):
            return self._believes_fact(*fact) if fact else self._believes_compound(formula)

    def _believes_fact(self, term: Term, positive: bool) -> bool:
        ground = self.reasoner.ground
        predicate = signature(term)
        relation = ground.relations.get(predicate)
        atom = relation.atoms.get(term) if relation else None
        if atom is not None:
            return self.believes_literal(atom.yes if positive else atom.no, alone=True)
        departs = positive != (predicate in ground.true_by_default)
        if len(predicate) == 2 and (departs or relation is None or not relation.triggers):
            return False
        return self._refutes(negate(term) if positive else term)

    def believes_literal(self, literal: Literal, alone: bool = False) -> bool:
        """`alone` says that its neighbours are not about to be asked too."""
        if literal.forced or not literal.guessed:
            return literal.forced
        if literal.opposite.is_ruled_out():
            return True
        atom = literal.atom
        if atom.source is not None:
            cases = self.reasoner.cases
            # In a large region, supposing the opposite often finds room for it close by. If it
            # finds none, the rest of the region is likely to be decided too, and worth knowing.
            if alone and not cases.is_at_hand(atom) and not self._refutes(literal.opposite.formula):
                return False
            return cases.follows(literal)
        # A dead atom keeps its default in the witness, but the rules on it have no instances yet.
        could_matter = atom.relation.triggers or atom.relation.has_sets or literal.opposite.occurs
        return bool(could_matter) and self._refutes(literal.opposite.formula)

    def _believes_compound(self, formula: Term) -> bool:
        body, affirmed = split_sign(formula)
        functor = functor_of(body)
        if functor in TESTS:
            return bool(solve_test(formula, {}))
        if functor not in CONNECTIVES:
            raise InputError(f"{show(formula)} is not a proposition")
        if len(parts := conjuncts(formula)) != 1 or parts[0] != formula:
            return all(map(self.believes, parts))
        is_or = affirmed and parts_of(body)[:3] == (ANDOR, 1, len(parts_of(body)) - 3)
        if is_or and any(map(self.believes, filter(fact_of, parts_of(body)[3:]))):
            return True
        if key_of(formula) in self.reasoner.hypotheses:
            return True
        if functor in QUANTIFIERS and affirmed and self.believes(quote(formula)):
            return True
        return all(
            self.believes(case) if case != formula else self._follows(case)
            for case in instantiated(formula, self.reasoner)
        )

    def _follows(self, formula: Term) -> bool:
        if self._refutes(negate(formula)):
            return True
        if type(formula) is not tuple or formula[0] is not ENTAILS or has_quantifier(formula):
            return False
        if not any(active.recipe.awaited for active in self.reasoner.grounder.rules):
            return False
        # A rule that builds terms waits for belief, so the antecedents are held for a while.
        _, needed, (_, *antecedents), (_, *consequents) = formula
        cases = antecedents if needed == 1 else [(ANDOR, needed, len(antecedents), *antecedents)]
        for case in cases:
            with self.reasoner.supposing(Hypothesis(case)) as allowed:
                if allowed and not all(map(self.believes, consequents)):
                    return False
        return True

    def _refutes(self, formula: Term) -> bool:
        return self.reasoner.conflict_with(Hypothesis(formula), explain=False) is not None

    def solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        """Each way to extend the bindings so that the pattern is believed."""
        pattern = substitute(pattern, bindings)
        if not self.reasoner.grounder.ranging_rules:
            return self._solutions(pattern, bindings)
        if is_ground(pattern):
            return [bindings] if self.believes(pattern) else []
        with self.reasoner.meeting(pattern):
            found = self._solutions(pattern, bindings)
        return [each for each in found if SOMEONE not in each.values()]

    def _solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        if type(pattern) is tuple and type(pattern[0]) is str and TermSet not in map(type, pattern):
            relation = self.reasoner.ground.relations.get((pattern[0], len(pattern)))
            if relation is not None and not relation.default:
                return self._matching(pattern, relation, bindings)
            if relation is None:
                return []
        if is_ground(pattern):
            return [bindings] if self.believes(pattern) else []
        return [bindings | each for each in self._confirmed(pattern, self._candidates(pattern))]

    def _matching(
        self, pattern: Compound, relation: Relation, bindings: Bindings
    ) -> list[Bindings]:
        """The common case: a positive literal, which only a live atom can make true."""
        if (atom := relation.atoms.get(pattern)) is not None:
            return [bindings] if self.believes_literal(atom.yes, alone=True) else []
        positions = ground_positions(pattern)
        if len(positions) == len(pattern) - 1:
            return []
        atoms = relation.live_at(positions, pattern) if positions else relation.departed
        believed = [
            atom
            for atom in list(atoms)
            if atom.yes.forced or (atom.yes.guessed and self.believes_literal(atom.yes))
        ]
        slots = {part: i for i, part in enumerate(pattern) if type(part) is Var}
        if len(slots) + len(positions) < len(pattern) - 1:
            return [found for atom in believed for found in matches(pattern, atom.term, bindings)]
        solutions = []
        for atom in believed:
            found = bindings.copy()
            for variable, position in slots.items():
                found[variable] = atom.row[position]
            solutions.append(found)
        return solutions

    def denials(self, pattern: Term) -> list[Bindings]:
        """The instances believed false among the propositions that facts and rules have reached."""
        if has_quantifier(pattern):
            return []
        denial = negate(pattern)
        if is_ground(pattern):
            return [{}] if self.believes(denial) else []
        variables = set(free_variables(pattern))
        with self.reasoner.meeting(pattern):
            reached = [
                found
                for part in atoms_in(pattern)
                if type(part) is tuple and variables.issubset(bindable_variables(part))
                for atom in self._atoms_like(part, live=False)
                if not (part is pattern and atom.yes.guessed)
                for found in matches(part, atom.term, {})
                if SOMEONE not in atom.row
            ]
            if type(pattern) is tuple and type(pattern[0]) is str:
                concluded = concluded_false(pattern, self.reasoner.grounder)
                reached += [found for atom in concluded for found in matches(pattern, atom, {})]
            return self._confirmed(denial, reached)

    def _confirmed(self, pattern: Term, candidates: list[Bindings]) -> list[Bindings]:
        variables = free_variables(pattern)
        distinct = {tuple([each[v] for v in variables]): each for each in candidates}
        return [each for each in distinct.values() if self._believes_instance(pattern, each)]

    def _believes_instance(self, pattern: Term, bindings: Bindings) -> bool:
        try:
            return self.believes(substitute(pattern, bindings))
        except InputError:
            # A candidate value may be of the wrong kind for the place that it is tried in.
            if has_quantifier(pattern):
                raise
            return False

    def _candidates(self, pattern: Term) -> list[Bindings]:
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
            reached = self._atoms_like(atom, live=False)
            found += [each for other in reached for each in matches(atom, other.term, {})]
        elif type(atom) is Var:
            found += [{atom: each} for each in self._propositions()]
        variables = free_variables(pattern)
        return [each for each in found if all(variable in each for variable in variables)]

    def _propositions(self) -> list[Term]:
        """The hypotheses, and both literals of each atom that the facts and rules have reached."""
        relations = [each for each in self.reasoner.ground.relations.values() if not each.private]
        atoms = [term for relation in relations for term in relation.atoms]
        told = [each.formula for each in self.reasoner.in_order() if not each.schemas]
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
        atoms = self._atoms_like(pattern, live=True)
        return [found for atom in atoms for found in match(pattern, atom.row, bindings)]

    def _may_default_to_true(self, atom: Compound) -> bool:
        defaults = self.reasoner.ground.true_by_default
        return bool(defaults) and (type(atom[0]) is Var or signature(atom) in defaults)

    def _atoms_like(self, pattern: Compound, live: bool) -> list[Atom]:
        has_sets = TermSet in map(type, pattern)
        relations = self.reasoner.ground.relations
        if type(pattern[0]) is not Var and not has_sets:
            relation = relations.get(signature(pattern))
            if relation is None:
                return []
            return list(relation.live_like(pattern)) if live else relation.like(pattern)
        return [
            atom
            for (name, size, *_), relation in relations.items()
            if size == len(pattern) and not relation.private and relation.has_sets == has_sets
            if type(pattern[0]) is Var or name == pattern[0]
            for atom in (relation.live if live else relation.atoms.values())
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
