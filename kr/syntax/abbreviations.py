"""What a text may leave unsaid: the bounds of a connective, and the `?` of a variable."""

from __future__ import annotations

from collections.abc import Callable

from kr.terms import ANDOR, BINDING_FORMS, THRESH, Op, Term

# The functor and bounds that each word abbreviates, given the number of members.
ABBREVIATIONS: dict[str, Callable[[int], tuple[Op, int, int]]] = {
    "and": lambda n: (ANDOR, n, n),
    "or": lambda n: (ANDOR, 1, n),
    "nor": lambda n: (ANDOR, 0, 0),
    "nand": lambda n: (ANDOR, 0, n - 1),
    "xor": lambda n: (ANDOR, 1, 1),
    "iff": lambda n: (THRESH, 1, n - 1),
}
# With any other number of arguments, these are ordinary predicates.
AGGREGATES = {"count": 3, "sum": 4}


def binds_names(functor: Term, arity: int) -> bool:
    """Whether a bare name in the first argument of such a compound can be a variable."""
    if functor in AGGREGATES:
        return arity == AGGREGATES[str(functor)]
    return functor in BINDING_FORMS and arity >= 3
