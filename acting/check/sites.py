"""Where in a statement a finding is, by the nodes of the statement's tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from acting.check.findings import Finding
from kr.statements import Statement
from kr.syntax.document import Document
from kr.syntax.nodes import Application, Node, Set, Symbol, Word
from kr.syntax.passages import moved
from kr.terms import Term, functor_of, parts_of

T = TypeVar("T")


class Site:
    """A statement, with its `wffN` names spelt out, and the text that it is from.

    A fact from a table, or a prior from a network, was never written, and has no `document`.
    In an editor a site outlives a check, and so does what was worked out from it alone.
    """

    __slots__ = ("_has_findings", "_kept", "_written", "document", "statement")

    def __init__(self, statement: Statement, document: Document | None) -> None:
        self.statement = self._written = statement
        self.document = document
        self._kept: dict[object, tuple[object, Any]] = {}
        self._has_findings = False

    def kept(self, work: Callable[..., T], key: object = None, *arguments: object) -> T:
        """`work(self, *arguments)`, which is done again only for another key."""
        entry = self._kept.get(work)
        if entry is None or entry[0] != key:
            entry = self._kept[work] = key, work(self, *arguments)
        return entry[1]

    def forget(self, work: object) -> None:
        self._kept.pop(work, None)

    def restated(self, statement: Statement) -> Site:
        site = Site(self._written, self.document)
        site.statement = statement
        return site

    def move(self, lines: int) -> None:
        """It now stands so many lines below where its document has it, as do kept `findings`."""
        written = self._written
        if step := written.place.line + lines - self.statement.place.line:
            self.statement = tuple.__new__(
                type(written), (moved(written.place, lines), *written[1:])
            )
            for _, value in self._kept.values() if self._has_findings else ():
                for index, (place, *rest) in enumerate(getattr(value, "findings", ())):
                    value.findings[index] = Finding(moved(place, step), *rest)

    def nodes(self, term: Term, within: Term | None = None) -> list[Node]:
        """Where a term is written, inside the first `within` if that is written too."""
        syntax = self.document and self.document.syntax_of(self._written)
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
        syntax = self.document and self.document.syntax_of(self._written)
        words = [word for word in syntax.tree.words[1:] if word.text == term] if syntax else []
        found: list[Node | Word] = [*self.nodes(term, within), *words]
        return found[0] if found else None

    def finding_at(self, term: Term, kind: str, message: str) -> Finding:
        """A finding where a term is first written."""
        if (known := self._kept.get(key := (Site.find, term))) is None:
            node = self.find(term)
            place = self.document.place_of(node) if node and self.document else self._written.place
            known = self._kept[key] = None, place
        lines = self.statement.place.line - self._written.place.line
        return Finding(moved(known[1], lines), kind, message)

    def finding(self, kind: str, message: str, at: Node | Word | None = None) -> Finding:
        """A finding at this node, or else at the whole statement."""
        place, self._has_findings = self.statement.place, True
        if at and self.document:
            place = moved(self.document.place_of(at), place.line - self._written.place.line)
        return Finding(place, kind, message)
