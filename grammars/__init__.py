"""The Lark grammars. The opening comment of each says what it leaves to the code that reads it."""

import os.path


def grammar(name: str) -> str:
    with open(os.path.join(os.path.dirname(__file__), f"{name}.lark"), encoding="utf-8") as file:
        return file.read()


SNLOG = grammar("snlog")

__all__: list[str] = []
