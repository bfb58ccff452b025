"""Reading what follows a command of the REPL."""

from kr.errors import InputError


def count_in(argument: str, command: str) -> int:
    """The number of times that a command was asked for."""
    if not argument:
        return 1
    if not (argument.isdecimal() and len(argument) < 10 and int(argument)):
        raise InputError(
            f"`{command}` takes a number of times, as in `{command} 3`, not {argument}"
        )
    return int(argument)


def take_nothing(argument: str, command: str) -> None:
    """For a command that takes nothing."""
    if argument:
        raise InputError(f"`{command}` takes nothing after it")
