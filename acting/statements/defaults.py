"""The statements about defaults."""

from typing import Any


def normally(*_: Any) -> Any:
    raise NotImplementedError


def prefer(*_: Any) -> Any:
    raise NotImplementedError


def abandon(*_: Any) -> Any:
    raise NotImplementedError


def saved(*_: Any) -> Any:
    raise NotImplementedError
