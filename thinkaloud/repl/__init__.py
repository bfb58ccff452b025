"""The REPL: statements typed at a terminal or sent down a pipe, to a mind alone or in a world."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from kr.limits import Limits
from thinkaloud.output import Output

if TYPE_CHECKING:
    from acting.worlds.episode import Episode
    from thinkaloud.repl.session import Session

__all__ = ["open_mind", "open_new_game", "open_session"]


def open_mind(files: Sequence[str], output: Output, seed: int, limits: Limits) -> int:
    """Converse with a new mind that has run these files. Gives the exit status."""
    from thinkaloud.repl.solitary import SolitarySession

    return open_session(SolitarySession(files, output, seed, limits))


def open_new_game(new_episode: Callable[[], Episode], files: Sequence[str], output: Output) -> int:
    """Converse inside a game from its start, with an agent that has also run these files."""
    from thinkaloud.repl.game import GameSession

    return open_session(GameSession(new_episode(), output, files, new_episode))


def open_session(session: Session) -> int:
    """Converse in a session, which may be under way. Gives the exit status."""
    if sys.stdin is not None and sys.stdin.isatty():
        from thinkaloud.repl.terminal import converse
    else:
        from thinkaloud.repl.pipe import converse
    try:
        return converse(session)
    finally:
        session.close()
