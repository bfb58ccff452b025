"""Terms in messages."""

from __future__ import annotations

from itertools import islice

from kr.errors import InputError
from kr.syntax import show
from kr.terms import ANDOR, EMPTY, LIST, THRESH, Private, Term, TermList, Var, free_variables

_LONGEST = 300
_MOST_MEMBERS = 40
_MOST_PARTS = 100
_FIRST_ITEMS = 5


def abridged(term: Term) -> str:
    if type(term) is tuple and term[0] in (ANDOR, THRESH) and len(term) > _MOST_MEMBERS:
        opening = ", ".join(map(abridged, term[3:6]))
        return f"{term[0].value}({term[1]}, {term[2]}){{{opening} and {len(term) - 6} more}}"
    text = show(shortened(term))
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


def shortened(term: Term, room: int = _MOST_PARTS) -> Term:
    """The term with only the start of each long list, as in `[a, b | <998 more>]`.

    A proof that walks a list has a step for each item, so no step may cost the whole length.
    """
    if type(term) is tuple:
        return tuple([shortened(part, room) for part in term])
    if type(term) is not TermList or term.size <= room + 1:
        return term
    first = islice(term, min(room, _FIRST_ITEMS))
    items = [shortened(item, room // _FIRST_ITEMS) for item in first]
    hidden = term.length - len(items)
    if not items:
        return Private(f"{hidden:,} items")
    return (LIST, *items, Private(f"{hidden:,} more") if hidden else EMPTY)


def unbound(term: Term, doing: str) -> InputError:
    """The error for a term that has a free variable where it may have none."""
    variable = free_variables(term)[0]
    advice = subtraction_hint(variable) or "bind it first, in a condition or with withsome"
    return InputError(f"?{variable.name} has no value {doing} {show(term)}; {advice}")


def subtraction_hint(variable: Var) -> str | None:
    """A name may have hyphens, so `?t-1` is one variable."""
    name, hyphen, number = variable.name.rpartition("-")
    if hyphen and number.isdigit():
        return f"a subtraction needs spaces, as in `?{name} - {number}`"
    return None
