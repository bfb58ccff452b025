"""The commands of the language, each a function in one table."""

from acting.commands import (
    acts,
    chance,
    contexts,
    explaining,
    files,
    inspection,
    saved,
    settings,
    tracing,
)
from acting.commands.table import COMMANDS, STATEMENTS

__all__ = [
    "COMMANDS",
    "STATEMENTS",
    "acts",
    "chance",
    "contexts",
    "explaining",
    "files",
    "inspection",
    "saved",
    "settings",
    "tracing",
]
