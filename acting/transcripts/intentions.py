"""What a mind is about, as a transcript has it: the aims behind an action, and its plans."""

from __future__ import annotations

from contextlib import suppress
from itertools import groupby, islice

from acting.causes import Cause
from acting.conditions.solver import Conditions
from acting.events import Json
from acting.explaining.conditions import ConditionEnglish
from acting.planned import Pursued
from acting.transcripts.names import FileNames
from acting.transcripts.understudy import Understudy
from kr.errors import InputError
from kr.excerpts import shortened
from kr.explanation.english import English
from kr.syntax import show
from kr.terms import TESTS, Term, conjuncts, functor_of, row_of

_MOST_AIMS = 12


class Intentions:
    def __init__(self, conditions: Conditions, understudy: Understudy, names: FileNames) -> None:
        self._conditions, self._understudy, self._names = conditions, understudy, names
        self._aims: list[Json] = []
        self._ids: dict[object, int] = {}
        self._count = 0

    def aims(self, act: Cause | None) -> list[Json | None]:
        """The innermost links above an act, outermost first. None is for one that is as it was."""
        english = ConditionEnglish(self._conditions)
        links = islice(act.upward(), _MOST_AIMS) if act else ()
        alike = groupby(self._aim(link, english) for link in links)
        aims = [aim for aim, _ in alike if aim["text"] or "because" in aim][::-1]
        before, self._aims = self._aims, aims
        return [None if [aim] == before[at : at + 1] else aim for at, aim in enumerate(aims)]

    def plan(self, event: Pursued) -> Json:
        """The fields of a `plan` event. Only the first of a plan has its steps."""
        fields: Json = {}
        if event.plan not in self._ids:
            self._ids[event.plan], self._count = self._count, self._count + 1
            aim, steps = event.plan(self._understudy.caught_up().conditions, not event.done)
            fields = {"aim": aim, "steps": [{"act": a, "purpose": p} for a, p in steps]}
        fields = {"id": self._ids[event.plan], **fields, **event.details()}
        if event.is_over:
            del self._ids[event.plan]
        return fields

    def _aim(self, link: Cause, english: English) -> Json:
        grounds: list[Term] = []
        # A case that was never tried may have a sum that cannot be done.
        with suppress(InputError):
            grounds = [] if link.grounds is None else conjuncts(link.grounds)
        grounds = [each for each in grounds if functor_of(each) not in TESTS]
        place = link.origin and link.origin.place
        optional = {
            "place": place and f"{self._names[place.file]}:{place.line}",
            "because": grounds and english.joined(grounds),
            "formulas": [show(shortened(each)) for each in grounds],
        }
        subject = row_of(link.term)[1] if link.kind == "step" else link.term
        text = english.name(subject) if link.kind == "act" else english.clause(subject)
        given = {name: value for name, value in optional.items() if value}
        return {"kind": link.kind, "text": "" if link.kind == "choice" else text, **given}
