"""One at-most rule as clingo constraints, and the rules that open the atoms it may force."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from kr.engine.rules import Counted, Rule, Signed
from kr.formulas import bound_through
from kr.matching import is_ground
from kr.program.cases import with_whole_bound
from kr.program.spelling import LARGEST, Spelling, fits_clingo, variable_names
from kr.terms import (
    EQUAL,
    GROUP,
    UNEQUAL,
    Op,
    Term,
    free_variables,
    functor_of,
    parts_of,
    row_of,
    subterms,
)


class Constraints:
    """With `table`, the name of a predicate that lists them, the variables take only its values."""

    def __init__(
        self, rule: Rule, spelling: Spelling, distinct: bool, table: str | None = None
    ) -> None:
        self.names = variable_names(rule.variables)
        self._rule = rule
        self._spelling = spelling
        self._tests = [part for test in rule.tests for part in self._test(test)]
        self._table = table and f"{table}({', '.join(self.names.values())})"
        if distinct and not table:
            self._tests += [f"{x} != {y}" for x, y in combinations(self.names.values(), 2)]

    def lines(self) -> list[str]:
        rule = self._rule
        if self._table or not rule.variables:
            return self._for_every_case([self._table] if self._table else [])
        forced = [each.atom for each in rule.literals if not (each.positive or _is_counted(each))]
        tested = list(rule.literals if rule.is_clause else rule.guards)
        lines = []
        for triggers in self._triggers():
            body = [*self._opened(triggers), *self._ranges(triggers, forced)]
            lines += [_rule(f"open({self._atom(atom)})", body + self._tests) for atom in forced]
            atoms = [each.atom for each in tested]
            if self._ranges(atoms, ()):
                atoms += (binding := [atom for atom in triggers if atom not in atoms])
                lines.append(self._constraint([*self._opened(binding), *self._ranges(atoms, ())]))
            else:
                lines.append(self._constraint([]))
        return sorted(dict.fromkeys(lines), key=lambda line: line.startswith(":-"))

    def _for_every_case(self, body: list[str]) -> list[str]:
        chosen = (each for each in self._rule.literals if not _is_counted(each))
        atoms = dict.fromkeys(self._atom(each.atom) for each in chosen)
        opening = [_rule(f"open({'; '.join(atoms)})", body)] if atoms else []
        return [*opening, self._constraint(body)]

    def _triggers(self) -> list[list[Term]]:
        """The ways in which atoms that are true can make the rule fail."""
        rule = self._rule
        guards = [each.atom for each in rule.guards if each.positive]
        members = [each.atom for each in rule.members if each.positive]
        if rule.is_clause:
            return [guards + members]
        if len(rule.members) - len(members) > rule.bound or not self._ranges(guards, ()):
            return [guards]
        return [[*guards, member] for member in members]

    def _ranges(self, matched: Sequence[Term], others: Iterable[Term]) -> list[str]:
        """What ranges over the known individuals, because the matched atoms do not give it."""
        given = set(subterms((GROUP, *matched)))
        arguments = (argument for atom in others for argument in row_of(atom)[1:])
        ranging = [t for t in arguments if parts_of(t) and not is_ground(t) and t not in given]
        bound = set(free_variables((GROUP, *matched, *ranging)))
        for variable in self._rule.variables:
            if variable not in bound_through(self._rule.tests, bound):
                ranging.append(variable)
                bound.add(variable)
        return [f"thing({self._term(term)})" for term in dict.fromkeys(ranging)]

    def _constraint(self, domain: list[str]) -> str:
        rule = self._rule
        literals = [self._literal(each) for each in rule.literals]
        if rule.members and _is_counted(rule.members[0]):
            # Derived, not chosen: then clingo sees that both bounds count the same atoms.
            return _rule(self._atom(rule.members[0].atom), [*domain, *literals[:-1], *self._tests])
        if not rule.is_clause:
            members = enumerate(literals[len(rule.guards) :], 1)
            elements = "; ".join(f"{position}: {member}" for position, member in members)
            literals[len(rule.guards) :] = [f"#count {{ {elements} }} > {rule.bound}"]
        return f":- {', '.join([*domain, *literals, *self._tests])}."

    def _test(self, test: Term) -> Iterator[str]:
        operator, left, right = parts_of(test)
        assert isinstance(operator, Op)
        yield f"{self._term(left)} {operator.value} {self._term(right)}"
        greater = right if operator in (Op.LESS, Op.AT_MOST) else left
        if operator not in (EQUAL, UNEQUAL) and not fits_clingo(greater):
            # Clingo orders all terms, with the numbers first. We order only numbers.
            yield f"{self._term(greater)} <= {LARGEST}"

    def _opened(self, atoms: Iterable[Term]) -> list[str]:
        return [f"open({self._atom(atom)})" for atom in atoms]

    def _literal(self, literal: Signed) -> str:
        return ("" if literal.positive else "-") + self._atom(literal.atom)

    def _atom(self, atom: Term) -> str:
        return self._spelling.atom(with_whole_bound(atom), self.names)

    def _term(self, term: Term) -> str:
        return self._spelling.term(term, self.names)


def _is_counted(literal: Signed) -> bool:
    return isinstance(functor_of(literal.atom), Counted)


def _rule(head: str, body: Sequence[str]) -> str:
    return f"{head} :- {', '.join(body)}." if body else f"{head}."
