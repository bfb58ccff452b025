"""When a rule needs an instance.

Every atom has a default value, and a rule that the defaults satisfy needs no instance. So an
instance waits for its *triggers*, the literals that are false by default, to become live.
Where a rule's own literals are not the right triggers, private atoms stand in:

    (THING, t)            t is a known individual; binds a variable that nothing else does
    (NAMED, t)            the same, among those that no rule has built
    (FEW, n)              there are few enough of those to try every n of them
    (PREDICATE, f, n)     f is a known predicate; binds a variable that names one
    (BELIEVED[sign], ..)  a literal is believed; a rule that builds terms waits for this
    (wanted, ...)         some member of a counting rule is live
"""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from kr.engine.equations import flattened
from kr.engine.rules import QUOTED, Assumed, Counted, Nested, Rule, Signed
from kr.formulas import arithmetic_in, bound_through, flows_of
from kr.matching import bindable_variables, is_ground
from kr.records import dataclass, replace
from kr.terms import (
    EQUAL,
    GROUP,
    TEST,
    Compound,
    Private,
    Term,
    TermSet,
    Var,
    bound_by,
    disjunction,
    free_variables,
    functor_of,
    parts_of,
    row_of,
)

THING = Private("thing")
NAMED = Private("named")
FEW = Private("few")
PREDICATE = Private("predicate")
INDIVIDUALS = frozenset({THING, NAMED, FEW, PREDICATE})
BELIEVED = (Private("believed false"), Private("believed"))

Default = Callable[[Term], bool]


@dataclass(slots=True, eq=False, repr=False)
class Recipe:
    """How to make the instances of a rule: join `triggers`, pass `tests`, fill in `literals`.

    The literals start with those that the triggers matched. One at a position in `echoes` binds
    every variable, so forcing it makes an instance too, which gives contraposition. An instance
    of a recipe that `specialises` is no constraint, but the rule again with these values in it.
    With `names_individuals`, the terms that an instance `builds` become known individuals.
    """

    rule: Rule
    variables: tuple[Var, ...]
    triggers: tuple[Term, ...]
    tests: tuple[Term, ...]
    literals: tuple[Signed, ...]
    guards: int
    bound: int
    echoes: tuple[int, ...] = ()
    builds: tuple[Term, ...] = ()
    awaited: tuple[Signed, ...] = ()
    specialises: bool = False
    names_individuals: bool = False

    @property
    def ranging(self) -> int:
        """How many of its triggers range over all known individuals."""
        return sum(functor_of(t) is THING and type(parts_of(t)[1]) is Var for t in self.triggers)


@lru_cache(maxsize=1024)
def usual_recipes(rule: Rule) -> list[Recipe]:
    """The recipes while every atom is false by default."""
    return recipes_for(rule, lambda _atom: False)


def recipes_for(rule: Rule, default: Default) -> list[Recipe]:
    """The recipes that together make every instance of the rule that could matter."""
    for literal in rule.literals:
        if type(functor_of(literal.atom)) is Var:
            return [_specialising(rule, default)]
    recipes = _constraining(rule, default)
    for each in recipes[-1].awaited:
        recipes += [] if each.positive else _looking_for(each, rule, default)
    return recipes


def _looking_for(denied: Signed, rule: Rule, default: Default) -> list[Recipe]:
    """A recipe that only offers a negative antecedent: one that follows without being forced is
    noticed only if its atom is live."""
    given = [each for each in rule.antecedents if each.positive]
    return _harmless(rule, given, denied.atom, (denied,), default)


def matches_compounds(rule: Rule) -> bool:
    return any(_compounds(each.atom) for each in rule.antecedents)


def naming_recipes(rule: Rule, is_open: Callable[[Term], bool], default: Default) -> list[Recipe]:
    """Recipes that only make known the terms, such as `van(x)`, in the antecedents that `is_open`
    picks: those that a rule which ranges over individuals could give."""
    positive = [each for each in rule.antecedents if each.positive]
    given = [each for each in positive if not any(_compounds(each.atom))]
    bound = bound_through(rule.tests, _variables_of(given))
    terms = (term for each in positive if is_open(each.atom) for term in _compounds(each.atom))
    return [
        replace(recipe, builds=(term,), names_individuals=True)
        for term in dict.fromkeys(terms)
        if len(set(free_variables(term)) - bound) <= 1
        for recipe in _harmless(rule, given, term, (), default)
    ]


def _harmless(
    rule: Rule, given: list[Signed], wanted: Term, offered: tuple[Signed, ...], default: Default
) -> list[Recipe]:
    """A recipe that forbids nothing, with an instance for each value of the wanted term.

    Variables that the given antecedents do not bind range over the named individuals.
    """
    bound = bound_through(rule.tests, _variables_of(given))
    unbound = [each for each in dict.fromkeys(bindable_variables(wanted)) if each not in bound]
    bound = bound_through(rule.tests, bound.union(unbound))
    if not bound.issuperset(free_variables(wanted)):
        return []
    given = [each for each in given if bound.issuperset(free_variables(each.atom))]
    tests = tuple(test for test in rule.tests if bound.issuperset(free_variables(test)))
    guards = [*given, *(Signed((NAMED, each), True) for each in unbound)]
    if len(unbound) > 1:
        guards.append(Signed((FEW, len(unbound)), True))
    used = free_variables((GROUP, wanted, *tests, *(each.atom for each in guards)))
    variables = tuple(each for each in rule.variables if each in used)
    harmless = Rule(variables, tests, tuple(guards), tuple(given), offered, len(offered))
    recipe = _recipe(harmless, default)
    return [replace(recipe, echoes=(), names_individuals=recipe.names_individuals and not unbound)]


def builds_terms(rule: Rule) -> bool:
    return bool(_new_terms(rule))


def _gating(rule: Rule) -> tuple[Signed, ...]:
    """The literals that must all hold for the rule to be broken."""
    return rule.literals if rule.is_clause else rule.guards


def _constraining(rule: Rule, default: Default) -> list[Recipe]:
    if rule.is_clause:
        return [_recipe(rule, default)]
    departing = [each for each in rule.members if each.positive != default(each.atom)]
    guarded = _variables_of([g for g in rule.guards if g.positive != default(g.atom)])
    is_always_due = len(rule.members) - len(departing) > rule.bound
    if is_always_due or bound_through(rule.tests, guarded).issuperset(rule.variables):
        return [_recipe(rule, default)]
    name = Nested(disjunction(member.formula for member in departing), rule.variables)
    wanted = (name, *rule.variables)
    askers = [
        replace(rule, guards=(*rule.guards, member), members=(Signed(wanted, False),), bound=0)
        for member in departing
    ]
    counting = replace(rule, guards=(*rule.guards, Signed(wanted, True)))
    return [
        *(replace(_recipe(each, default), echoes=()) for each in askers),
        _recipe(counting, default),
    ]


def _recipe(rule: Rule, default: Default) -> Recipe:
    gating, builds = _gating(rule), _new_terms(rule)
    awaited = rule.antecedents if builds else ()
    own = [each for each in gating if each.positive != default(each.atom) and each not in awaited]
    if builds:
        own = [e for e in own if not (e.positive and set(builds) & {*_compounds(e.atom)})]
    stand_ins: list[Term] = [(BELIEVED[each.positive], *row_of(each.atom)) for each in awaited]
    if not builds and matches_compounds(rule):
        # A term that only a negative antecedent mentions is looked for among the known ones.
        matched = {term for each in own for term in _compounds(each.atom)}
        denied = (term for each in rule.antecedents for term in _compounds(each.atom))
        stand_ins += [(THING, term) for term in denied if term not in matched]
    bound = _variables_of([*own, *(Signed(atom, True) for atom in stand_ins)])
    ranging = _unbound(rule.variables, rule.tests, bound)
    stand_ins += [(THING, variable) for variable in ranging]

    first = [*(Signed(atom, True) for atom in stand_ins), *own]
    rest = list(gating)
    for literal in own:
        rest.remove(literal)
    literals = (*first, *rest) if rule.is_clause else (*first, *rest, *rule.members)
    triggers, tests = flattened([literal.atom for literal in first], rule.tests)
    return Recipe(
        rule,
        rule.variables,
        tuple(triggers),
        tuple(tests),
        literals,
        guards=0 if rule.is_clause else len(first) + len(rest),
        bound=len(literals) - 1 if rule.is_clause else rule.bound,
        echoes=() if builds or not own else _echoes(rule, literals, len(first)),
        builds=builds,
        awaited=awaited,
        names_individuals=bool(builds) and not ranging,
    )


def _specialising(rule: Rule, default: Default) -> Recipe:
    """A recipe that finds values for the variables that stand for predicates or propositions."""
    higher = [each.atom for each in rule.literals if type(functor_of(each.atom)) is Var]
    wanted = {functor_of(atom) for atom in higher}
    own = [
        each
        for each in _gating(rule)
        if each.atom not in higher
        and each.positive != default(each.atom)
        and wanted.intersection(bindable_variables(each.atom))
        and not arithmetic_in(each.atom)
    ]
    if not own:
        atom = higher[0]
        own = [
            Signed((PREDICATE, atom[0], len(atom)) if type(atom) is tuple else (THING, atom), True)
        ]
    triggers = tuple(each.atom for each in own)
    variables = tuple(free_variables((GROUP, *triggers)))
    # A specialised rule that has no variables left mentions its new terms at once.
    new = _new_terms(rule)
    builds = tuple(each for each in new if set(variables).issuperset(free_variables(each)))
    if new and not builds and bound_through(rule.tests, set(variables)).issuperset(rule.variables):
        builds = variables
    return Recipe(
        rule, variables, triggers, (), tuple(own), 0, len(own), builds=builds, specialises=True
    )


def _variables_of(literals: list[Signed]) -> set[Var]:
    variables: set[Var] = set()
    for literal in literals:
        variables.update(bindable_variables(literal.atom))
    return variables


def _unbound(variables: tuple[Var, ...], tests: tuple[Term, ...], bound: set[Var]) -> list[Var]:
    """Variables that, once they have values, leave none without."""
    ranging: list[Var] = []
    for variable in variables:
        if variable not in bound and variable not in bound_through(tests, bound | set(ranging)):
            ranging.append(variable)
    return ranging


def _compounds(atom: Term) -> list[Term]:
    """The compound terms with variables among an atom's arguments, at any depth."""
    found: list[Term] = []
    if type(atom) is tuple and atom[0] is not QUOTED:
        _collect_open(atom[2 if isinstance(atom[0], Counted) else 1 :], found)
    return found


def _collect_open(terms: Compound, found: list[Term]) -> None:
    for term in terms:
        if type(term) is TermSet:
            _collect_open(term.members, found)
        elif type(term) is tuple and not is_ground(term):
            found.append(term)
            if not bound_by(term):
                _collect_open(term, found)


def _new_terms(rule: Rule) -> tuple[Term, ...]:
    """The terms that an instance would mention without having matched them."""
    if not rule.tests and not any(_compounds(each.atom) for each in rule.literals):
        return ()
    matched = [each for each in _gating(rule) if each.positive]
    found = {term for each in matched for term in _compounds(each.atom)}
    if rule.antecedents:
        # Matching cannot undo a calculation, so one on what only a denial binds is new.
        known = bound_through(rule.tests, _variables_of(matched))
        found = {term for term in found if known.issuperset(free_variables(term))}
    found.update(
        term
        for each in rule.antecedents
        for term in _compounds(each.atom)
        if not arithmetic_in(term)
    )
    new = [term for each in rule.literals for term in _compounds(each.atom) if term not in found]
    if any(map(flows_of, rule.tests)):
        bound = _variables_of([*matched, *rule.antecedents])
        used = free_variables((GROUP, *(each.atom for each in rule.literals)))
        calculated = bound_through(rule.tests, bound) - bound
        if any(_compounds_in_equation(t, bound) or _computes(t, rule) for t in rule.tests):
            new += [variable for variable in used if variable in calculated]
    return tuple(dict.fromkeys(new))


def _compounds_in_equation(test: Term, bound: set[Var]) -> bool:
    """Whether an `=` puts values together, instead of only taking one apart or copying it."""
    sides = parts_of(test)[1:] if functor_of(test) is EQUAL else ()
    return any(
        arithmetic_in(side) or (parts_of(side) and bound.intersection(free_variables(side)))
        for side in sides
    )


def _computes(test: Term, rule: Rule) -> bool:
    """Whether a test that binds gives new terms, for the rule to count and to make known.

    Fixed inputs give a fixed number, which is not worth making the antecedents wait for belief.
    """
    if type(test) is not tuple or test[0] is not TEST:
        return False
    inputs = flows_of(test)[0][0]
    is_taken_apart = test[1][0] == "member" and type(test[1][2]) is Var
    return not rule.antecedents or not (is_taken_apart or is_ground(inputs))


def _echoes(rule: Rule, literals: tuple[Signed, ...], required: int) -> tuple[int, ...]:
    """The literals that name a whole instance without making up a term."""
    counts = any(isinstance(functor_of(member.atom), Counted) for member in rule.members)
    compounds = {term for literal in literals for term in _compounds(literal.atom)}
    return tuple(
        position
        for position, literal in enumerate(literals)
        if (position > 0 or required > 1)
        and not isinstance(functor_of(literal.atom), Assumed)
        and (literal in rule.antecedents if counts else literal in rule.literals)
        and set(bindable_variables(literal.atom)).issuperset(rule.variables)
        and compounds.issubset(_compounds(literal.atom))
    )
