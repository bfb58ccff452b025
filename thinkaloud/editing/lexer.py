"""The Pygments lexer. Pygments imports every plug-in to find one, so this imports little."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pygments.lexer import Lexer
from pygments.token import Comment, Keyword, Name, Number, Operator, Punctuation, String, Whitespace

_TYPES = {
    "comment": Comment.Single,
    "string": String.Double,
    "command": Keyword,
    "logic": Operator.Word,
    "operator": Operator,
    "variable": Name.Variable,
    "number": Number,
    "form": Name.Builtin,
    "functor": Name.Function,
    "symbol": Name,
    "plain": Punctuation,
}


class SnlogLexer(Lexer):
    """For the belief language of thinkaloud, which is SNePSLOG with additions."""

    name = "SNePSLOG"
    aliases = ("snlog", "snepslog")
    filenames = ("*.snlog",)
    mimetypes = ("text/x-snlog",)

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        from thinkaloud.editing.colours import tokens

        for line in re.finditer(r".+\n?|\n", text):
            for start, kind, piece in tokens(line[0]):
                yield line.start() + start, Whitespace if piece.isspace() else _TYPES[kind], piece
