"""How each event reads as text."""

# No postponed annotations here: `register` would compile each, at every start.
from functools import singledispatch

from acting.answers import Explanation
from acting.events import (
    PRESUMABLY,
    Answered,
    Event,
    Inferred,
    Listed,
    Revised,
    Said,
    Traced,
    Warned,
    Weighed,
    support_lines,
)
from acting.planned import Planned, Searching
from acting.solutions import Progress, Solution
from acting.worked import WorkedChance
from kr.figures import figure, span
from kr.syntax import show
from kr.terms import GIVEN

# The events that `run` and the REPL print.
SHOWN: tuple[type[Event], ...] = (
    Answered,
    Explanation,
    Inferred,
    Listed,
    Planned,
    Progress,
    Revised,
    Said,
    Searching,
    Solution,
    Traced,
    Warned,
    Weighed,
    WorkedChance,
)

# Why a game stopped, where its outcome does not say.
STOPS = {
    "main": "main() ended before the game did.",
    "max-actions": "Play stopped at the limit on actions.",
    "person": "The recording was stopped here.",
}


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def clipped(text: str, most: int) -> str:
    return text[:most] + "..." * (len(text) > most)


def result_line(outcome: str, score: str, actions: int) -> str:
    return f"Outcome: {outcome}. Score {score} after {counted(actions, 'action')}."


@singledispatch
def words_for(event: Event) -> list[str]:
    """The lines to print for an event."""
    return [" ".join([event.name, *map(str, event.details().values())])]


@words_for.register
def _said(event: Said | WorkedChance) -> list[str]:
    return [event.text]


@words_for.register
def _explained(event: Explanation) -> list[str]:
    return [event.short]


@words_for.register
def _answered(event: Answered) -> list[str]:
    question = event.question
    if not event.answers:
        sought = "known to be false" if not question.positive else "believed"
        if question.positive and question.negative:
            return [f"I don't know: {show(question.formula)}"]
        return [f"No instance is {sought}: {show(question.formula)}"]
    if question.show_bindings and event.answers[0][1]:
        lines = [
            ", ".join(f"?{name.name} = {show(value)}" for name, value in bindings.items())
            for _, bindings in event.answers
        ]
    else:
        lines = [show(answer) for answer, _ in event.answers]
    if presumed := set(event.presumed or ()):
        marks = (PRESUMABLY * (answer in presumed) for answer, _ in event.answers)
        lines = [line + mark for line, mark in zip(lines, marks, strict=True)]
    if event.supports is None:
        return lines
    rows = zip(lines, event.answers, event.supports, strict=True)
    return [each for line, (term, _), why in rows for each in (line, *support_lines(term, why))]


@words_for.register
def _inferred(event: Inferred) -> list[str]:
    presumed = set(event.presumed or ())
    return [f"So {show(term)}{PRESUMABLY * (term in presumed)}" for term in event.terms]


@words_for.register
def _listed(event: Listed) -> list[str]:
    return list(event.lines)


@words_for.register
def _revised(event: Revised) -> list[str]:
    lines = []
    for loss in event.losses:
        others = loss.rivals
        reason = "which conflicts with:" if others else "which cannot be true"
        lines += [f"I give up {show(loss.hypothesis.formula)}, {reason}"]
        lines += [f"  {each}" for each in others]
    return lines


@words_for.register
def _solution(event: Solution) -> list[str]:
    if event.chance is not None:
        listed = str(event) or "no instance is true"
        return [f"Likeliest, with a chance of {figure(event.chance)}: {listed}"]
    listed = str(event) or "no instance need be true"
    if event.cost is None:
        more = "There are more. Ask with a number, or with `solutions all`."
        return [f"Solution {event.number}: {listed}", *[more] * event.has_more]
    if event.proven:
        return [f"Best, at a cost of {show(event.cost)}: {listed}"]
    return [f"Best so far, at a cost of {show(event.cost)}: {listed}", f"Unproven: {event.stopped}"]


@words_for.register
def _planned(event: Planned) -> list[str]:
    return str(event).split("\n")


@words_for.register
def _searching(event: Searching) -> list[str]:
    return [f"Still planning; I have looked at {event.states:,} states."]


@words_for.register
def _progress(event: Progress) -> list[str]:
    return [f"Still searching; the least cost so far is {show(event.cost)}."]


@words_for.register
def _traced(event: Traced) -> list[str]:
    return ["  " * event.depth + event.text]


@words_for.register
def _warned(event: Warned) -> list[str]:
    where = f"{event.place}:{event.place.column}: " if event.place else ""
    return [f"{where}warning: {event.message}"]


@words_for.register
def _weighed(event: Weighed) -> list[str]:
    asked = event.term if event.given is None else (GIVEN, event.term, event.given)
    remark = ": the priors do not narrow it" * (event.bounds.low == 0 and event.bounds.high == 1)
    return [f"The chance of {show(asked)} is {span(*event.bounds)}{remark}"]
