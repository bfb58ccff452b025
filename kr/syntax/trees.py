"""From tokens to a typed tree. The method for each rule is called as that rule is reduced."""

from __future__ import annotations

from operator import attrgetter
from typing import Any

from kr.syntax import nodes
from kr.syntax.lalr import Stuck, parse
from kr.syntax.lexicon import unquote
from kr.syntax.nodes import Brackets, Node, Sentence, Word
from kr.syntax.scanner import Token
from kr.syntax.source import Source
from kr.syntax.tables import parse_table

_terminal_of = attrgetter("type")


def parse_tokens(source: Source, tokens: list[Token], rule: str) -> Sentence:
    try:
        kind, children = parse(parse_table(), rule, [*map(_terminal_of, tokens)], tokens, _build)
    except Stuck as stuck:
        from kr.syntax.mistakes import diagnose

        raise diagnose(source, tokens, stuck.accepted, stuck.expected) from None
    words: list[Word] = []
    parts: list[Node] = []
    child: Token | Node | list[Node] | None
    for child in children:
        if isinstance(child, Token):
            words.append(_word(child))
        elif isinstance(child, list):
            parts += child
        elif isinstance(child, tuple):
            parts.append(child)
    ending = words.pop() if tokens[-1].type == "END" else None
    start, end = tokens[0].start, tokens[-1].end
    return Sentence(start, end, kind, tuple(words), tuple(parts), ending)


def _word(token: Token) -> Word:
    return Word(token.start, token.end, token.value, token.type)


def _name(token: Token) -> nodes.Symbol | nodes.Variable:
    if token.type == "NAME":
        return nodes.Symbol(token.start, token.end, token.value)
    if token.type == "VARIABLE":
        return nodes.Variable(token.start, token.end, token[1:])
    return nodes.Symbol(token.start, token.end, unquote(token), is_quoted=True)


def _build(name: str, children: list[Any]) -> object:
    """Only the rule for a whole statement or term has no method."""
    method = getattr(_BUILDER, name, None)
    return (name, children) if method is None else method(children)


class _Builder:
    def formulas(self, listed: list[Node]) -> list[Node]:
        return listed

    def name(self, tokens: list[Token]) -> Node:
        return _name(tokens[0])

    def numeral(self, tokens: list[Token]) -> Node:
        return nodes.Numeral(tokens[0].start, tokens[0].end, tokens[0].value)

    def application(self, parts: tuple[Token, Token, list[Node] | None, Token]) -> Node:
        functor, _, inside, closer = parts
        return nodes.Application(functor.start, closer.end, _name(functor), tuple(inside or ()))

    def set(self, parts: tuple[Token, list[Node] | None, Token]) -> Node:
        opener, inside, closer = parts
        return nodes.Set(opener.start, closer.end, tuple(inside or ()))

    def sequence(self, parts: list[Any]) -> Node:
        opener, inside, *rest, closer = parts
        return nodes.Listing(
            opener.start, closer.end, tuple(inside or ()), rest[1] if rest else None
        )

    def brackets(self, parts: tuple[Token, list[Node] | None, Token]) -> Node:
        opener, inside, closer = parts
        return Brackets(opener.start, closer.end, tuple(inside or ()))

    def operation(self, parts: tuple[Node, Token, Node]) -> Node:
        left, operator, right = parts
        return nodes.Operation(left.start, right.end, left, _word(operator), right)

    def negated(self, parts: tuple[Token, Node]) -> Node:
        tilde, operand = parts
        return nodes.Negation(tilde.start, operand.end, operand)

    def chain(self, parts: list[Node | Token]) -> Node:
        word = next(part.type.lower() for part in parts if isinstance(part, Token))
        members = tuple([part for part in parts if not isinstance(part, Token)])
        return nodes.Junction(members[0].start, members[-1].end, word, members)

    def abbreviation(self, parts: tuple[Token, Node]) -> Node:
        word, body = parts
        return nodes.Connective(word.start, body.end, word.value, None, body)

    def counted(self, parts: tuple[Token, Brackets, Node]) -> Node:
        word, bounds, body = parts
        return nodes.Connective(word.start, body.end, word.value, bounds, body)

    def entailment(self, parts: tuple[Node, Token, Node]) -> Node:
        left, arrow, right = parts
        return nodes.Entailment(left.start, right.end, left, _word(arrow), right)

    def conditional(self, parts: tuple[Node, Token, Node]) -> Node:
        subject, word, evidence = parts
        return nodes.Conditional(subject.start, evidence.end, subject, _word(word), evidence)

    def universal(self, parts: tuple[Token, Brackets, Brackets]) -> Node:
        word, variables, body = parts
        return nodes.Universal(word.start, body.end, variables, body)

    def numerical(
        self, parts: tuple[Token, Brackets, Brackets, list[Node], list[Node], Token]
    ) -> Node:
        word, bounds, variables, restrictions, claims, closer = parts
        sides = tuple(restrictions), tuple(claims)
        return nodes.Numerical(word.start, closer.end, bounds, variables, *sides)


_BUILDER = _Builder()
