"""The belief language's Lark grammar. Its opening comment says what it leaves to `kr.syntax`."""

import os.path

with open(os.path.join(os.path.dirname(__file__), "snlog.lark"), encoding="utf-8") as _file:
    SNLOG = _file.read()

__all__: list[str] = []
