"""What the parser gives: one value for each statement of a program."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from kr.errors import Place
from kr.terms import Number, Term


@dataclass(slots=True)
class Tell:
    """`P.`, or `P!` when `forward`."""

    place: Place
    formula: Term
    forward: bool = False


@dataclass(slots=True)
class Ask:
    """`P?`, `P?(n)`, `P??`, `ask`, `askifnot`, `askwh` and `askwhnot`."""

    place: Place
    formula: Term
    positive: bool = True
    negative: bool = True
    show_bindings: bool = False
    most: int | None = None


@dataclass(slots=True)
class Gloss:
    """English for a term and its negation. `{name}` holes name the pattern's variables."""

    place: Place
    pattern: Term
    affirmed: str
    denied: str | None = None


@dataclass(slots=True)
class NamedCondition:
    """`condition Head(?x) := body`."""

    place: Place
    head: Term
    body: Term


@dataclass(slots=True)
class Prior:
    """`prior P 0.2 [for C]`."""

    place: Place
    proposition: Term
    chance: Term
    range: Term | None = None


@dataclass(slots=True)
class PriorOne:
    """`prior one P for C [of n]`."""

    place: Place
    proposition: Term
    range: Term
    size: Term | None = None


@dataclass(slots=True)
class PriorTable:
    """`prior one {P: 0.4, Q: 0.6}`."""

    place: Place
    shares: tuple[tuple[Term, Number], ...]


@dataclass(slots=True)
class CaseFrame:
    """`define-frame Name(slot ...) ["text with [slot] holes"]`; `nil` stays in `slots`."""

    place: Place
    name: str
    slots: tuple[str, ...]
    text: str | None = None


@dataclass(slots=True)
class Command:
    """Any other command: `perform A` has terms, `load FILE` has words, `set-context` has both."""

    place: Place
    name: str
    terms: tuple[Term, ...] = ()
    words: tuple[str, ...] = ()


@dataclass(slots=True)
class Skipped:
    """Lisp that is not run; `reason` becomes a warning."""

    place: Place
    reason: str


Statement: TypeAlias = (
    Tell
    | Ask
    | Gloss
    | NamedCondition
    | Prior
    | PriorOne
    | PriorTable
    | CaseFrame
    | Command
    | Skipped
)
