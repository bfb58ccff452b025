"""Making two terms the same, when both may have variables.

Values are kept in two parts. `known` has those without variables, which is all that the rest of
the product ever sees. `partial` has the others, with every value that is there already filled in.

>>> x, y = Var("x"), Var("y")
>>> [(known, partial)] = unified(("pair", x, 2), ("pair", ("f", y), 2), {}, {})
>>> partial
{?x: ('f', ?y)}
>>> extended({y: 1}, known, partial)
({?y: 1, ?x: ('f', 1)}, {})
"""

from __future__ import annotations

from kr.lists import is_list, uncons
from kr.matching import is_ground, is_structure, matches, solve_test, substitute
from kr.terms import EQUAL, LIST, Bindings, Term, TermSet, Var, free_variables, parts_of

Values = tuple[Bindings, Bindings]


def resolved(term: Term, known: Bindings, partial: Bindings) -> Term:
    return substitute(term, known | partial if partial else known)


def extended(new: Bindings, known: Bindings, partial: Bindings) -> Values:
    """With values, of either kind, for variables that had none."""
    known = known.copy()
    still_partial: Bindings = {}
    for name, value in new.items():
        (known if is_ground(value) else still_partial)[name] = value
    for name, old in partial.items():
        value = substitute(old, new)
        (known if is_ground(value) else still_partial)[name] = value
    return known, still_partial


def is_pattern(term: Term) -> bool:
    """Whether its variables are all outside sets, binders and arithmetic."""
    if is_structure(term) or (type(term) is tuple and term[0] is LIST):
        return all(map(is_pattern, parts_of(term)))
    return not parts_of(term) or is_ground(term)


def unified(left: Term, right: Term, known: Bindings, partial: Bindings) -> list[Values] | None:
    """The ways to make two terms the same. None while a calculation or a set lacks a value."""
    new: Bindings = {}
    pairs = [(resolved(left, known, partial), resolved(right, known, partial))]
    put_off: list[tuple[Term, Term]] = []
    while pairs:
        one, other = (substitute(side, new) if new else side for side in pairs.pop())
        if one == other:
            continue
        if type(other) is Var and type(one) is not Var:
            one, other = other, one
        if type(one) is Var and is_pattern(other):
            if type(other) is TermSet or one in free_variables(other):
                return []
            new = {name: substitute(value, {one: other}) for name, value in new.items()}
            new[one] = other
        elif (inner := _paired_parts(one, other)) is not None:
            pairs += reversed(inner)
        elif is_pattern(one) and is_pattern(other):
            return []
        else:
            put_off.append((one, other))
    ways = [extended(new, known, partial)]
    for one, other in put_off:
        later: list[Values] = []
        for values in ways:
            found = solve_test((EQUAL, resolved(one, *values), resolved(other, *values)), {})
            if found is None:
                return None
            later += [extended(each, *values) for each in found]
        ways = later
    return ways


def _paired_parts(one: Term, other: Term) -> list[tuple[Term, Term]] | None:
    """What must be the same for two compounds or lists to be. None if their shapes differ."""
    if is_list(one) and is_list(other):
        pairs = []
        while (cell := uncons(one)) and (other_cell := uncons(other)):
            pairs.append((cell[0], other_cell[0]))
            one, other = cell[1], other_cell[1]
        return [*pairs, (one, other)] if pairs else None
    if is_structure(one) and is_structure(other) and len(parts_of(one)) == len(parts_of(other)):
        return list(zip(parts_of(one), parts_of(other), strict=True))
    return None


def matched(pattern: Term, term: Term, known: Bindings, partial: Bindings) -> list[Values]:
    """Like `unified`, for the last moment: what still lacks a value does not match."""
    value = resolved(term, known, partial)
    if not is_ground(value):
        return unified(value, pattern, known, partial) or []
    found = matches(resolved(pattern, known, partial), value, {})
    return [extended(each, known, partial) for each in found]
