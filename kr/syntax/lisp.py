"""The Lisp in SNePS files. It is read only far enough to skip it, or to see two known forms."""

from __future__ import annotations

import re
from collections.abc import Iterator

from kr.errors import Place
from kr.records import NamedTuple
from kr.statements import Attach, Fluent, Skipped, Statement
from kr.syntax.source import Source

_TOKEN = (
    r"(?s)(?P<gap>\s+|;[^\n]*|#\|.*?(?:\|#|\Z)|#[+-][\w:-]+|#[!'.]|['`,@])"
    r'|\^\^|[()]|"(?:[^"\\]|\\.)*+"?|(?:#\\.|\|[^|\n]*\||[^\s()";])++'
)
_LONGEST_NAME = 40
_DEFINITIONS = (["defun"], ["defmacro"], ["define-primaction"])
# The functions of SNePS that make terms, and so use up `wffN` names.
_BUILDERS = frozenset({"tell", "ask", "askwh", "assert", "add", "build", "deduce", "perform"})


class Lisp(NamedTuple):
    """The statements of one escape to Lisp. It is `unfinished` if the text ran out inside it."""

    statements: list[Statement]
    end: int
    unfinished: bool = False


def starts_lisp(text: str, offset: int) -> bool:
    """Whether Lisp starts here. A `%` before prose is somebody's idea of a comment instead."""
    if text[offset] == "%":
        return bool(re.compile(r"% *\(|%[^\s%]+ *(;|$)", re.MULTILINE).match(text, offset))
    return text[offset] == "^"


def read_lisp(source: Source, start: int) -> Lisp:
    """Read `^form`, `%form` or `^^ form ... ^^`."""
    is_block = source.text.startswith("^^", start)
    statements: list[Statement] = []
    form: list[str] = []
    depth, form_start = 0, start
    for token in _tokens(source.text, start + 1 + is_block):
        if token[0] == "^^" and not depth:
            return Lisp(statements, token.end())
        if is_block and not form:
            form_start = token.start()
        form.append(token[0])
        depth += (token[0] == "(") - (token[0] == ")")
        if depth <= 0:
            statements.append(_understand(form, source.place(form_start, token.end())))
            if not is_block:
                return Lisp(statements, token.end() + source.text.startswith(".", token.end()))
            form, depth = [], 0
    return Lisp(statements, len(source.text), unfinished=True)


def _tokens(text: str, start: int) -> Iterator[re.Match[str]]:
    return (token for token in re.compile(_TOKEN).finditer(text, start) if not token["gap"])


def _understand(form: list[str], place: Place) -> Statement:
    # A symbol may carry a package, `snip::*fluents*`, and bars that keep its case, `|In|`.
    words = [word.rpartition(":")[2].strip('|"') for word in form if word not in ("(", ")")]
    head = [word.lower() for word in words[:2]]
    if head in (["setf", "*fluents*"], ["setq", "*fluents*"], ["defparameter", "*fluents*"]):
        names = words[3:] if words[2:3] in (["list"], ["quote"]) else words[2:]
        if names and names != ["nil"]:
            return Fluent(place, tuple(names))
    if head[:1] == ["attach-primaction"]:
        return Attach(place, tuple(words[1:]))
    name = words[0][:_LONGEST_NAME] if words and words[0].isprintable() else ""
    shown = f"({name} ...)" if form[0] == "(" else name
    makes_terms = head[:1] not in _DEFINITIONS and any(word.lower() in _BUILDERS for word in words)
    return Skipped(place, f"Lisp is not run, so `{shown}` is skipped", makes_terms)
