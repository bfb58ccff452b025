"""The conditions `Solution` and `Best`."""

from typing import Any


def solution(*_: Any) -> Any:
    raise NotImplementedError


def best(*_: Any) -> Any:
    raise NotImplementedError
