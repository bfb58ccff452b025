"""Making lists and taking them apart, whether or not they have variables.

>>> list_of(["a", 1], list_of(["b"]))
TermList(('a', 1, 'b'))
>>> uncons(list_of([Var("head")], Var("rest")))
(?head, ?rest)
"""

from __future__ import annotations

from collections.abc import Iterable

from kr.arithmetic import CalculationError
from kr.terms import EMPTY, LIST, Term, TermList, TermSet, Var, prefixed


def list_of(items: Iterable[Term], rest: Term = EMPTY) -> Term:
    """`[item, ... | rest]`, which is a `TermList` if it has no variable."""
    front = list(items)
    if TermSet in map(type, front):
        raise CalculationError("a list cannot hold a set; write that as a list too")
    if type(rest) is not Var and not is_list(rest):
        raise CalculationError("what follows | must be a list")
    return prefixed(front, rest)


def is_list(term: Term) -> bool:
    return type(term) is TermList or (type(term) is tuple and term[0] is LIST)


def uncons(term: Term) -> tuple[Term, Term] | None:
    """The first item and the rest. None for `[]`, and for what is no list."""
    if type(term) is TermList:
        return (term.head, term.tail) if term.length else None
    if type(term) is tuple and term[0] is LIST:
        return term[1], (term[2] if len(term) == 3 else (LIST, *term[2:]))
    return None


def spread(term: Term) -> tuple[list[Term], Term | None]:
    """The items of a list, and what follows its `|` if that is not known to be a list."""
    items: list[Term] = []
    while type(term) is tuple and term[0] is LIST:
        items += term[1:-1]
        term = term[-1]
    return ([*items, *term], None) if type(term) is TermList else (items, term)
