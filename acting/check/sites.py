"""Where in a statement a finding is, by the nodes of the statement's tree."""

from __future__ import annotations

from dataclasses import dataclass

from acting.check.findings import Finding
from kr.statements import Statement
from kr.syntax import Document
from kr.syntax.nodes import Application, Node, Set, Symbol, Word
from kr.terms import Term, functor_of, parts_of


@dataclass(eq=False, slots=True)
class Site:
    """A statement, with its `wffN` names spelt out, and the text that it is from.

    A fact from a table, or a prior from a network, was never written, and has no `document`.
    """

    statement: Statement
    document: Document | None

    def nodes(self, term: Term, within: Term | None = None) -> list[Node]:
        """Where a term is written, inside the first `within` if that is written too."""
        syntax = self.document and self.document.syntax_of(self.statement)
        written = syntax.terms if syntax else []
        found: list[Node] = [node for node, it in written if it == term and type(node) is not Set]
        for outer in self.nodes(within)[:1] if within is not None else ():
            found = [node for node in found if outer.start <= node.start < outer.end] or found
        # A compound with a `wffN` name in it is not the term that was written.
        shape = functor_of(term), len(parts_of(term))
        return found or [
            node for node, it in written if (functor_of(it), len(parts_of(it))) == shape
        ]

    def argument(self, term: Term, whole: Term | None) -> Node | None:
        """Where a term is an argument of the whole, after any that declares it; else inside it."""
        found, outer = self.nodes(term, whole), self.nodes(whole)[:1] if whole else []
        arguments = [each for it in outer if isinstance(it, Application) for each in it.arguments]
        return next(iter([node for node in found if node in arguments][-1:] or found), None)

    def bare(self, symbol: str) -> Node | None:
        """Where a symbol is first written without quotes."""
        symbols = (node for node in self.nodes(symbol) if isinstance(node, Symbol))
        return next((node for node in symbols if not node.is_quoted), None)

    def find(self, term: Term, within: Term | None = None) -> Node | Word | None:
        syntax = self.document and self.document.syntax_of(self.statement)
        words = [word for word in syntax.tree.words[1:] if word.text == term] if syntax else []
        found: list[Node | Word] = [*self.nodes(term, within), *words]
        return found[0] if found else None

    def finding(self, kind: str, message: str, at: Node | Word | None = None) -> Finding:
        """A finding at this node, or else at the whole statement."""
        place = self.document.place_of(at) if at and self.document else self.statement.place
        return Finding(place, kind, message)
