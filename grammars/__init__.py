"""The Lark grammar: the one definition of the belief language's syntax."""

import os.path

with open(os.path.join(os.path.dirname(__file__), "snlog.lark"), encoding="utf-8") as _file:
    SNLOG = _file.read()

__all__: list[str] = []
