"""`check`, for the command line and the REPL: what counts as given, and what was typed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import domains
from acting.check import Given, Rehearsal, check
from acting.check.worlds import given_by, likeliest, needs_a_body, plans_with
from acting.transcripts.logbook import Entry
from kr.limits import Limits
from kr.statements import Statement
from kr.syntax import Document


def new_rehearsal(limits: Limits) -> Rehearsal:
    """One that can load the files of every shipped world."""
    agents = Path(domains.__file__).parent.rglob("*.snlog")
    return Rehearsal(limits, sorted({file.parent for file in agents}))


def given_to(
    program: Rehearsal, world: str | None, options: Mapping[str, Any] | None = None
) -> Given:
    """What the named world supplies, or else the shipped one that the program seems made for."""
    if world:
        return _given_by(world, options)
    missing, described = needs_a_body(program), plans_with(program)
    if not missing and not described:
        return Given()

    from domains.pddl.names import REACH_GOAL
    from domains.registry import SHIPPED, make_world

    if REACH_GOAL in missing:
        return _given_by("pddl")
    # The acts of the PDDL world are those of whatever problem it is given, so they are no clue.
    fixed = {name: make_world(name) for name in SHIPPED if name != "pddl"}
    guesses = list(map(_given_by, likeliest(fixed, missing or described)))
    # An act that is only described can be performed with no world at all.
    if not missing or not guesses:
        guesses.insert(0, Given())
    return min(guesses, key=lambda given: len(check(program, given)))


def _given_by(world: str, options: Mapping[str, Any] | None = None) -> Given:
    from domains.registry import find_spec

    spec = find_spec(world)
    return given_by(spec.make(options or spec.fullest, name=world))


def as_typed(
    statements: Iterable[Statement], entries: Sequence[Entry], limits: Limits
) -> Iterator[tuple[Statement, Document]]:
    """Each statement with the text of the entry that it was part of."""
    documents: dict[tuple[str, int], Document] = {}
    for entry in entries:
        lines = range(entry.line, entry.line + entry.text.count("\n") + 1)
        document = Document(entry.text, entry.file, limits, entry.line)
        documents |= {(entry.file, line): document for line in lines if entry.text}
    for statement in statements:
        file, line, _, text, *_ = statement.place
        # An entry that Ctrl-C cut short is not kept, though its first statements are.
        yield statement, documents.get((file, line)) or Document(text, file, limits, line)


def verdict(count: int) -> str:
    return f"{count or 'No'} likely mistake{'s' * (count != 1)} found."
