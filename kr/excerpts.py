"""Terms in messages."""

from __future__ import annotations

from kr.errors import InputError
from kr.syntax import show
from kr.terms import ANDOR, THRESH, Term, free_variables

_LONGEST = 300
_MOST_MEMBERS = 40


def abridged(term: Term) -> str:
    if type(term) is tuple and term[0] in (ANDOR, THRESH) and len(term) > _MOST_MEMBERS:
        opening = ", ".join(map(abridged, term[3:6]))
        return f"{term[0].value}({term[1]}, {term[2]}){{{opening} and {len(term) - 6} more}}"
    text = show(term)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."


def unbound(term: Term, doing: str) -> InputError:
    """The error for a term that has a free variable where it may have none."""
    return InputError(
        f"?{free_variables(term)[0].name} has no value {doing} {show(term)}; "
        "bind it first, in a condition or with withsome"
    )
