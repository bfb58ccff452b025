"""Terms cut down to what fits in a message."""

from __future__ import annotations

from kr.syntax import show
from kr.terms import ANDOR, THRESH, Term

_LONGEST = 300
_MOST_MEMBERS = 40


def abridged(term: Term) -> str:
    if type(term) is tuple and term[0] in (ANDOR, THRESH) and len(term) > _MOST_MEMBERS:
        opening = ", ".join(map(abridged, term[3:6]))
        return f"{term[0].value}({term[1]}, {term[2]}){{{opening} and {len(term) - 6} more}}"
    text = show(term)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 3]}..."
