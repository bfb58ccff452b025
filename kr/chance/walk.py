"""Gathering one part: the atoms that open constraints and priors connect to a first one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from kr.chance.coverage import Covering
from kr.chance.cycles import circular
from kr.chance.parts import Component
from kr.chance.rows import at_most, not_all
from kr.chance.survey import Survey
from kr.chance.variables import ALWAYS, GuardedWeights, NewAtom, RandomVariable, guard_of
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import Constraint, Literal, support
from kr.engine.problems import Row
from kr.terms import Term


class Walk:
    """It goes from an atom to its parents and its children, and stops at what is believed.

    `concluded` says what follows of an atom from rules that are only read backward.
    With `sources`, each row is entered there beside the hypotheses that it comes from.
    """

    def __init__(
        self,
        survey: Survey,
        new_atom: NewAtom,
        parts: Mapping[Term, Component],
        concluded: Callable[[Term], bool | None],
        sources: list[tuple[Row, list[Hypothesis]]] | None = None,
    ) -> None:
        self._survey = survey
        self._coverage = survey.coverage
        self._new_atom = new_atom
        self._parts = parts
        self._concluded = concluded
        self._sources = sources
        self._numbers: dict[Term, int] = {}
        self._terms: list[Term] = []
        self._rows: list[Row] = []
        self._seen: set[Constraint | Component] = set()
        self._nodes: dict[Covering, None] = {}
        self._variables: dict[RandomVariable, Covering] = {}
        #: The atoms that belong to this part alone, as a believed parent or child does not.
        self.own: list[Term] = []

    def part_of(self, first: Iterable[Term]) -> Component:
        for term in first:
            self._number(term)
        for term in self._terms:
            self._visit(term)
        asked = [self._numbers[term] for term in self.own if term in self._survey.asked]
        limits = self._survey.reasoner.limits
        return Component(self._numbers, self._rows, self._parents_first(), asked, limits)

    def _number(self, term: Term) -> int:
        if term not in self._numbers:
            self._numbers[term] = self._new_atom()
            self._terms.append(term)
        return self._numbers[term]

    def _visit(self, term: Term) -> None:
        survey, number = self._survey, self._numbers[term]
        if (earlier := self._parts.get(term)) is not None and earlier not in self._seen:
            # More was forced when that part was gathered, which hid its tie to this one.
            self._seen.add(earlier)
            for each in earlier.numbers:
                self._number(each)
        node = self._coverage.of(term)
        atom = survey.complete(term)
        truth = self._concluded(term) if atom.reason is None else atom.yes.forced
        if truth is None or term in survey.asked or earlier is not None:
            self.own.append(term)
        if truth is not None:
            self._add(not_all(-number if truth else number), None, filter(None, [atom.value]))
            if node and node.may_rule_out(term, truth):
                self._enter(node)
            return
        if node:
            self._enter(node)
        for child in self._coverage.children(term):
            self._enter(self._coverage.of(child))
        for literal, code in ((atom.yes, number), (atom.no, -number)):
            for constraint, weight in list(literal.occurs.items()):
                if weight > constraint.slack:
                    self._add(not_all(code), constraint)
                elif constraint.needed and constraint not in self._seen:
                    self._seen.add(constraint)
                    self._read(constraint)

    def _add(
        self, rows: list[Row], constraint: Constraint | None, forced: Iterable[Literal] = ()
    ) -> None:
        self._rows += rows
        if self._sources is not None:
            reasons = support([constraint], constraint.true_literals()) if constraint else []
            self._sources += [(row, reasons + support((), forced)) for row in rows]

    def _enter(self, node: Covering | None) -> None:
        if node is None or node in self._nodes:
            return
        self._nodes[node] = None
        members = node.members
        if members[1:]:
            self._survey.offer(members)
        atoms = list(map(self._number, members))
        cases = []
        for each in node.distributions:
            weights = [each.weights.get(member, 0) for member in members]
            spare = each.total - sum(weights)
            guard = ALWAYS if each.given is None else guard_of(each.given, self._number)
            cases.append(GuardedWeights(guard, (*weights, spare), each.total))
        self._variables[RandomVariable(atoms, cases)] = node

    def _parents_first(self) -> dict[RandomVariable, Covering]:
        variables = self._variables
        if not any(variable.parents for variable in variables):
            return variables
        owners = {atom: variable for variable in variables for atom in variable.atoms}
        graph = {each: [owners[p] for p in each.parents if p in owners] for each in variables}
        try:
            return {each: variables[each] for each in TopologicalSorter(graph).static_order()}
        except CycleError as error:
            nodes = [variables[each] for each in error.args[1][:0:-1]]
            place = nodes[0].distributions[0].prior.place
            raise circular([node.members[0] for node in nodes], place) from None

    def _read(self, constraint: Constraint) -> None:
        wakeable = self._survey.feeders.wakeable
        members = {
            literal: literal.occurs[constraint]
            for literal in constraint.literals
            if literal.atom.reason is None
            and (literal.atom.source is not None or literal.atom.relation.signature in wakeable)
        }
        slack = constraint.slack
        excess = sum(members.values()) - slack
        if excess > 0 and not any(w >= excess and self._is_idle(m) for m, w in members.items()):
            self._add(at_most(slack, [(self._code(m), w) for m, w in members.items()]), constraint)

    def _code(self, literal: Literal) -> int:
        number = self._number(literal.atom.term)
        return number if literal.positive else -number

    def _is_idle(self, literal: Literal) -> bool:
        """Whether nothing could mind the literal being false, as with a conclusion nobody uses."""
        survey, coverage, term = self._survey, self._coverage, literal.atom.term
        if literal.opposite.occurs or term in survey.asked:
            return False
        if coverage.of(term) or coverage.children(term):
            return False
        atom = survey.complete(term)
        return atom is literal.atom and atom.reason is None and not literal.opposite.occurs
