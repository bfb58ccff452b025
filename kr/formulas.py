"""What can be told of a formula from its shape alone."""

from __future__ import annotations

from collections.abc import Sequence

from kr.arithmetic import ARITHMETIC, is_arithmetic
from kr.computed import flow_of
from kr.matching import bindable_variables, canonical, is_ground, matches, substitute
from kr.records import NamedTuple
from kr.terms import (
    ALL,
    ANDOR,
    BINDERS,
    CONNECTIVES,
    ENTAILS,
    EQUAL,
    GROUP,
    LIST,
    NEXISTS,
    NOT,
    OPERATORS,
    TEST,
    TESTS,
    THRESH,
    Bindings,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    bound_by,
    free_variables,
    functor_of,
    negate,
    parts_of,
    replaced,
    row_of,
    split_sign,
)

Signature = tuple[Term, int] | tuple[Term, int, tuple[int, ...]]

_NOT_ATOMS = CONNECTIVES | TESTS | OPERATORS | {LIST}
_FIRST_MEMBER: dict[Term, int] = {ANDOR: 3, THRESH: 3, ENTAILS: 2, ALL: 2, NEXISTS: 5}


class Schema(NamedTuple):
    """`head` is believed for the values of its variables under which the conditions hold."""

    head: Compound
    conditions: tuple[Term, ...]


class AtMost(NamedTuple):
    """A ground constraint: where all the guards hold, at `most` so many of the members do."""

    guards: tuple[Term, ...]
    members: tuple[Term, ...]
    most: int


def signature(atom: Term) -> Signature:
    """The predicate of an atom. Atoms with set arguments are filed apart, by their positions."""
    if type(atom) is not tuple:
        return (atom, 0)
    if TermSet in map(type, atom):
        return (atom[0], len(atom), tuple(i for i, a in enumerate(atom) if type(a) is TermSet))
    return (atom[0], len(atom))


def fact_of(formula: Term) -> tuple[Term, bool] | None:
    """The atom and sign of a ground literal; None for any other formula."""
    atom, positive = formula, True
    if type(atom) is tuple and atom[0] is NOT:
        atom, positive = split_sign(atom)
    if type(atom) is tuple:
        return (atom, positive) if atom[0] not in _NOT_ATOMS and is_ground(atom) else None
    return (atom, positive) if type(atom) is str else None


def predicate_of(formula: Term) -> Term:
    """The predicate of a literal, or the operator of any other formula, whatever its sign."""
    return functor_of(split_sign(formula)[0])


def as_tested(formula: Term, bindings: Bindings) -> Term:
    """With values for its variables. A comparison keeps its sums, as `6 > 3` would say little."""
    if type(formula) is tuple:
        if formula[0] in TESTS:
            return replaced(formula, bindings)
        if formula[0] is NOT:
            return negate(as_tested(formula[1], bindings))
        if formula[0] is GROUP or (formula[0] in CONNECTIVES and not bound_by(formula)):
            return tuple([as_tested(part, bindings) for part in formula])
    return substitute(formula, bindings)


def key_of(formula: Term) -> Term:
    """What two formulas share when they are the same hypothesis."""
    return formula if fact_of(formula) else canonical(formula)


def atoms_in(formula: Term) -> list[Term]:
    """The atoms and tests that a formula is made of."""
    functor = formula[0] if type(formula) is tuple else formula
    if type(functor) is not Op or not (functor in CONNECTIVES or functor is GROUP):
        return [formula]
    atoms: list[Term] = []
    for member in parts_of(formula)[_FIRST_MEMBER.get(functor, 1) :]:
        atoms += atoms_in(member)
    return atoms


def has_quantifier(formula: Term) -> bool:
    functor = functor_of(formula)
    return (
        type(formula) is tuple
        and isinstance(functor, Op)
        and (functor in (ALL, NEXISTS) or any(map(has_quantifier, parts_of(formula)[1:])))
    )


def bound_through(tests: Sequence[Term], bound: set[Var]) -> set[Var]:
    """The variables that have values once these do, counting those that tests bind."""
    if not tests:
        return set(bound)
    flows = [flow for test in tests for flow in flows_of(test)]
    bound, size = set(bound), -1
    while size < (size := len(bound)):
        for known, pattern in flows:
            if bound.issuperset(free_variables(known)):
                bound.update(bindable_variables(pattern))
    return bound


def flows_of(test: Term) -> list[tuple[Term, Term]]:
    """The ways that a test can bind: each a term that must have a value, and one to match."""
    if type(test) is tuple and test[0] is TEST:
        inputs, output = flow_of(test[1])
        return [((GROUP, *inputs), output)]
    if type(test) is tuple and test[0] is EQUAL:
        return [(test[1], test[2]), (test[2], test[1])]
    return []


def arithmetic_in(term: Term) -> list[Term]:
    """The outermost calculations in a term, leaving out those under its own binders."""
    if type(term) is tuple:
        if term[0] in ARITHMETIC and is_arithmetic(term):
            return [term]
        if term[0] in BINDERS and bound_by(term):
            return []
    found: list[Term] = []
    for part in parts_of(term):
        if type(part) is tuple or type(part) is TermSet:
            found += arithmetic_in(part)
    return found


def unify(head: Term, call: Term) -> list[Bindings]:
    """The values that a call's ground arguments give to the variables of a head of its size.

    The two have separate variables. A calculation in the head is left out, for the caller to
    check once it has a value.
    """
    solutions: list[Bindings] = [{}]
    for parameter, argument in zip(row_of(head), row_of(call), strict=True):
        if type(argument) is Var or (type(parameter) is str and parameter == argument):
            continue
        if type(parameter) is Var and len(solutions) == 1 and parameter not in solutions[0]:
            if type(argument) is str or (type(argument) is not TermSet and is_ground(argument)):
                solutions[0][parameter] = argument
        elif parameter is not argument and is_ground(argument) and not arithmetic_in(parameter):
            solutions = [new for old in solutions for new in matches(parameter, argument, old)]
    return solutions
