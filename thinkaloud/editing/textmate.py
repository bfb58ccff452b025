"""The TextMate grammar. Run as a module, it prints the file that the VS Code extension ships."""

from __future__ import annotations

import json

from thinkaloud.editing.colours import rules

_SCOPES = {
    "comment": "comment.line.semicolon",
    "string": "string.quoted.double",
    "command": "keyword.control",
    "logic": "keyword.other.logic",
    "operator": "keyword.operator",
    "variable": "variable.parameter",
    "number": "constant.numeric",
    "form": "support.function.builtin",
    "functor": "entity.name.function",
    "symbol": "meta.symbol",
}


def grammar() -> str:
    patterns = [{"name": f"{_SCOPES[kind]}.snlog", "match": match} for kind, match in rules()]
    whole = {
        "comment": "Written by `python -m thinkaloud.editing.textmate`.",
        "name": "SNePSLOG",
        "scopeName": "source.snlog",
        "fileTypes": ["snlog"],
        "patterns": patterns,
    }
    return json.dumps(whole, indent=2)


if __name__ == "__main__":
    print(grammar())
