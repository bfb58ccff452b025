"""The lines of which a short proof is made."""

from __future__ import annotations

from typing import Literal

from kr.errors import Place
from kr.records import NamedTuple
from kr.terms import Term

Kind = Literal["belief", "rule", "case", "beaten", "note"]


class Reason(NamedTuple):
    """A line, which speaks `about` some formulas. That of a belief has it as its one formula,
    and leaves its own reasons to be asked for. Any other has them `under` it."""

    kind: Kind
    text: str
    about: tuple[Term, ...]
    place: Place | None = None
    step: int | None = None
    under: tuple[Reason, ...] = ()
