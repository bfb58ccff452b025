"""Where `member`, `between` and their like are tests, and where they are a mind's own predicates.

>>> list(solve(("between", 1, 2, Var("i")), {}, most=10))
[{?i: 1}, {?i: 2}]
>>> is_test(("member", "ann", "club"))
False
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator

from kr.arithmetic import NUMBERS, is_arithmetic
from kr.computed import COMPUTATIONS, LISTS, flow_of, outputs_of
from kr.errors import InputError, LimitError
from kr.excerpts import abridged
from kr.formulas import atoms_in
from kr.limits import how_to_raise
from kr.lists import is_list
from kr.matching import bindable_variables, is_ground, matches, solve_test, substitute
from kr.terms import (
    ALL,
    CONNECTIVES,
    ENTAILS,
    GROUP,
    NEXISTS,
    TEST,
    Bindings,
    Compound,
    Term,
    TermList,
    TermSet,
    Var,
    free_variables,
    functor_of,
    parts_of,
    row_of,
    split_sign,
)

#: The number of arguments that each takes.
TEST_NAMES = {
    name: len(each.inputs) + (each.output is not None) for name, each in COMPUTATIONS.items()
}


def is_test(atom: Term) -> bool:
    """Whether it has the shape of a test. With an input of the wrong kind, it is a proposition."""
    if type(atom) is not tuple or TEST_NAMES.get(atom[0]) != len(atom) - 1:
        return False
    inputs, output = flow_of(atom)
    if type(output) is TermSet or (atom[0] == "split" and not _may_be(output, LISTS)):
        return False
    return all(map(_may_be, inputs, COMPUTATIONS[atom[0]].inputs))


def _may_be(term: Term, kinds: Container[type]) -> bool:
    kind = TermList if is_list(term) else int if is_arithmetic(term) else type(term)
    return kind is Var or kind in kinds


def is_meant_as_test(atom: Compound) -> bool:
    """Whether it is a test, or is one but for a slip such as the order of its arguments."""
    return is_test(atom) or _is_no_belief(atom)


def _is_no_belief(atom: Compound) -> bool:
    """No program from before lists has a list, and nothing lies between two numbers but a third."""
    return is_range(atom) or any(map(is_list, atom))


def is_range(atom: Term) -> bool:
    return functor_of(atom) == "between" and NUMBERS.issuperset(map(type, parts_of(atom)[1:3]))


def is_waiting(test: Term, bindings: Bindings) -> bool:
    """Whether a test, or its denial, lacks a value that it needs."""
    atom, affirmed = split_sign(test)
    inputs, output = flow_of(row_of(atom))
    matched = bindable_variables(output) if affirmed else []
    needed = [each for each in free_variables(output) if each not in matched]
    return not all(each in bindings for each in free_variables((GROUP, *inputs, *needed)))


def solve(atom: Compound, bindings: Bindings, most: int) -> Iterable[Bindings] | None:
    """The ways that a test holds as a condition. None if it can only be an ordinary proposition."""
    if (call := _call(atom, bindings)) is None:
        return None
    if is_ground(flow_of(call)[1]):
        return [bindings] if solve_test((TEST, call), {}) else []
    return _matched(call, bindings, most)


def solve_denial(atom: Compound, bindings: Bindings, most: int) -> list[Bindings] | None:
    """Like `unless`, it holds when no value of its output passes the test."""
    if (call := _call(atom, bindings)) is None:
        return None
    if is_ground(flow_of(call)[1]):
        return [] if solve_test((TEST, call), {}) else [bindings]
    return [] if any(True for _ in _matched(call, {}, most)) else [bindings]


def _call(atom: Compound, bindings: Bindings) -> Compound | None:
    """The test with its values, if it is ready to be done."""
    call = tuple([substitute(part, bindings) for part in atom])
    if is_test(call) and not is_waiting(call, {}):
        return call
    if not _is_no_belief(call):
        return None
    if is_test(call):
        name = free_variables((GROUP, *flow_of(call)[0], flow_of(call)[1]))[0].name
        raise InputError(f"?{name} has no value in the test {abridged(call)}; bind it first")
    raise misfit(call)


def misfit(atom: Compound) -> InputError:
    """The error for what is meant as a test, but has arguments of the wrong kinds."""
    return InputError(f"{abridged(atom)} cannot be tested: {COMPUTATIONS[atom[0]].usage}")


def _matched(call: Compound, bindings: Bindings, most: int) -> Iterator[Bindings]:
    """Lazily, so that a search may stop early in a range that is too large to go through."""
    output = flow_of(call)[1]
    for count, value in enumerate(outputs_of(call) or ()):
        if count == most:
            message = f"{abridged(call)} has more than {most:,} solutions"
            raise LimitError(f"{message}. Narrow it, or {how_to_raise('answers')}")
        yield from matches(output, value, bindings)


def with_tests(formula: Term, names: Container[Term]) -> Term:
    """The formula with a test in place of each atom that has one of these names, and its shape."""
    if type(formula) is tuple and (formula[0] in CONNECTIVES or formula[0] is GROUP):
        return tuple([with_tests(part, names) for part in formula])
    return (TEST, formula) if functor_of(formula) in names and is_test(formula) else formula


def tests_in(formula: Term) -> frozenset[Term]:
    """The names of the atoms that have the shape of a test."""
    return frozenset(functor_of(atom) for atom in atoms_in(formula) if is_test(atom))


def stated_atoms(formula: Term) -> list[Term]:
    """The atoms of a formula that are in no antecedent, and so are told rather than tested."""
    while type(formula) is tuple and formula[0] in (ENTAILS, NEXISTS, ALL):
        formula = formula[-1]
    if type(formula) is tuple and (formula[0] in CONNECTIVES or formula[0] is GROUP):
        return [atom for part in formula[1:] for atom in stated_atoms(part)]
    return [formula] if type(formula) in (tuple, str, Var) else []
