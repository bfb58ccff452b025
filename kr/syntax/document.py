"""The way back from a statement to how it was written.

>>> from kr.syntax import parse_program
>>> text = "p. Likes(ann,\\n  pet(bo))."
>>> document, statement = Document(text), parse_program(text)[1]
>>> [node.start for node, term in document.syntax_of(statement).terms if term == ("pet", "bo")]
[Position(line=2, column=3)]
"""

from __future__ import annotations

from kr.errors import ParseError, Place
from kr.limits import USUAL_LIMITS, Limits
from kr.records import NamedTuple
from kr.statements import Statement
from kr.syntax.by_grammar import scan_at
from kr.syntax.commands import StatementBuilder
from kr.syntax.nodes import Node, Position, Sentence, Word
from kr.syntax.source import Source
from kr.syntax.trees import parse_tokens
from kr.terms import Term


class Syntax(NamedTuple):
    """A statement's tree, and the term that each node stands for, in the order of writing."""

    tree: Sentence
    terms: list[tuple[Node, Term]]


class Document:
    """No statement holds a tree, and plain ones never had one, so each is parsed when wanted."""

    def __init__(
        self, text: str, file: str = "<text>", limits: Limits = USUAL_LIMITS, first_line: int = 1
    ) -> None:
        self._source = Source(text, file, limits, first_line)
        self._read: dict[Place, Syntax | None] = {}

    def syntax_of(self, statement: Statement) -> Syntax | None:
        """None for what the grammar does not read: Lisp, replies and a bare `wff3`."""
        if statement.place not in self._read:
            self._read[statement.place] = self._parse(statement.place)
        return self._read[statement.place]

    def _parse(self, place: Place) -> Syntax | None:
        source = self._source
        tokens = scan_at(source, source.offset(Position(place.line, place.column))).tokens
        terms: list[tuple[Node, Term]] = []
        try:
            tree = parse_tokens(source, tokens, "statement")
            StatementBuilder(source, place, tree, terms).statement()
        except ParseError:
            return None
        return Syntax(tree, sorted(terms, key=lambda pair: pair[0].start))

    def place_of(self, node: Node | Word) -> Place:
        return self._source.place_of(node)
