"""The REPL: statements typed at a terminal or sent down a pipe, to a mind alone or in a world."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from thinkaloud.repl.session import Session


def open_session(session: Session, record: str | None = None) -> int:
    """Converse in a session, which may be under way. Gives the exit status."""
    if sys.stdin is not None and sys.stdin.isatty():
        from thinkaloud.repl.terminal import converse
    else:
        from thinkaloud.repl.pipe import converse
    try:
        return converse(session, record)
    finally:
        session.close()
