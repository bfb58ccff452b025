"""What the user's statements have changed, kept so that `undo` can take each back."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from acting.core import Core
from acting.interpreter import all_or_nothing
from kr.statements import Ask, Command, Statement
from kr.syntax import show_statement
from kr.terms import Term

_QUESTIONS = ("expect", "why", "whynot", "chance", "show", "beliefs-about", "list-asserted-wffs")


@dataclass(slots=True)
class Change:
    """What one statement did. `given_up` is what the user chose when it met a conflict."""

    label: str
    reverts: list[Callable[[], None]]
    statement: Statement | None = None
    given_up: list[Term] = field(default_factory=list)


class History:
    """`world_progress` grows when a world has seen an act, which nothing can take back."""

    def __init__(self, world_progress: Callable[[], int]) -> None:
        self.changes: list[Change] = []
        self._world_progress = world_progress
        self._random_state: tuple[Any, ...] = ()

    @contextmanager
    def recording(self, core: Core, statement: Statement, given_up: list[Term]) -> Iterator[None]:
        """All or nothing, and remembered for `undo`, unless a world sees an act meanwhile."""
        progress, was_settled = self._world_progress(), core.reasoner.settled
        rewind = self._rewinder(core)
        problem = None
        with all_or_nothing(core) as written:
            try:
                yield
            except BaseException as error:
                if progress == self._world_progress():
                    rewind()
                    raise
                problem = error
        if progress != self._world_progress():
            self.changes.clear()
            if problem:
                raise problem
            return

        def revert() -> None:
            with all_or_nothing(core):
                core.journal.undo(written)
            rewind()

        if not is_load(statement) and all(table is core.wffs for table, _ in written.values()):
            return
        if self.changes and not was_settled and not _sets_out_to_change(statement):
            # Under `br-mode auto` a question settles the conflict that an earlier statement made.
            self.changes[-1].reverts.append(revert)
        else:
            self.changes.append(Change(show_statement(statement), [revert], statement, given_up))

    def _rewinder(self, core: Core) -> Callable[[], None]:
        """A function that puts back, as it is now, what the mind's journal does not cover."""
        firings, last_act = list(core.policies.firings), core.last_act
        recent_acts, losses = list(core.recent_acts), dict(core.beliefs.given_up)
        # The generator's state is large, so changes share one copy until it moves on.
        if (state := core.random.getstate()) != self._random_state:
            self._random_state = state
        shared_state = self._random_state

        def rewind() -> None:
            core.policies.firings[:], core.last_act = firings, last_act
            core.recent_acts.clear()
            core.recent_acts.extend(recent_acts)
            core.beliefs.given_up = dict(losses)
            core.random.setstate(shared_state)

        return rewind


def is_load(statement: Statement) -> bool:
    return isinstance(statement, Command) and statement.name in ("load", "demo")


def _sets_out_to_change(statement: Statement) -> bool:
    if isinstance(statement, Command):
        return statement.name not in _QUESTIONS
    return not isinstance(statement, Ask)
