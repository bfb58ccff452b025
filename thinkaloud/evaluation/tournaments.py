"""Scoring agents from Python, as `thinkaloud evaluate` does from a shell."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from typing import Any

from domains.registry import find_spec
from kr.errors import InputError
from kr.limits import Limits
from thinkaloud.evaluation.backends import local_backend
from thinkaloud.evaluation.games import Tournament, enter, settings_for
from thinkaloud.evaluation.report import Report
from thinkaloud.evaluation.scoresheet import Scoresheet

_WORST_NAMED = 3


def evaluate(
    world: str,
    *agents: str | os.PathLike[str],
    options: Mapping[str, Any] | None = None,
    episodes: int = 100,
    seed: int = 0,
    max_actions: int | None = None,
    timeout: float = 300,
    jobs: int | None = None,
    limits: Limits | None = None,
) -> Report:
    """Score the world's own agent, or another, or compare two on the same games."""
    if not isinstance(world, str):
        raise InputError("other processes play the games, so name the world, as in 'file.py:SPEC'")
    if len(agents) > 2:
        raise InputError(f"give one agent, or two to compare, not {len(agents)}")
    if episodes < 1 or not timeout > 0 or (jobs is not None and jobs < 1):
        raise InputError("episodes, timeout and jobs must each be more than 0")
    started, limits, options = time.monotonic(), limits or Limits(), options or {}
    spec = find_spec(world)
    made = spec.make(options, limits=limits, name=world)
    typed = [f"{name}={_as_typed(value)}" for name, value in options.items()]
    settings = settings_for(made, typed, max_actions, limits)
    contestants = enter([os.fspath(each) for each in agents], made, limits)
    tournament = Tournament(contestants, settings, seed, episodes, (), spec.figures is not None)
    sheet = Scoresheet(tournament)
    with local_backend(jobs) as backend:
        for number, result in backend.play(enumerate(tournament), timeout, lambda: False):
            sheet.record(number, result)
    return Report(sheet, _WORST_NAMED, time.monotonic() - started)


def _as_typed(value: object) -> str:
    return str(value) if isinstance(value, str | os.PathLike) else json.dumps(value, default=str)
