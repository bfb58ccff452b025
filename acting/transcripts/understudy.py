"""A second mind that follows a first, and takes the questions that a recording would put to it.

A question leaves beliefs as they were, but the suppositions that settle it may change which proof
is found next, and so what the first mind would go on to say.
"""

from __future__ import annotations

from copy import copy
from typing import Any

from acting.mind import Mind
from acting.statements.interpreter import Interpreter
from acting.wiring import assemble


class Understudy:
    def __init__(self, mind: Mind) -> None:
        self._lead = mind._interpreter
        self._own: Interpreter | None = None
        self._learnt: list[dict[Any, Any]] = [{} for _ in self._lead.runtime.journal.states]

    def caught_up(self) -> Interpreter:
        """It is told only what differs from last time, as `undo` would tell it."""
        lead, held = self._lead.runtime, self._lead.kb.hypotheses
        self._own = self._own or assemble(0, lead.limits)
        states = zip(lead.journal.states, self._own.runtime.journal.states, strict=True)
        for at, (state, own) in enumerate(states):
            # Its `entries` would copy every hypothesis, and only the new ones need that.
            has_beliefs = getattr(state, "hypotheses", None) is held
            new = (
                {key: (each, each.age) for key, each in held.items()}
                if has_beliefs
                else state.entries()
            )
            old, self._learnt[at] = self._learnt[at], new
            for key in [key for key in old if key not in new]:
                own.restore(key, None)
            for key in [key for key, value in new.items() if key not in old or old[key] != value]:
                own.restore(key, (copy(held[key]), held[key].age) if has_beliefs else new[key])
        return self._own
