"""What `%load_ext thinkaloud` adds to IPython."""

from __future__ import annotations

import keyword
import traceback
from collections.abc import Sequence
from functools import partial
from typing import Any

from IPython.core.completer import (
    CompletionContext,
    SimpleCompletion,
    SimpleMatcherResult,
    context_matcher,
)
from IPython.core.error import UsageError
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from acting.mind import Mind
from acting.worlds.episode import Episode
from kr.errors import ThinkaloudError
from thinkaloud.notebook.cells import CellSession, session_of
from thinkaloud.notebook.display import DRAWERS
from thinkaloud.repl.completion import StatementCompleter
from thinkaloud.views.output import printable

_USUAL_NAME = "mind"
_MAGIC = "%%snlog"


def load(shell: Any) -> None:
    """A `mind` that is there already is kept."""

    def snlog(line: str, cell: str) -> None:
        """Run statements in the mind called `mind`, or in the mind or episode that is named.

        The commands of the REPL work too: try `help`. A cell that fails changes nothing.
        """
        name = _name_in(line)
        session = _session(shell, name)
        stop = session.run_cell(cell, f"<cell {_cell_number(shell)}>")
        # `reload` makes a new mind.
        shell.user_ns[name] = session.subject
        if stop is not None:
            vars(stop)["_render_traceback_"] = partial(_told, stop, shell, [stop.__context__])
            raise stop.with_traceback(None)

    shell.register_magic_function(snlog, "cell")
    matcher = context_matcher(identifier="thinkaloud")(lambda at: _completions(shell, at))
    shell.Completer.custom_matchers.append(matcher)
    for kind, draw in DRAWERS.items():
        shell.display_formatter.mimebundle_formatter.for_type(kind, draw)
    ThinkaloudError._render_traceback_ = lambda error: (  # type: ignore[attr-defined]
        _told(error, shell, [error.__context__, error])
    )
    if isinstance(mind := shell.user_ns.setdefault(_USUAL_NAME, Mind()), Mind):
        session_of(mind)


def _name_in(line: str) -> str:
    return line.strip() or _USUAL_NAME


def _session(shell: Any, name: str) -> CellSession:
    if not name.isidentifier() or keyword.iskeyword(name):
        raise UsageError(
            f"{_MAGIC} takes only the name of a mind or an episode; "
            "statements begin on the next line"
        )
    if name not in shell.user_ns and name != _USUAL_NAME:
        raise UsageError(f"there is no `{name}`; make it first, as in `{name} = Mind()`")
    subject = shell.user_ns[name] if name in shell.user_ns else Mind()
    if not isinstance(subject, Mind | Episode):
        raise UsageError(
            f"`{name}` is of the type {type(subject).__name__}, not a Mind or an Episode; "
            f"name one after {_MAGIC}"
        )
    return session_of(subject)


def _cell_number(shell: Any) -> int:
    """The number beside the cell. Versions of IPython differ on when they count a cell."""
    return len(shell.history_manager.input_hist_raw) - 1


def _told(stop: BaseException, shell: Any, traced: Sequence[BaseException | None]) -> list[str]:
    """In place of a traceback: the message, and the last line of the user's in each of `traced`."""
    lines = ["Interrupted." if isinstance(stop, KeyboardInterrupt) else str(stop)]
    for error in filter(None, traced):
        frames = traceback.walk_tb(error.__traceback__)
        theirs = [each for each in frames if each[0].f_globals is shell.user_global_ns]
        for call in traceback.StackSummary.extract(theirs[-1:]):
            lines.append(f"From line {call.lineno} of a cell: {call.line}")
    return [*map(printable, (*lines, *getattr(stop, "__notes__", ())))]


def _completions(shell: Any, context: CompletionContext) -> SimpleMatcherResult:
    magic, _, name = context.full_text.lstrip().partition("\n")[0].partition(" ")
    subject = shell.user_ns.get(_name_in(name))
    if magic != _MAGIC or not context.cursor_line or not isinstance(subject, Mind | Episode):
        return {"completions": []}
    typed, completer = context.text_until_cursor, StatementCompleter(session_of(subject))
    found = list(completer.get_completions(Document(typed), CompleteEvent()))
    return {
        "completions": [SimpleCompletion(each.text) for each in found],
        "matched_fragment": typed[len(typed) + found[0].start_position :] if found else "",
        "suppress": True,
    }
