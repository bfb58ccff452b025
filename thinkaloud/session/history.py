"""What the user's statements have changed, kept so that `undo` can take each back."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from acting.driver import Driver
from kr.statements import Loading, Statement
from kr.syntax import show_statement
from kr.terms import Term


@dataclass(slots=True)
class UndoStep:
    """What one statement did. `given_up` is what the user chose when it met a conflict."""

    label: str
    undo: Callable[[], None]
    keep: Callable[[], None] = lambda: None
    statement: Statement | None = None
    given_up: list[Term] = field(default_factory=list)


class History:
    """`world_progress` grows when a world has seen an act, which nothing can take back."""

    def __init__(self, world_progress: Callable[[], int]) -> None:
        self.changes: list[UndoStep] = []
        self._beyond_undo: list[Statement] = []
        self._world_progress = world_progress

    def record(
        self,
        driver: Driver,
        statement: Statement,
        given_up: list[Term],
        run: Callable[[Statement], None],
    ) -> None:
        """Run it all or nothing, and remember it, unless a world sees an act meanwhile."""
        progress, was_settled = self._world_progress(), driver.is_settled

        def attempt() -> BaseException | None:
            try:
                run(statement)
            except BaseException as error:
                if progress == self._world_progress():
                    raise
                return error
            return None

        count, snapshot = len(self.changes), driver.snapshot()
        undo, keep = partial(driver.restore, snapshot), partial(driver.release, snapshot)
        try:
            problem = driver.atomically(attempt)
            if progress == self._world_progress():
                # Under `br-mode auto` a question settles the conflict of an earlier statement.
                is_sequel = count and not was_settled and driver.only_asks(statement)
                if not is_sequel and (
                    isinstance(statement, Loading) or driver.has_changed(snapshot)
                ):
                    label = show_statement(statement)
                    self.changes.append(UndoStep(label, undo, keep, statement, given_up))
                else:
                    keep()
                return
        except BaseException:
            del self.changes[count:]
            undo()
            raise
        keep()
        self.forget()
        if problem:
            raise problem

    def undo(self) -> str:
        """Take back the last change, and say what it was."""
        change = self.changes.pop()
        change.undo()
        return change.label

    def statements(self) -> list[Statement]:
        """Those that changed the mind and were not taken back, from old to new."""
        return self._beyond_undo + [each.statement for each in self.changes if each.statement]

    def forget(self) -> None:
        self._beyond_undo += [each.statement for each in self.changes if each.statement]
        while self.changes:
            self.changes.pop().keep()
