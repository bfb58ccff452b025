"""Which instances of a formula are believed: true in every model of the hypotheses."""

from __future__ import annotations

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import cast

from kr.engine.anatomy import Anatomy, Test, anatomy_of, bound_by_rows, given_positions
from kr.engine.backward import Backward
from kr.engine.candidates import Candidates
from kr.engine.compiler import quote
from kr.engine.denials import Denials
from kr.engine.hypothesis import Hypothesis
from kr.engine.individuals import SOMEONE, is_of_someone
from kr.engine.network import Atom, Literal
from kr.engine.places import Places
from kr.engine.quantified import instantiated
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import THING
from kr.engine.refutations import Refutations
from kr.engine.relations import Relation
from kr.engine.unseen import Unseen, open_compounds
from kr.errors import InputError
from kr.formulas import atoms_in, fact_of, has_quantifier, key_of, signature
from kr.matching import bindable_variables, is_ground, matches, solve_test, substitute
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    ENTAILS,
    NOT,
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
        self._candidates = Candidates(reasoner)
        self._refutations = Refutations(reasoner)
        self._refutes = self._refutations.refutes
        self.backward = Backward(reasoner, self._look_up)
        self._last_places: tuple[tuple[int, ...], Places] | None = None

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
            if self.backward.applies(formula) and self.backward.solutions(formula):
                return True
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
            if (verdict := cases.follows_nearby(literal)) is not None:
                return verdict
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

    def solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        """Each way to extend the bindings so that the pattern is believed."""
        pattern, grounder = substitute(pattern, bindings), self.reasoner.grounder
        is_chained = grounder.is_incomplete() and self.backward.applies(pattern)
        is_plain = not (is_chained or grounder.ranging_rules or grounder.ground.true_by_default)
        if is_plain and type(pattern) is tuple:
            if pattern[0] not in CONNECTIVES:
                return self._solutions(pattern, bindings)
            if pattern[0] is NOT and (atom := grounder.ground.find(pattern[1])) is not None:
                return [bindings] if self.believes_literal(atom.no, alone=True) else []
        found = self._among_known(pattern, bindings)
        if is_chained:
            found = _merged(pattern, found, bindings, self.backward.solutions(pattern))
        if not self._may_hold_of_unseen(pattern):
            return found
        with self.reasoner.meeting(pattern):
            solve = partial(self._among_known, bindings={})
            unseen = Unseen(pattern, self.reasoner, self._places(), solve).solutions()
        return _merged(pattern, found, bindings, self._named(unseen))

    def forced_like(self, pattern: Term) -> Iterable[Compound]:
        """Some believed atoms with the pattern's predicate, each found as it is needed."""
        relation = self.reasoner.ground.relations.get(signature(pattern))
        for atom in relation.departed if relation else ():
            if atom.yes.forced and not is_of_someone(atom.row):
                yield atom.row

    def test_for(self, literal: Term, bound: Container[Var]) -> Test | None:
        """Whether a literal has a solution, as a function of ground values for these variables.

        It is for many calls with no change between them. None unless an index has the answer.
        """
        grounder, (pattern, positive) = self.reasoner.grounder, split_sign(literal)
        ground, row = grounder.ground, parts_of(pattern)
        unusual = grounder.is_incomplete() or grounder.ranging_rules
        if unusual or ground.true_by_default or type(pattern) is not tuple:
            return None
        relation, known = ground.relations.get((row[0], len(row))), given_positions(row, bound)
        if relation is None or known is None:
            return None
        is_open = len(known) < len(row) - 1
        if is_open and not positive:
            return None
        believes, parts = self.believes_literal, cast("tuple[Var, ...]", row)
        if is_open:
            buckets, key = relation.index(known).buckets, relation.index(known).key

            def has_instance(bindings: Bindings) -> bool:
                for atom in buckets.get(key(tuple(map(bindings.get, parts, parts))), ()):
                    if atom.yes.forced:
                        return True
                    if atom.yes.guessed:
                        return bool(self.solutions(literal, bindings))
                return False

            return has_instance

        def holds(bindings: Bindings) -> bool:
            atom = relation.atoms.get(tuple(map(bindings.get, parts, parts)))
            if atom is None:
                return not positive and bool(self.solutions(literal, bindings))
            return believes(atom.yes if positive else atom.no, True)

        return holds

    def _look_up(self, literal: Term, is_chained: bool) -> list[Bindings]:
        """The rules that are chained cover new terms, so there is no need to meet each."""
        if is_chained:
            return self._named(self._solutions(literal, {}))
        return self.solutions(literal, {})

    def _may_hold_of_unseen(self, pattern: Term) -> bool:
        """Whether an answer could have a compound term that nothing has mentioned."""
        if type(pattern) is not tuple:
            return False
        if pattern[0] in CONNECTIVES:
            return not is_ground(pattern) and bool(open_compounds(pattern))
        return bool(open_compounds(pattern)) and (
            type(pattern[0]) is Var or self._places().is_open_to_strangers(pattern)
        )

    def may_hold_of_strangers(self, formula: Term) -> bool:
        if functor_of(formula) in CONNECTIVES or self.backward.concludes(formula):
            return True
        is_ranging = self.reasoner.grounder.ranging_rules or self.reasoner.ground.true_by_default
        return bool(is_ranging) and self._places().is_open_to_strangers(formula)

    def _places(self) -> Places:
        grounder = self.reasoner.grounder
        state = id(grounder), self.reasoner.version, len(grounder.rules)
        if self._last_places is None or self._last_places[0] != state:
            self._last_places = state, Places(grounder)
        return self._last_places[1]

    def _among_known(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        if not self.reasoner.grounder.ranging_rules:
            return self._solutions(pattern, bindings)
        if is_ground(pattern):
            return [bindings] if self.believes(pattern) else []
        with self.reasoner.meeting(pattern):
            return self._named(self._solutions(pattern, bindings))

    def _named(self, solutions: list[Bindings]) -> list[Bindings]:
        """Without those that speak of the nameless someone who stands in while nobody is known."""
        if self.reasoner.ground.find((THING, SOMEONE)) is None:
            return solutions
        return [each for each in solutions if not is_of_someone(each.values())]

    def _solutions(self, pattern: Term, bindings: Bindings) -> list[Bindings]:
        if type(pattern) is tuple and type(pattern[0]) is str:
            relation = self.reasoner.ground.relations.get((pattern[0], len(pattern)))
            if relation is None and TermSet not in map(type, pattern):
                return []
            if relation is not None and not relation.default:
                # The common case: a positive literal, which only a live atom can make true.
                if (atom := relation.atoms.get(pattern)) is not None:
                    yes = atom.yes
                    is_believed = yes.forced or (yes.guessed and self.believes_literal(yes, True))
                    return [bindings] if is_believed else []
                if anatomy := anatomy_of(pattern):
                    return self._matching(pattern, anatomy, relation, bindings)
        if is_ground(pattern):
            return [bindings] if self.believes(pattern) else []
        return [
            bindings | each
            for each in self._confirmed(pattern, self._candidates.for_pattern(pattern))
        ]

    def _matching(
        self, pattern: Compound, anatomy: Anatomy, relation: Relation, bindings: Bindings
    ) -> list[Bindings]:
        known, fixed, _ = anatomy
        if fixed == len(pattern) - 1:
            return []
        atoms: Collection[Atom] = relation.departed
        if known:
            index = relation.index(known)
            alike = index.buckets.get(index.key(pattern), ())
            # With only a functor to go by, the atoms that are true in the witness may be far fewer.
            atoms = alike if fixed or len(alike) <= len(atoms) else atoms
        rows = []
        for atom in list(atoms):
            if atom.yes.forced or (atom.yes.guessed and self.believes_literal(atom.yes)):
                rows.append(atom.row)
        return bound_by_rows(pattern, anatomy, rows, bindings) if rows else []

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
                for atom in self._candidates.atoms_like(part, live=False)
                if not (part is pattern and atom.yes.guessed)
                if atom.reason is not None or self._is_near(atom.term)
                for found in matches(part, atom.term, {})
            ]
            certain: list[Bindings] = []
            if type(pattern) is tuple and type(pattern[0]) is str:
                concluded = Denials(pattern, self.reasoner)
                certain = [
                    new for atom in concluded.certainly for new in matches(pattern, atom, {})
                ]
                may = filter(self._is_near, concluded.may)
                reached += [new for atom in may for new in matches(pattern, atom, {})]
            found = self._confirmed(denial, self._named(reached), self._named(certain))
        if self.backward.applies(denial):
            return _merged(pattern, found, {}, self.backward.solutions(denial))
        return found

    def _is_near(self, atom: Term) -> bool:
        """Rules that feed themselves build too many terms for each to be met in turn."""
        grounder = self.reasoner.grounder
        return not (grounder.rounds.has_cycles and grounder.individuals.are_new_in(atom))

    def _confirmed(
        self, pattern: Term, candidates: list[Bindings], certain: Sequence[Bindings] = ()
    ) -> list[Bindings]:
        """The candidates that make the pattern believed, and those known to, without repeats."""
        variables = free_variables(pattern)
        distinct, sure = (
            {tuple([each[v] for v in variables]): each for each in listed}
            for listed in (candidates, certain)
        )
        with self._refutations.expecting(_counterexamples(pattern, distinct.values())):
            return [
                each
                for values, each in (distinct | sure).items()
                if values in sure or self._believes_instance(pattern, each)
            ]

    def _believes_instance(self, pattern: Term, bindings: Bindings) -> bool:
        try:
            return self.believes(substitute(pattern, bindings))
        except InputError:
            # A candidate value may be of the wrong kind for the place that it is tried in.
            if has_quantifier(pattern):
                raise
            return False


def _merged(
    pattern: Term, found: list[Bindings], bindings: Bindings, more: list[Bindings]
) -> list[Bindings]:
    variables = free_variables(pattern)
    both = [*found, *(bindings | each for each in more)]
    return list({tuple([each[v] for v in variables]): each for each in both}.values())


def _counterexamples(pattern: Term, candidates: Iterable[Bindings]) -> Iterator[Term]:
    """What must be refuted for these instances to be believed."""
    for bindings in candidates:
        with suppress(InputError):
            yield from map(negate, conjuncts(substitute(pattern, bindings)))
