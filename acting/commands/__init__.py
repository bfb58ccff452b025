"""The commands of the language, each a function in one table."""

from acting.commands import acts, files, settings
from acting.commands.table import COMMANDS, STATEMENTS

__all__ = ["COMMANDS", "STATEMENTS", "acts", "files", "settings"]
