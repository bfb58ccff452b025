"""The condition that leaves presumptions out."""

from typing import Any


def certain(*_: Any) -> Any:
    raise NotImplementedError
