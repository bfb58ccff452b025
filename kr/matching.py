"""Filling in a term's variables, and finding the values that make one term another."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from itertools import repeat
from typing import Any

from kr.arithmetic import ARITHMETIC, NUMBERS, CalculationError, calculate, is_arithmetic, passes
from kr.computed import flow_of, outputs_of
from kr.errors import LimitError
from kr.limits import USUAL_LIMITS
from kr.lists import is_list, list_of, uncons
from kr.syntax import show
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
    QUANTIFIERS,
    TEST,
    THRESH,
    Bindings,
    Compound,
    Term,
    TermList,
    TermSet,
    Var,
    bound_by,
    free_variables,
    members_of,
    negate,
    parts_of,
    set_of,
    sort_key,
    split_sign,
)

_NOT_PLAIN = ARITHMETIC | BINDERS | {LIST}
_NESTING = frozenset({tuple, TermSet, TermList})
_NOT_REBUILT_AS_IS = _NOT_PLAIN | {NOT}
# A list with more parts than this, those of its items included, has grown by repeating them.
_LARGEST_LIST = 10_000_000
_Pairs = list[tuple[Term, Term]]


def substitute(term: Term, bindings: Bindings) -> Term:
    """The term with its free variables replaced, and any arithmetic that this completes done."""
    if type(term) is tuple:
        if term[0] in _NOT_REBUILT_AS_IS:
            return _substitute_special(term, bindings)
        parts: list[Any] = []
        for part in term:
            kind = type(part)
            if kind is Var:
                parts.append(bindings.get(part, part))
            elif kind is tuple or kind is TermSet:
                parts.append(substitute(part, bindings))
            else:
                parts.append(part)
        return tuple(parts)
    if type(term) is Var:
        return bindings.get(term, term)
    if type(term) is TermSet:
        return set_of([substitute(member, bindings) for member in term.members])
    return term


def _substitute_special(term: Compound, bindings: Bindings) -> Term:
    functor = term[0]
    if functor is NOT:
        return negate(substitute(term[1], bindings))
    if functor not in ARITHMETIC:
        if functor is LIST:
            return _substitute_list(term, bindings)
        shadowed = bound_by(term)
        bindings = {name: value for name, value in bindings.items() if name not in shadowed}
        return tuple([substitute(part, bindings) for part in term])
    args: list[Any] = []
    for part in term[1:]:
        if type(part) is Var:
            args.append(bindings.get(part, part))
        else:
            args.append(part if type(part) is int else substitute(part, bindings))
    if NUMBERS.issuperset(map(type, args)) and (functor in OPERATORS or is_arithmetic(term)):
        return calculate(functor, args)
    if functor in OPERATORS:
        for arg in args:
            if type(arg) not in NUMBERS and not free_variables(arg):
                raise _not_a_number(arg)
    return (functor, *args)


def _substitute_list(term: Compound, bindings: Bindings) -> Term:
    *items, rest = [substitute(part, bindings) for part in term[1:]]
    if type(rest) is not Var and not is_list(rest):
        raise CalculationError(f"what follows | must be a list, and {show(rest)} is not one")
    return list_of(items, rest)


def _not_a_number(term: Term) -> CalculationError:
    return CalculationError(f"arithmetic needs numbers, and {show(term)} is not one")


def is_plain(term: Compound) -> bool:
    """Whether putting values into the term's arguments is no more than copying them."""
    return len(term) > 1 and term[0] not in _NOT_REBUILT_AS_IS


def is_structure(term: Term) -> bool:
    """Whether the term is a compound that is matched part by part."""
    return type(term) is tuple and term[0] not in _NOT_PLAIN


def is_ground(term: Term) -> bool:
    """Whether the term has no free variable."""
    if type(term) is not tuple:
        return all(map(is_ground, term.members)) if type(term) is TermSet else type(term) is not Var
    if term[0] in BINDERS:
        return not free_variables(term)
    for part in term:
        kind = type(part)
        if kind is Var or ((kind is tuple or kind is TermSet) and not is_ground(part)):
            return False
    return True


def matches(pattern: Term, term: Term, bindings: Bindings) -> list[Bindings]:
    """Each way to extend the bindings so that the pattern is the term."""
    found = bindings.copy()
    put_off: _Pairs = []
    if not _match(pattern, term, found, put_off):
        return []
    if not put_off:
        return [found]
    solutions = [found]
    # Arithmetic goes last, when the rest has bound its variables.
    for hard_pattern, hard_term in sorted(put_off, key=_is_sum):
        solutions = [new for old in solutions for new in _match_hard(hard_pattern, hard_term, old)]
    return solutions


def _is_sum(pair: tuple[Term, Term]) -> bool:
    return is_arithmetic(pair[0])


def _match(pattern: Term, term: Term, found: Bindings, put_off: _Pairs) -> bool:
    """Bind what can only be bound one way, and put off sets, binders and arithmetic."""
    if type(pattern) is Var:
        return found.setdefault(pattern, term) == term and type(term) is not TermSet
    if type(pattern) is tuple and pattern[0] not in _NOT_PLAIN:
        if type(term) is not tuple or len(term) != len(pattern):
            return False
        for position, inner_pattern in enumerate(pattern):
            inner = term[position]
            if type(inner_pattern) is str:
                if inner_pattern != inner:
                    return False
            elif type(inner_pattern) is Var:
                if found.setdefault(inner_pattern, inner) != inner or type(inner) is TermSet:
                    return False
            elif not _match(inner_pattern, inner, found, put_off):
                return False
        return True
    if type(pattern) is tuple and pattern[0] is LIST:
        return _match_list(pattern, term, found, put_off)
    if type(pattern) is tuple or type(pattern) is TermSet:
        put_off.append((pattern, term))
        return True
    return pattern == term


def _match_list(pattern: Compound, term: Term, found: Bindings, put_off: _Pairs) -> bool:
    for item in pattern[1:-1]:
        cell = uncons(term)
        if cell is None or not _match(item, cell[0], found, put_off):
            return False
        term = cell[1]
    return _match(pattern[-1], term, found, put_off)


def _match_hard(pattern: Term, term: Term, bindings: Bindings) -> list[Bindings]:
    if type(pattern) is not tuple:
        same_size = len(members_of(pattern)) == len(members_of(term))
        return _match_some_members(pattern, term, bindings) if same_size else []
    if is_arithmetic(pattern) and type(term) in NUMBERS:
        try:
            return [bindings] if substitute(pattern, bindings) == term else []
        except CalculationError:
            return []
    if type(term) is not tuple or term[0] != pattern[0]:
        return []
    local = bound_by(pattern)
    inner = bindings | dict(zip(local, bound_by(term), strict=False))
    outer = [variable for variable in free_variables(pattern) if variable not in bindings]
    return [
        bindings | {variable: solution[variable] for variable in outer}
        for solution in matches((GROUP, *pattern[1:]), (GROUP, *term[1:]), inner)
        if not local or all(is_ground(solution[variable]) for variable in outer)
    ]


def _match_some_members(pattern: Term, term: Term, bindings: Bindings) -> list[Bindings]:
    """Match each member of the pattern with a different member of the term."""
    available = term if type(term) is TermSet else (term,)
    wanted = [substitute(member, bindings) for member in members_of(pattern)]
    fixed = [member for member in wanted if is_ground(member)]
    if len(set(fixed)) < len(fixed) or not all(member in available for member in fixed):
        return []
    partial = [(bindings, frozenset(fixed))]
    for open_member in (member for member in wanted if not is_ground(member)):
        partial = [
            (extended, used | {member})
            for so_far, used in partial
            for member in members_of(term)
            if member not in used
            for extended in matches(open_member, member, so_far)
        ]
    return [solution for solution, _ in partial]


def reductions(pattern: Compound, atom: Compound, bindings: Bindings) -> list[Bindings]:
    """Each way to make the pattern follow from the atom by taking subsets of its arguments."""
    solutions = [bindings]
    for wanted, offered in zip(pattern, atom, strict=True):
        solutions = [new for old in solutions for new in _match_some_members(wanted, offered, old)]
    return solutions


def _check_size(size: int) -> None:
    if size > USUAL_LIMITS.instances:
        raise LimitError(f"a test gives more than {USUAL_LIMITS.instances:,} values")


def solve_test(
    test: Term, bindings: Bindings, check_size: Callable[[int], None] = _check_size
) -> list[Bindings] | None:
    """The ways that a possibly negated test holds, or None while it lacks a value it needs."""
    comparison, affirmed = split_sign(test)
    assert type(comparison) is tuple
    functor = comparison[0]
    if functor is TEST:
        return _solve_binding_test(comparison[1], affirmed, bindings, check_size)
    left, right = substitute(comparison[1], bindings), substitute(comparison[2], bindings)
    left_known, right_known = is_ground(left), is_ground(right)
    if left_known and right_known:
        return [bindings] if passes((functor, left, right)) == affirmed else []
    if functor is EQUAL and affirmed and (left_known or right_known):
        pattern, value = (right, left) if left_known else (left, right)
        if set(free_variables(pattern)) <= set(bindable_variables(pattern)):
            return matches(pattern, value, bindings)
    return None


def _solve_binding_test(
    atom: Compound, affirmed: bool, bindings: Bindings, check_size: Callable[[int], None]
) -> list[Bindings] | None:
    call = tuple([substitute(part, bindings) for part in atom])
    inputs, output = flow_of(call)
    wanted = set(free_variables(output))
    is_ready = not wanted or (affirmed and wanted.issubset(bindable_variables(output)))
    if not (is_ready and all(map(is_ground, inputs))):
        return None
    if (values := outputs_of(call)) is None:
        return []
    if not wanted:
        return [bindings] if _is_among(output, values) == affirmed else []
    # `len` refuses a range beyond a machine word.
    check_size(values.stop - values.start if type(values) is range else len(values))
    return [found for value in values for found in matches(output, value, bindings)]


def _is_among(term: Term, values: Collection[Term]) -> bool:
    """A range would look through all its numbers for anything but an `int`."""
    return (type(term) is int or type(values) is not range) and term in values


def bindable_variables(pattern: Term) -> list[Var]:
    """The free variables that matching can give values to: those outside arithmetic."""
    if type(pattern) is Var:
        return [pattern]
    if is_arithmetic(pattern):
        return []
    local = bound_by(pattern) if type(pattern) is tuple else ()
    found: list[Var] = []
    for part in parts_of(pattern):
        if type(part) is Var:
            found.append(part)
        elif type(part) is not str:
            found += bindable_variables(part)
    return [each for each in found if each not in local] if local else found


def with_standard_names(formula: Term, depth: int = 0) -> Term:
    """The formula with its quantified variables renamed by position."""
    if type(formula) is not tuple or (formula[0] not in CONNECTIVES and formula[0] is not GROUP):
        return formula
    parts: Iterable[Term] = formula
    if formula[0] in QUANTIFIERS:
        names: Bindings = {old: Var(f"#{depth + i}") for i, old in enumerate(bound_by(formula))}
        parts, depth = map(substitute, formula, repeat(names)), depth + len(names)
    renamed = []
    for part in parts:
        renamed.append(with_standard_names(part, depth) if type(part) is tuple else part)
    return tuple(renamed)


def canonical(formula: Term) -> Term:
    """One term for all spellings of a formula: variable names and member order do not matter."""
    if variables := free_variables(formula):
        formula = (ALL, (GROUP, *variables), formula)
    return with_sorted_members(with_standard_names(formula))


def with_sorted_members(formula: Term) -> Term:
    if type(formula) is not tuple:
        return formula
    functor = formula[0]
    if functor in (ANDOR, THRESH, GROUP):
        fixed = 1 if functor is GROUP else 3
        members = [*map(with_sorted_members, formula[fixed:])]
        if len(members) > 1:
            members.sort(key=sort_key)
        return (*formula[:fixed], *members)
    if functor in (NOT, ENTAILS, ALL, NEXISTS):
        return tuple(map(with_sorted_members, formula))
    return formula


def is_too_big(term: Term, depth: int) -> bool:
    """Whether a term nests deeper than `depth`, or is huge through repeating its own parts."""
    level = [term]
    for room in range(depth, -1, -1):
        wholes, level = level, []
        for whole in wholes:
            if type(whole) is TermList and (whole.depth > room + 1 or whole.size > _LARGEST_LIST):
                return True
            for part in whole if type(whole) is tuple else parts_of(whole):
                if type(part) in _NESTING:
                    level.append(part)
        if not level:
            return False
        if len(level) > 1000 * depth:
            break
    return True
