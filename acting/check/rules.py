"""Checks on rules: the wrong arrow, and huge groundings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator
from itertools import filterfalse
from math import prod

from acting.check.findings import Finding
from acting.check.sites import Site
from kr.binding_tests import TEST_NAMES, with_tests
from kr.errors import InputError
from kr.formulas import bound_through
from kr.knowledge import Rule, compile_formula, is_on_demand
from kr.matching import bindable_variables, is_ground, matches
from kr.schemas import ABOUT_ACTS, split_schemas
from kr.statements import Normally, Tell
from kr.syntax import show
from kr.syntax.nodes import Entailment
from kr.terms import (
    CONNECTIVES,
    ENTAILS,
    GROUP,
    TESTS,
    Compound,
    Term,
    Var,
    free_variables,
    functor_of,
    members_of,
    parts_of,
    split_sign,
    subterms,
)

_HUGE = 100_000
_MOST_UNGUARDED = 2


class Rules:
    """The rules of a program, and the facts that they would meet."""

    def __init__(self, sites: list[Site], built_in: Container[Term]) -> None:
        self._tests = {name for name in TEST_NAMES if name in built_in}
        self._rules: list[tuple[Site, Term]] = []
        self._facts: dict[Term, list[Compound]] = defaultdict(list)
        for site in sites:
            if isinstance(site.statement, Tell | Normally):
                formula = site.statement.formula
                atom, affirmed = split_sign(formula)
                if functor_of(atom) in CONNECTIVES or not is_ground(atom):
                    self._rules.append((site, formula))
                elif (
                    type(site.statement) is Tell
                    and affirmed
                    and type(atom) is tuple
                    and atom[0] not in ABOUT_ACTS
                ):
                    self._facts[atom[0]].append(atom)
        self._sizes = {name: sum(map(_reductions, facts)) for name, facts in self._facts.items()}
        arguments = (part for facts in self._facts.values() for fact in facts for part in fact[1:])
        self._individuals = len({member for part in arguments for member in members_of(part)})

    def findings(self) -> Iterator[Finding]:
        for site, formula in self._rules:
            yield from self._wrong_arrows(site, formula)
            if any(functor_of(part) in ABOUT_ACTS for part in subterms(formula)):
                continue
            try:
                logic = split_schemas(formula)[0]
                rules = () if logic is None else compile_formula(with_tests(logic, self._tests))
            except InputError:
                continue  # The rehearsal has reported it.
            for rule in filterfalse(is_on_demand, rules):
                if trouble := _endless(rule) or self._too_wide(rule):
                    yield site.finding("grounding", trouble)
                    break

    def _wrong_arrows(self, site: Site, formula: Term) -> Iterator[Finding]:
        for part in subterms(formula):
            if type(part) is not tuple or part[0] is not ENTAILS or part[1] > 1 or len(part[2]) < 3:
                continue
            node = site.find(part) if self._looks_joint(part[2][1:]) else None
            if isinstance(node, Entailment) and node.arrow.text == "=>":
                message = (
                    f"`=>` needs only one of {show(part[2])}; "
                    "write `&=>` if all are needed, or `v=>` if one is enough"
                )
                yield site.finding("arrow", message.replace("?", ""), node.arrow)

    def _looks_joint(self, antecedents: Compound) -> bool:
        """Whether the antecedents read as the parts of one case, rather than as alternatives."""
        signed = [split_sign(antecedent) for antecedent in antecedents]
        if len({frozenset(free_variables(antecedent)) for antecedent in antecedents}) > 1:
            return True
        if len({(functor_of(atom) in TESTS, affirmed) for atom, affirmed in signed}) > 1:
            return True
        if len({functor_of(atom) for atom, _ in signed}) == 1:
            return False
        # Alternatives seldom hold of the same thing.
        variables = free_variables((GROUP, *antecedents))
        known = [
            {
                tuple(found[variable] for variable in variables if variable in found)
                for fact in self._facts.get(functor_of(antecedent), ())
                for found in matches(antecedent, fact, {})
            }
            for antecedent in antecedents
        ]
        return bool(set.intersection(*known))

    def _too_wide(self, rule: Rule) -> str:
        guards = [each.atom for each in rule.literals if each.positive or each in rule.antecedents]
        guarded = {variable for atom in guards for variable in bindable_variables(atom)}
        guarded = bound_through(rule.tests, guarded)
        loose = [variable.name for variable in rule.variables if variable not in guarded]
        instances = self._individuals ** len(loose) * self._product_of_separate(guards, rule)
        if (
            loose
            and len(rule.literals) > 1
            and (instances >= _HUGE or len(loose) > _MOST_UNGUARDED)
        ):
            size = f", which makes about {_count(instances)} instances" * (instances >= _HUGE)
            return (
                f"no antecedent binds {', '.join(loose)}, so every known individual is tried"
                f"{' for each' * (len(loose) > 1)}{size}; add an antecedent that narrows it down"
            )
        if not loose and instances >= _HUGE:
            return (
                "some antecedents share no variable, so every combination of their facts is tried, "
                f"about {_count(instances)} in all"
            )
        return ""

    def _product_of_separate(self, atoms: list[Term], rule: Rule) -> int:
        """A floor on the size of a join: the product of its parts that share no variable."""
        parts: list[tuple[set[Var], int]] = []
        for atom in atoms:
            variables, size = set(free_variables(atom)), self._sizes.get(functor_of(atom), 1)
            joined = [part for part in parts if part[0] & variables]
            parts = [part for part in parts if part not in joined]
            if variables:
                shared = variables.union(*(part[0] for part in joined))
                parts.append((shared, min([size, *(part[1] for part in joined)])))
        is_single_join = len(parts) == 1 and parts[0][0].issuperset(rule.variables)
        return 1 if is_single_join else prod(size for _, size in parts)


def _reductions(fact: Compound) -> int:
    return prod(len(members_of(argument)) for argument in fact[1:])


def _count(instances: int) -> str:
    return f"{instances:,}" if instances < 10**15 else f"10^{int(instances.bit_length() * 0.30103)}"


def _endless(rule: Rule) -> str:
    """The trouble with a rule whose one antecedent matches its own, larger, consequent."""
    if rule.tests or len(rule.antecedents) != 1 or len(rule.members) != 1:
        return ""
    (before,), (after,) = rule.antecedents, rule.members
    if before.positive == after.positive or not matches(before.atom, after.atom, {}):
        return ""
    pairs = zip(parts_of(before.atom), parts_of(after.atom), strict=False)
    if not any(type(old) is Var and old != new and old in subterms(new) for old, new in pairs):
        return ""
    return f"this rule feeds itself ever new terms, {show(after.atom)}; add a test that stops it"
