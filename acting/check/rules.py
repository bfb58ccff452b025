"""Checks on rules: the wrong arrow, and huge groundings."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import filterfalse
from math import prod

from acting.check.findings import Finding
from acting.check.sites import Site
from kr.binding_tests import TEST_NAMES, with_tests
from kr.errors import InputError
from kr.formulas import bound_through
from kr.knowledge import Rule, compile_formula, is_on_demand
from kr.matching import bindable_variables, is_ground, matches
from kr.records import NamedTuple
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


class _Join(NamedTuple):
    """The variables of a rule that no antecedent binds, and the predicates of each group of
    antecedents that shares no variable with the others."""

    loose: list[str]
    groups: list[list[Term]]
    has_company: bool


class _Shape(NamedTuple):
    """A `fact`, how many it stands for and whom it names; or what could be amiss in a rule."""

    fact: Compound = ()
    size: int = 0
    individuals: Sequence[Term] = ()
    arrows: Sequence[Compound] = ()
    risks: Sequence[str | _Join] = ()


class Rules:
    """The rules of a program, and the facts that they would meet."""

    def __init__(self, sites: list[Site], built_in: Container[Term]) -> None:
        tests = {name for name in TEST_NAMES if name in built_in}
        self._rules: list[tuple[Site, _Shape]] = []
        self._facts: dict[Term, list[Compound]] = defaultdict(list)
        self._sizes: dict[Term, int] = defaultdict(int)
        self._known: dict[tuple[Term, ...], set[tuple[Term, ...]]] = {}
        individuals: set[Term] = set()
        for site in sites:
            shape = site.kept(_shape_of, tests, tests)
            if shape.fact:
                self._facts[shape.fact[0]].append(shape.fact)
                self._sizes[shape.fact[0]] += shape.size
                individuals.update(shape.individuals)
            elif shape.arrows or shape.risks:
                self._rules.append((site, shape))
        self._individuals = len(individuals)

    def findings(self) -> Iterator[Finding]:
        for site, shape in self._rules:
            yield from self._wrong_arrows(site, shape.arrows)
            for risk in shape.risks:
                if trouble := risk if isinstance(risk, str) else self._too_wide(risk):
                    yield site.finding("grounding", trouble)
                    break

    def _wrong_arrows(self, site: Site, arrows: Sequence[Compound]) -> Iterator[Finding]:
        for part in arrows:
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
        return bool(set.intersection(*(self._instances(each, variables) for each in antecedents)))

    def _instances(self, antecedent: Term, variables: list[Var]) -> set[tuple[Term, ...]]:
        if (key := (antecedent, *variables)) not in self._known:
            self._known[key] = {
                tuple(found[variable] for variable in variables if variable in found)
                for fact in self._facts.get(functor_of(antecedent), ())
                for found in matches(antecedent, fact, {})
            }
        return self._known[key]

    def _too_wide(self, join: _Join) -> str:
        """The product of the groups' smallest members is a floor on the size of the join."""
        loose, sizes = join.loose, self._sizes
        separate = prod(min(sizes.get(name, 1) for name in group) for group in join.groups)
        instances = self._individuals ** len(loose) * separate
        if loose and join.has_company and (instances >= _HUGE or len(loose) > _MOST_UNGUARDED):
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


_HARMLESS = _Shape()


def _shape_of(site: Site, tests: set[Term]) -> _Shape:
    if not isinstance(site.statement, Tell | Normally):
        return _HARMLESS
    formula = site.statement.formula
    atom, affirmed = split_sign(formula)
    if functor_of(atom) in CONNECTIVES or not is_ground(atom):
        parts = [part for part in subterms(formula) if type(part) is tuple]
        arrows = [e for e in parts if e[0] is ENTAILS and e[1] <= 1 and len(e[2]) > 2]
        is_schema = any(part[0] in ABOUT_ACTS for part in parts)
        return _Shape(arrows=arrows, risks=() if is_schema else list(_risks(formula, tests)))
    is_fact = type(site.statement) is Tell and affirmed and functor_of(atom) not in ABOUT_ACTS
    if not is_fact or type(atom) is not tuple:
        return _HARMLESS
    return _Shape(atom, _reductions(atom), [e for part in atom[1:] for e in members_of(part)])


def _risks(formula: Term, tests: set[Term]) -> Iterator[str | _Join]:
    try:
        logic = split_schemas(formula)[0]
        rules = () if logic is None else compile_formula(with_tests(logic, tests))
    except InputError:
        return  # The rehearsal has reported it.
    for rule in filterfalse(is_on_demand, rules):
        if risk := _endless(rule) or _join_of(rule):
            yield risk


def _join_of(rule: Rule) -> _Join | None:
    """None if its antecedents are all joined, and bind every variable."""
    guards = [each.atom for each in rule.literals if each.positive or each in rule.antecedents]
    guarded = {variable for atom in guards for variable in bindable_variables(atom)}
    guarded = bound_through(rule.tests, guarded)
    loose = [variable.name for variable in rule.variables if variable not in guarded]
    parts: list[tuple[set[Var], list[Term]]] = []
    for atom in guards:
        if variables := set(free_variables(atom)):
            joined = [part for part in parts if part[0] & variables]
            names = [functor_of(atom), *(name for part in joined for name in part[1])]
            parts = [part for part in parts if part not in joined]
            parts.append((variables.union(*(part[0] for part in joined)), names))
    is_single_join = len(parts) == 1 and parts[0][0].issuperset(rule.variables)
    groups = [] if is_single_join else [names for _, names in parts]
    return _Join(loose, groups, len(rule.literals) > 1) if loose or groups else None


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
