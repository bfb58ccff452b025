"""What the shipped worlds give their agents, found once. No other world's Python is ever run."""

from __future__ import annotations

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import domains
from acting.check import Finding, Given, Rehearsal, check
from acting.check.worlds import likeliest, needs_a_body, plans_with
from thinkaloud.session.checking import given_to

if TYPE_CHECKING:
    from acting.worlds.world import World


@cache
def library() -> list[Path]:
    return sorted({file.parent for file in Path(domains.__file__).parent.rglob("*.snlog")})


def verdict_on(program: Rehearsal) -> tuple[Given, list[Finding]]:
    """The world that `check` would take the program to be for, and what it would find."""
    missing, described = needs_a_body(program), plans_with(program)
    names: list[str] = []
    if missing or described:
        from domains.pddl.names import REACH_GOAL

        names = ["pddl"] if REACH_GOAL in missing else likeliest(_worlds(), missing or described)
    guesses = [Given()] * (not missing or not names) + [_given_by(name) for name in names]
    return min(((each, check(program, each)) for each in guesses), key=lambda pair: len(pair[1]))


@cache
def _worlds() -> dict[str, World]:
    from domains.registry import SHIPPED, make_world

    return {name: make_world(name) for name in SHIPPED if name != "pddl"}


@cache
def _given_by(world: str) -> Given:
    return given_to(Rehearsal(), world)
