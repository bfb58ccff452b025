"""`check`, for the command line and the REPL: what counts as given, and what was typed."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import domains
from acting.check import Finding, Given, Rehearsal, check
from acting.check.worlds import given_by, likeliest, needs_a_body, plans_with
from acting.transcripts.logbook import Entry
from kr.limits import Limits
from kr.statements import Statement
from kr.syntax.document import Document

if TYPE_CHECKING:
    from acting.worlds.world import World


@cache
def shipped_folders() -> list[Path]:
    return sorted({file.parent for file in Path(domains.__file__).parent.rglob("*.snlog")})


def new_rehearsal(limits: Limits) -> Rehearsal:
    """One that can load the files of every shipped world."""
    return Rehearsal(limits, shipped_folders())


def given_to(
    program: Rehearsal, world: str | None, options: Mapping[str, Any] | None = None
) -> Given:
    """What the named world supplies, or else the shipped one that the program seems made for."""
    if world:
        return _given_by(world, options)
    guesses = _guesses(program)
    return best_guess(program)[0] if guesses[1:] else guesses[0]


def best_guess(program: Rehearsal) -> tuple[Given, list[Finding]]:
    """The shipped world that leaves the fewest findings, and those. No other's Python is run."""
    verdicts = ((each, check(program, each)) for each in _guesses(program))
    return min(verdicts, key=lambda pair: len(pair[1]))


def _guesses(program: Rehearsal) -> list[Given]:
    missing, described = needs_a_body(program), plans_with(program)
    names: list[str] = []
    if missing or described:
        from domains.pddl.names import REACH_GOAL

        names = ["pddl"] if REACH_GOAL in missing else likeliest(_fixed(), missing or described)
    # An act that is only described can be performed with no world at all.
    return [Given()] * (not missing or not names) + [*map(_given_by_shipped, names)]


@cache
def _fixed() -> dict[str, World]:
    """The acts of the PDDL world are those of whatever problem it is given, so they are no clue."""
    from domains.registry import SHIPPED, make_world

    return {name: make_world(name) for name in SHIPPED if name != "pddl"}


@cache
def _given_by_shipped(world: str) -> Given:
    return _given_by(world)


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
