"""The rules to write for each hypothesis, with tables of cases for those that clingo cannot ground.

Clingo cannot wait for a belief, calculate exactly, match a set or fill in a predicate. For a rule
that needs any of that, the reasoner's own instances say which values the variables take.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction

from kr.arithmetic import is_arithmetic
from kr.engine.compiler import specialise
from kr.engine.hypothesis import Hypothesis
from kr.engine.instances import ActiveRule
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import recipes_for
from kr.engine.rules import QUOTED, Counted, Rule, Signed
from kr.errors import InputError
from kr.matching import is_ground, substitute
from kr.program.spelling import LARGEST, fits_clingo, is_opaque
from kr.records import NamedTuple, replace
from kr.schemas import is_about_acts
from kr.terms import (
    EQUAL,
    GROUP,
    NOT,
    TEST,
    UNEQUAL,
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    functor_of,
    parts_of,
    row_of,
    subterms,
)


class Tabled(NamedTuple):
    """A rule that holds for the listed values. Its `calculated` variables stand for terms."""

    rule: Rule
    calculated: dict[Term, Var]
    rows: list[Compound]


class Tabulation:
    """`is_partial` is set once some rule has been limited to the reasoner's instances."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.is_partial = False
        self._active: dict[Hypothesis, list[ActiveRule]] = {}
        for active in reasoner.grounder.rules:
            self._active.setdefault(active.origin, []).append(active)
        known = reasoner.grounder.individuals.known()
        self._can_compare = all(fits_clingo(n) for n in known if isinstance(n, int | Fraction))
        self._speaks_of_acts = reasoner.grounder.has_opaque_rules
        rules = [rule for each in reasoner.hypotheses.values() for rule in each.rules]
        rules += [active.recipe.rule for active in reasoner.grounder.rules]
        tested = (each.atom for rule in rules for each in rule.literals if each.positive)
        self._reads_quotes = any(_may_be_quoted(atom) for atom in tested)

    def keeps_fact(self, atom: Term) -> bool:
        return self._speaks_of_acts or not is_about_acts(atom)

    def rules_of(self, hypothesis: Hypothesis) -> Iterator[Rule | Tabled]:
        rules = list(filter(self._matters, hypothesis.rules))
        if all(map(self._is_native, rules)):
            yield from rules
            return
        self.is_partial = True
        yield from (rule for rule in rules if not rule.variables)
        for active in self._active.get(hypothesis, ()):
            rule = active.recipe.rule
            if active.recipe.specialises:
                yield from filter(self._matters, _closed_specialisations(active))
            elif self._matters(rule):
                yield from [rule] if self._is_native(rule) else _by_cases(rule, _bindings(active))

    def _matters(self, rule: Rule) -> bool:
        """That a quantified formula is believed is of use only to rules that test for it."""
        if rule.bound >= len(rule.members):
            return False  # It only keeps an atom live.
        denied = (each.atom for each in rule.literals if not each.positive)
        return self._reads_quotes or QUOTED not in map(functor_of, denied)

    def _is_native(self, rule: Rule) -> bool:
        if not rule.variables:
            return True
        return (
            all(_is_native_atom(literal.atom, self._can_compare) for literal in rule.literals)
            and all(map(self._is_native_test, rule.tests))
            and not any(recipe.builds for recipe in recipes_for(rule, lambda _atom: False))
        )

    def _is_native_test(self, test: Term) -> bool:
        functor, *sides = parts_of(test)
        if functor in (NOT, TEST) or any(
            _is_hard(part) for side in sides for part in subterms(side)
        ):
            return False
        return functor in (EQUAL, UNEQUAL) or self._can_compare


def with_whole_bound(atom: Term) -> Term:
    """An atom that `nexists` counts, with a bound that clingo can compare a count with."""
    if type(atom) is tuple and isinstance(atom[0], Counted) and type(atom[1]) is not Var:
        return (atom[0], _whole(atom[1]), *atom[2:])
    return atom


def _whole(bound: Term) -> int:
    assert isinstance(bound, int | Fraction)
    return min(max(0, bound // 1), LARGEST)


def _may_be_quoted(atom: Term) -> bool:
    return functor_of(atom) is QUOTED or type(atom) is Var


def _is_hard(term: Term) -> bool:
    return (is_arithmetic(term) or is_opaque(term) or type(term) is TermSet) and not is_ground(term)


def _is_native_atom(atom: Term, can_compare: bool) -> bool:
    functor, *arguments = row_of(atom)
    if type(functor) is Var:
        return False
    if isinstance(functor, Counted) and not is_ground(arguments[0]) and not can_compare:
        return False
    inner = (part for argument in arguments for part in subterms(argument))
    return TermSet not in map(type, arguments) and not any(map(_is_hard, inner))


def _bindings(active: ActiveRule) -> Iterator[Bindings]:
    awaited = len(active.recipe.awaited)
    for instance in active.instances.values():
        if all(literal.forced for literal in instance.literals[:awaited]):
            yield instance.bindings


def _closed_specialisations(active: ActiveRule) -> Iterator[Rule]:
    """Those with variables are at work in the reasoner as rules of their own."""
    rule = active.recipe.rule
    functors = [each.atom[0] for each in rule.literals if type(each.atom) is tuple]
    for bindings in _bindings(active):
        if all(type(bindings.get(functor, "")) is str for functor in functors):
            try:
                yield from (each for each in specialise(rule, bindings) if not each.variables)
            except InputError:
                continue  # The reasoner has skipped this value too, with a warning.


def _by_cases(rule: Rule, cases: Iterable[Bindings]) -> Iterator[Rule | Tabled]:
    """A set may shrink to one member, and so rename its atom, which no table can allow for."""
    parts = subterms((GROUP, *(literal.atom for literal in rule.literals)))
    if not any(type(part) is TermSet and not is_ground(part) for part in parts):
        yield _tabled(rule, cases)
        return
    for bindings in cases:
        guards, members = (
            tuple(Signed(substitute(atom, bindings), positive) for atom, positive in literals)
            for literals in (rule.guards, rule.members)
        )
        yield Rule((), (), guards, (), members, rule.bound)


def _tabled(rule: Rule, cases: Iterable[Bindings]) -> Tabled:
    calculated: dict[Term, Var] = {}
    bounds: list[Var] = []

    def column(term: Term) -> Var:
        return calculated.setdefault(term, Var(f"#t{len(calculated) + 1}"))

    def plain(term: Term) -> Term:
        if _is_hard(term):
            return column(term)
        is_open_compound = type(term) is tuple and not is_ground(term)
        return tuple(map(plain, parts_of(term))) if is_open_compound else term

    def plain_literal(literal: Signed) -> Signed:
        if type(literal.atom) is not tuple:
            return literal
        functor, *arguments = literal.atom
        if isinstance(functor, Counted) and not is_ground(arguments[0]):
            arguments[0] = column(arguments[0])
            bounds.append(arguments[0])
        return Signed((functor, *map(plain, arguments)), literal.positive)

    guards, members = (tuple(map(plain_literal, each)) for each in (rule.guards, rule.members))
    variables = (*rule.variables, *calculated.values())
    rows = []
    for bindings in cases:
        values = parts_of(substitute((GROUP, *rule.variables, *calculated), bindings))[1:]
        pairs = zip(variables, values, strict=True)
        rows.append(tuple(_whole(value) if name in bounds else value for name, value in pairs))
    plain_rule = replace(rule, variables=variables, tests=(), guards=guards, members=members)
    return Tabled(plain_rule, calculated, rows)
