"""Where the commands register themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from kr.statements import Command

if TYPE_CHECKING:
    from acting.core import Core

Handler = Callable[["Core", Command], None]
F = TypeVar("F", bound=Callable[["Core", Any], None])

COMMANDS: dict[str, Handler] = {}
STATEMENTS: dict[type, Callable[[Core, Any], None]] = {}


def command(*names: str) -> Callable[[Handler], Handler]:
    """Handle the commands with these names. One that reads beliefs calls `catch_up` first."""

    def register(handler: Handler) -> Handler:
        COMMANDS.update(dict.fromkeys(names, handler))
        return handler

    return register


def statement(*kinds: type) -> Callable[[F], F]:
    """Handle the statements of these classes."""

    def register(handler: F) -> F:
        STATEMENTS.update(dict.fromkeys(kinds, handler))
        return handler

    return register
