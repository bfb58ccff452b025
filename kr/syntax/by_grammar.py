"""Reading one statement or term in full: scanned, parsed to a tree, and lowered."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from kr.errors import LimitError, ParseError, Place
from kr.statements import ListTerms, Statement
from kr.syntax.commands import StatementBuilder
from kr.syntax.dialogue import read_replies
from kr.syntax.formulas import TermBuilder
from kr.syntax.lisp import read_lisp, starts_lisp
from kr.syntax.scanner import (
    Scanned,
    Token,
    offset_of,
    scan_older_reading,
    scan_statement,
    scan_term,
)
from kr.syntax.source import Source, skip_gap
from kr.syntax.trees import parse_tokens
from kr.terms import Term

# Python's own stack is the last limit, when `nesting` has been raised far.
_PAST_THE_STACK = "this is nested too deep for Python"


def read_term(source: Source, takes_given: bool) -> Term:
    tokens = scan_term(source).tokens
    if not tokens:
        raise source.error("expected a term, but there is nothing here", 0)
    tree = parse_tokens(source, tokens, "term")
    if tree.ending and tree.ending.text != ".":
        raise source.error(f"expected only a term; leave out the `{tree.ending.text}`", tree.ending)
    terms, node = TermBuilder(source), tree.parts[0]
    try:
        return terms.conditional(node, terms.term) if takes_given else terms.term(node)
    except RecursionError:
        raise LimitError(_PAST_THE_STACK, source.place(0)) from None


def scan_all(source: Source) -> Iterator[tuple[int, Scanned]]:
    """Where each statement starts, and its tokens. An escape to Lisp has none."""
    offset = 0
    while (offset := skip_gap(source, offset)) < len(source.text):
        if starts_lisp(source.text, offset):
            lisp = read_lisp(source, offset)
            scanned = Scanned([], lisp.end, lisp.unfinished)
        else:
            scanned = scan_at(source, offset)
        yield offset, scanned
        offset = scanned.end


def scan_at(source: Source, start: int) -> Scanned:
    """The statement that starts at this offset. What parses as a formula is no command."""
    if formula := scan_older_reading(source, start):
        with suppress(ParseError):
            _statement(source, formula.tokens)
            return formula
    return scan_statement(source, start)


def take_statement(
    source: Source, start: int, statements: list[Statement], errors: list[ParseError]
) -> int:
    """Append the statement at this offset, or its error, and say where to go on."""
    if starts_lisp(source.text, start):
        lisp = read_lisp(source, start)
        statements += lisp.statements
        if lisp.unfinished:
            closer = "`^^` or a `)`" if source.text.startswith("^^", start) else "a `)`"
            errors.append(source.error(f"this Lisp never ends: {closer} is missing", start))
        return lisp.end
    if source.text.startswith(("#", "%", "//", "/*", "--"), start):
        from kr.syntax.mistakes import foreign_comment

        error, end = foreign_comment(source, start)
        errors.append(error)
        return end
    if replies := read_replies(source, start):
        statements.append(replies[0])
        return replies[1]
    scanned = scan_at(source, start)
    try:
        if scanned.tokens:
            statements.append(_statement(source, scanned.tokens))
    except ParseError as error:
        errors.append(error)
    return scanned.end


def _statement(source: Source, tokens: list[Token]) -> Statement:
    first = tokens[0]
    place = Place(*source.place(offset_of(first))[:4], *tokens[-1].end)
    if len(tokens) == 1 and first.startswith("wff") and first[3:].isdecimal():
        return ListTerms(place, (first.value,), "describe-terms")
    tree = parse_tokens(source, tokens, "statement")
    try:
        return StatementBuilder(source, place, tree).statement()
    except RecursionError:
        raise LimitError(_PAST_THE_STACK, place) from None
