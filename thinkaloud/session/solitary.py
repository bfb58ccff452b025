"""A session with a mind that has no world."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from acting.driver import Driver
from acting.events import Event, Warned
from acting.mind import Mind
from acting.transcripts.logbook import Logbook
from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits
from kr.statements import Clear, Loading, Statement
from kr.syntax import show_statement
from kr.terms import Term
from thinkaloud.session.base import Session
from thinkaloud.session.events import Emit
from thinkaloud.session.history import UndoStep
from thinkaloud.session.wording import SHOWN, counted


class SolitarySession(Session):
    def __init__(
        self, listener: Emit, files: Sequence[str] = (), seed: int = 0, limits: Limits | None = None
    ) -> None:
        super().__init__(listener, files)
        self._blank_mind = partial(Mind, seed=seed, limits=limits)
        self._is_muted = False
        self._mind = self._new_mind()
        self.log = Logbook(lambda: self._mind, seed)
        # A file that would not load is the one most likely to be mended before a `reload`.
        self._failed_load: Statement | None = None

    @property
    def mind(self) -> Mind:
        return self._mind

    @property
    def name(self) -> str:
        return "mind"

    def invitation(self) -> str:
        return "Tell me something, such as `Owl(hoot).`, then ask: `Owl(?who)?`"

    def _run(self, statement: Statement, given_up: Sequence[Term] = ()) -> None:
        if isinstance(statement, Loading):
            self._failed_load = statement
        super()._run(statement, given_up)
        if isinstance(statement, Loading):
            self._failed_load = None

    def _reload(self, argument: str) -> None:
        """Start a new mind on the files as they are now, and repeat what was typed to the old."""
        if argument not in ("", "fresh"):
            raise InputError("`reload` takes nothing, or `fresh`; for one more file, use `load`")
        before = self._mind, self.history.changes, self._failed_load
        repeats = self._to_repeat(only_loads=bool(argument))
        loaded = [each.file for each, _ in repeats if isinstance(each, Loading)]
        if not (self._files or loaded or argument):
            self._note("There is nothing to reload: no file has been loaded.")
            return

        def revert() -> None:
            self._mind, self.history.changes, self._failed_load = before

        try:
            self._mind, self.history.changes = self._new_mind(), []
            self._begin()
            repeated = sum(self._repeat(*each) for each in repeats)
        except BaseException:
            revert()
            self.log.strike_out()
            raise
        self.history.changes.append(UndoStep("reload", revert))
        files = ", ".join(dict.fromkeys([*self._files, *loaded]))
        typed = f", and kept {counted(repeated, 'statement')} of yours" if repeated else ""
        self._note(f"Reloaded {files}{typed}." if files else "This is a new mind.")

    def _to_repeat(self, only_loads: bool) -> list[tuple[Statement, list[Term]]]:
        repeats: list[tuple[Statement, list[Term]]] = []
        for change in self.history.changes:
            statement = change.statement
            if isinstance(statement, Clear) and statement.word == "clearkb":
                # Whoever clears the mind and then reloads wants the files back.
                repeats = [each for each in repeats if isinstance(each[0], Loading)]
            elif statement and (isinstance(statement, Loading) or not only_loads):
                repeats.append((statement, change.given_up))
        return repeats + ([(self._failed_load, [])] if self._failed_load else [])

    def _repeat(self, statement: Statement, given_up: list[Term]) -> bool:
        """Run a statement again. True if it was typed, rather than a file, and still holds good."""
        if isinstance(statement, Loading):
            self._run(statement, given_up)
            return False
        self._is_muted = True
        try:
            self._run(statement, given_up)
        except ThinkaloudError as error:
            message = f"`{show_statement(statement)}` is left out: {error.message}"
            self._emit(Warned(message, statement.place))
            return False
        finally:
            self._is_muted = False
        return True

    def _new_mind(self) -> Mind:
        mind = self._blank_mind()
        mind.subscribe(self._show, *SHOWN)
        if self.is_sealed:
            files, old = Driver(mind).files, self.driver.files
            files.sealed, files.sources, files.loads = True, dict(old.sources), dict(old.loads)
        return mind

    def _show(self, event: Event) -> None:
        if not self._is_muted:
            self._emit(event)
