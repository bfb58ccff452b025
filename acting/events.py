"""Everything that happens in a mind, as values that a terminal, JSON or a transcript renders."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from sys import float_info
from typing import Any, ClassVar

from acting.causes import Cause
from kr.chance.working import Bounds
from kr.errors import Place
from kr.figures import significant
from kr.knowledge import Change, Loss
from kr.records import dataclass
from kr.statements import Ask
from kr.syntax import show
from kr.terms import Bindings, Term

# How much is said: `say` is heard from "acts" up, `remark` from "beliefs", `explain` at "reasons".
NARRATION = ("quiet", "acts", "beliefs", "reasons")
PRESUMABLY = ", presumably"

Json = dict[str, Any]


class Event:
    __slots__ = ()
    name: ClassVar[str]

    def details(self) -> Json:
        raise NotImplementedError

    def as_json(self) -> Json:
        """The event as one JSON object, with formulas in the language's own syntax."""
        return {"event": self.name, **self.details()}


def located(place: Place | None, message: str) -> Json:
    file, line, column = place[:3] if place else (None, None, None)
    return {"file": file, "line": line, "column": column, "message": message}


@dataclass(slots=True)
class Said(Event):
    """A line of narration."""

    name = "say"
    text: str
    level: str = "acts"

    def details(self) -> Json:
        return {"text": self.text}


@dataclass(slots=True)
class _About(Event):
    term: Term

    @property
    def text(self) -> str:
        return show(self.term)

    def details(self) -> Json:
        return {"formula": self.text}


class Believed(_About):
    """A hypothesis or a literal has become believed."""

    name = "believed"
    __slots__ = ()


class Dropped(_About):
    """A hypothesis or a literal is no longer believed."""

    name = "dropped"
    __slots__ = ()


@dataclass(slots=True)
class Revised(Event):
    """Hypotheses were given up, each for the conflict that its loss names."""

    name = "revision"
    losses: Sequence[Loss]

    @property
    def dropped(self) -> list[str]:
        return [show(loss.hypothesis.formula) for loss in self.losses]

    @property
    def conflicts(self) -> list[list[str]]:
        return [[show(each.formula) for each in loss.conflict] for loss in self.losses]

    def details(self) -> Json:
        return {"dropped": self.dropped, "conflicts": self.conflicts}


@dataclass(slots=True)
class Acted(Event):
    """An act other than a control act has begun. `cause` leads up through those it serves."""

    name = "acted"
    term: Term
    cause: Cause

    @property
    def text(self) -> str:
        return show(self.term)

    def details(self) -> Json:
        return {"act": self.text}


@dataclass(slots=True)
class Perceived(Event):
    name = "perceived"
    terms: Sequence[Term]

    def details(self) -> Json:
        return {"percepts": [show(term) for term in self.terms]}


@dataclass(slots=True)
class Failed(Event):
    """An act has failed, whether or not a `try` will catch it."""

    name = "failed"
    reason: str
    cause: Cause | None

    def details(self) -> Json:
        return {"reason": self.reason, "chain": self.cause.chain() if self.cause else []}


@dataclass(slots=True)
class Answered(Event):
    """The believed instances of a question and of its negation, each with its bindings."""

    name = "answer"
    question: Ask
    answers: Sequence[tuple[Term, Bindings]]
    supports: list[list[Term]] | None = None
    #: Whether the question asked for fewer than there are.
    has_more: bool = False
    #: The answers that rest on defaults, if the mind has any.
    presumed: Sequence[Term] | None = None

    def details(self) -> Json:
        details = {"line": self.question.place.line, "answers": [show(a) for a, _ in self.answers]}
        if self.presumed is not None:
            details["presumed"] = list(map(show, self.presumed))
        if self.supports is not None:
            details["hypotheses"] = [list(map(show, support)) for support in self.supports]
        if self.question.show_bindings:
            details["bindings"] = [
                {variable.name: show(value) for variable, value in bindings.items()}
                for _, bindings in self.answers
            ]
        return details


@dataclass(slots=True)
class Inferred(Event):
    """What newly follows after `P!`."""

    name = "inferred"
    place: Place
    terms: Sequence[Term]
    presumed: Sequence[Term] | None = None

    def details(self) -> Json:
        details = {"line": self.place.line, "formulas": [show(term) for term in self.terms]}
        return details | (
            {} if self.presumed is None else {"presumed": [*map(show, self.presumed)]}
        )


@dataclass(slots=True)
class Listed(Event):
    """The output of an inspection command."""

    name = "listing"
    lines: Sequence[str]

    def details(self) -> Json:
        return {"lines": list(self.lines)}


@dataclass(slots=True)
class Warned(Event):
    name = "warning"
    message: str
    place: Place | None

    def details(self) -> Json:
        return located(self.place, self.message)


@dataclass(slots=True)
class Hinted(Warned):
    """A guess at what was meant, which is no part of what happened, so no transcript has it."""


@dataclass(slots=True)
class Weighed(Event):
    """The answer to `chance P`, or for one instance of P."""

    name = "chance"
    term: Term
    bounds: Bounds
    given: Term | None = None

    def details(self) -> Json:
        given = {} if self.given is None else {"given": show(self.given)}
        return {"formula": show(self.term), **given, **as_floats(**self.bounds._asdict())}


def as_floats(**chances: Fraction) -> Json:
    """One that is too small for a float also gets its digits, under its name and `_text`."""
    fields: Json = {}
    for name, chance in chances.items():
        fields[name] = float(chance)
        if chance and fields[name] < float_info.min:
            fields[f"{name}_text"] = significant(chance, float_info.dig)
    return fields


@dataclass(slots=True)
class Traced(Event):
    """One line of a trace. `depth` says how far inside other acts it happened."""

    name = "trace"
    topic: str
    text: str
    depth: int = 0

    def details(self) -> Json:
        return {"topic": self.topic, "text": self.text, "depth": self.depth}


class Listeners:
    """Who hears which events. Work that only an event needs is skipped while nobody wants it."""

    def __init__(self) -> None:
        self._callbacks: list[tuple[Callable[[Any], object], tuple[type[Event], ...]]] = []
        self._wanted: dict[type[Event], bool] = {}

    def add(self, callback: Callable[[Any], object], *kinds: type[Event]) -> Callable[[], None]:
        """Call back on these kinds of event, or on all. The result ends the subscription."""
        entry = (callback, kinds or (Event,))
        self._set([*self._callbacks, entry])
        return lambda: self._set([each for each in self._callbacks if each is not entry])

    def remove(self, callback: Callable[[Any], object]) -> None:
        self._set([each for each in self._callbacks if each[0] != callback])

    def _set(
        self, callbacks: list[tuple[Callable[[Any], object], tuple[type[Event], ...]]]
    ) -> None:
        self._callbacks, self._wanted = callbacks, {}

    @property
    def are_none(self) -> bool:
        return not self._callbacks

    def want(self, kind: type[Event]) -> bool:
        if kind not in self._wanted:
            self._wanted[kind] = any(issubclass(kind, kinds) for _, kinds in self._callbacks)
        return self._wanted[kind]

    def emit(self, event: Event) -> None:
        for callback, kinds in self._callbacks:
            if isinstance(event, kinds):
                callback(event)

    def warn(self, message: str, place: Place | None) -> None:
        self.emit(Warned(message, place))

    def announce(self, change: Change) -> None:
        if change.losses and self.want(Revised):
            self.emit(Revised(change.losses))
        if change.news and (self.want(Believed) or self.want(Dropped)):
            for formula, gained in sorted(change.news.items(), key=lambda item: item[1]):
                self.emit(Believed(formula) if gained else Dropped(formula))


def support_lines(belief: Term, support: list[Term]) -> list[str]:
    """How `expert` shows the hypotheses that a belief rests on."""
    if support == [belief]:
        return ["  a hypothesis"]
    return [f"  from {show(hypothesis)}" for hypothesis in support]
