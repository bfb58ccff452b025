"""Facts from a table, and the solutions of a condition as one."""

from typing import Any


def load(*_: Any) -> Any:
    raise NotImplementedError


def vet_load(*_: Any) -> Any:
    raise NotImplementedError


def save(*_: Any) -> Any:
    raise NotImplementedError


def vet_save(*_: Any) -> Any:
    raise NotImplementedError
