"""`solutions`, `best` and `cost`."""

from typing import Any


def ask(*_: Any) -> Any:
    raise NotImplementedError


def vet(*_: Any) -> Any:
    raise NotImplementedError


def cost(*_: Any) -> Any:
    raise NotImplementedError


def saved(*_: Any) -> Any:
    raise NotImplementedError
