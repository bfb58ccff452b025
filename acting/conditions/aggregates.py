"""Conditions on all the solutions of another."""

from typing import Any


def collect(*_: Any) -> Any:
    raise NotImplementedError


def least(*_: Any) -> Any:
    raise NotImplementedError


def most(*_: Any) -> Any:
    raise NotImplementedError
