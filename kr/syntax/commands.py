"""From parse trees to statements."""

from __future__ import annotations

import re
from fractions import Fraction
from typing import Any

from lark import Token, Tree

from kr.errors import Place
from kr.statements import (
    Ask,
    CaseFrame,
    Command,
    Gloss,
    NamedCondition,
    Prior,
    PriorOne,
    PriorTable,
    Skipped,
    Statement,
    Tell,
)
from kr.syntax.formulas import Node, TermBuilder, is_a, listed, members
from kr.syntax.lexicon import unquote
from kr.syntax.source import Source
from kr.terms import Number, Term, Var, free_variables

HOLE = r"\{\??([\w/-]+)\}"

# For each question word: positive instances, negative instances, and whether to show bindings.
QUESTIONS = {
    "ask": (True, False, False),
    "askifnot": (False, True, False),
    "askwh": (True, False, True),
    "askwhnot": (False, True, True),
}

_MANY = 1 << 30
_NO_WORDS = (0, 0, "nothing after it")
_FILE = (1, 1, "one file name, in quotes if it has spaces")
_CONTEXT = (0, 1, "at most the name of one context")
# The fewest and most words that a command takes, and how to say so.
_WORDS_TAKEN = {
    "fluent": (1, _MANY, "the names of predicates, as in `fluent In, Facing`"),
    "load": _FILE,
    "save": _FILE,
    "demo": (1, 2, _FILE[2]),
    "format": (1, 1, "a version number"),
    "set-order": (0, 1, "the name of one order"),
    "set-default-context": (1, 1, "the name of one context"),
    "describe-context": _CONTEXT,
    "list-asserted-wffs": _CONTEXT,
    **dict.fromkeys(("list-contexts", "list-wffs", "expert", "normal", "unlabeled"), _NO_WORDS),
    **dict.fromkeys(("clearkb", "clear-infer"), _NO_WORDS),
}
_IGNORED = {
    "activate": "inference is complete without it",
    "lisp": "Lisp is never run",
    "copyright": "it belongs to SNePS",
    "undefine-path": "there are no paths",
}


class StatementBuilder:
    """Builds one statement. Each kind of statement in the grammar has the method `_<kind>`."""

    def __init__(self, source: Source, place: Place) -> None:
        self.place = place
        self.terms = TermBuilder(source)
        self.end = ""

    def statement(self, tree: Tree[Token]) -> Statement:
        parts = list(tree.children)
        if parts[-1] is not None and is_a(parts[-1], "END"):
            end = parts.pop()
            self.end = str(end)
            if self.end == "!" and tree.data != "sentence" and parts[0] != "activate!":
                raise self.terms.error("`!` ends a formula, not a command; leave it out", end)
        statement: Statement = getattr(self, f"_{tree.data}")(*parts)
        return statement

    def _sentence(self, node: Node) -> Statement:
        formula = self.terms.formula(node)
        if self.end in (".", "!"):
            return Tell(self.place, formula, forward=self.end == "!")
        return Ask(self.place, formula, negative=self.end != "??", most=self._most_answers())

    def _question(self, word: Token, node: Node) -> Statement:
        return Ask(self.place, self.terms.formula(node), *QUESTIONS[word], self._most_answers())

    def _most_answers(self) -> int | None:
        """SNePS may give two numbers, for positive and for negative answers."""
        counts = self.end.strip("?().").split()
        return sum(map(int, counts)) if counts else None

    def _formula_command(self, word: Token, node: Node) -> Statement:
        if word == "activate!":
            return Tell(self.place, self.terms.formula(node), forward=True)
        return Command(self.place, word.value, (self.terms.formula(node),))

    def _list_command(self, word: Token, formulas: Tree[Token] | None) -> Statement:
        nodes = listed(formulas)
        if word == "why":
            if len(nodes) > 1:
                raise self.terms.error("`why` takes one formula; join these with `and`", nodes[1])
            return Command(self.place, "why", tuple(map(self.terms.formula, nodes)))
        if word == "spent":
            if len(nodes) != 2:
                raise self.terms.error("`spent` takes a policy and an instance", word)
            return Command(self.place, "spent", tuple(map(self.terms.term, nodes)))
        return Command(self.place, word.value, tuple(map(self.terms.term, _spread(formulas))))

    def _context_command(self, word: Token, name: Token, formulas: Tree[Token] | None) -> Statement:
        hypotheses = tuple(map(self.terms.formula, _spread(formulas)))
        return Command(self.place, word.value, hypotheses, (_text_of(name),))

    def _word_command(self, word: Token, tree: Any) -> Statement:
        name = word.value.removesuffix("-all")
        if name in _IGNORED:
            return Skipped(self.place, f"`{name}` is skipped: {_IGNORED[name]}")
        if name == "define-path":
            message = "`define-path` is not supported; say the same with a rule, `all(x, y)(...)`"
            raise self.terms.error(message, word)
        if name.startswith("set-mode"):
            return Command(self.place, name)
        fewest, most, wanted = _WORDS_TAKEN.get(name, (0, _MANY, ""))
        tokens = tree.children
        if not fewest <= len(tokens) <= most:
            culprit = tokens[most] if len(tokens) > most else word
            fact = f"; for a fact, write no space in `{name}(`" if culprit[0] == "(" else ""
            raise self.terms.error(f"`{name}` takes {wanted}{fact}", culprit)
        if name in ("load", "save", "demo"):
            return Command(self.place, name, words=tuple(token.strip('"') for token in tokens))
        for token in tokens:
            if token.type == "WORD" and "(" in token:
                raise self.terms.error(f"`{name}` takes bare names, with no brackets", token)
        return Command(self.place, name, words=tuple(map(_text_of, tokens)))

    def _show(
        self, _word: Token, why: Token | None, formulas: Tree[Token] | None, picture: Token | None
    ) -> Statement:
        words = tuple(token.strip('"') for token in (why, picture) if token)
        return Command(self.place, "show", tuple(map(self.terms.term, _spread(formulas))), words)

    def _gloss(self, _word: Token, node: Node, *strings: Token | None) -> Statement:
        holes = {name: text for text in strings if text for name in re.findall(HOLE, unquote(text))}
        self.terms.holes = frozenset(holes)
        pattern = self.terms.formula(node)
        variables = free_variables(pattern)
        for name, string in holes.items():
            if Var(name) not in variables:
                raise self.terms.error(f"the hole {{{name}}} names no argument of the term", string)
        texts = [re.sub(HOLE, r"{\1}", unquote(text)) for text in strings if text]
        return Gloss(self.place, pattern, *texts)

    def _condition(self, _word: Token, head: Node, body: Node) -> Statement:
        if not is_a(head, "compound", "NAME", "STRING"):
            raise self.terms.error("expected a name and its variables, as in Untried(?c)", head)
        return NamedCondition(self.place, self.terms.formula(head), self.terms.formula(body))

    def _prior(self, _word: Token, node: Node, chance: Node, among: Node | None) -> Statement:
        proposition = self.terms.formula(node)
        condition = None if among is None else self.terms.formula(among)
        return Prior(self.place, proposition, self._chance(chance), condition)

    def _prior_one(self, _word: Token, node: Node, among: Node, size: Node | None) -> Statement:
        proposition, condition = self.terms.formula(node), self.terms.formula(among)
        count = None if size is None else self.terms.quantity(size)
        return PriorOne(self.place, proposition, condition, count)

    def _prior_table(self, _word: Token, *shares: Any) -> Statement:
        return PriorTable(self.place, tuple(self._share(*share.children) for share in shares))

    def _share(self, node: Node, chance: Node) -> tuple[Term, Number]:
        proposition, share = self.terms.formula(node), self._chance(chance)
        if not isinstance(share, int | Fraction):
            raise self.terms.error("expected a number from 0 to 1", chance)
        return proposition, share

    def _chance(self, node: Node) -> Term:
        chance = self.terms.quantity(node)
        if isinstance(chance, int | Fraction) and not 0 <= chance <= 1:
            raise self.terms.error("a probability is a number from 0 to 1", node)
        return chance

    def _frame(self, _word: Token, name: Token, slots: Any, text: Token | None) -> Statement:
        names = tuple("nil" if slot == "NIL" else _text_of(slot) for slot in slots.children)
        words = unquote(re.sub(r"\s*\n\s*", " ", text)) if text else None
        return CaseFrame(self.place, _text_of(name), names, words)


def _text_of(token: Token) -> str:
    return unquote(token) if token.type == "STRING" else str(token)


def _spread(formulas: Tree[Token] | None) -> list[Node]:
    """The nodes of a list, with the members of a set, or of SNePS's round list, in its place."""
    nodes: list[Any] = listed(formulas)
    return [
        member
        for node in nodes
        for member in (listed(node.children[1]) if is_a(node, "brackets") else members(node))
    ]
