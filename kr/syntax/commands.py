"""From parse trees to statements."""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

from lark import Token, Tree

from kr.errors import Place
from kr.statements import (
    Ask,
    AskChance,
    AskWhy,
    Attach,
    CaseFrame,
    ChangeContext,
    Clear,
    Display,
    EnterContext,
    Expect,
    Fluent,
    Format,
    Gloss,
    ListBeliefs,
    ListContexts,
    ListTerms,
    Load,
    NamedCondition,
    Part,
    Perform,
    Prior,
    PriorOne,
    PriorTable,
    RandomState,
    Save,
    Setting,
    Show,
    Skipped,
    Spent,
    Statement,
    Taken,
    Tell,
    Trace,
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


class _Shape(NamedTuple):
    """A command that takes from `fewest` to `most` words, how to say so, and what it makes."""

    make: Callable[..., Statement]
    fewest: int = 0
    most: int = _MANY
    wanted: str = ""
    as_one_value: bool = False


_NO_WORDS = (0, 0, "nothing after it")
_FILE = "one file name, in quotes if it has spaces"
_CONTEXT = (0, 1, "at most the name of one context")
_WORD_COMMANDS = {
    "load": _Shape(Load, 1, 1, _FILE),
    "demo": _Shape(Load, 1, 2, _FILE),
    "save": _Shape(Save, 1, 1, _FILE),
    "format": _Shape(Format, 1, 1, "a version number"),
    "random-state": _Shape(RandomState, 1, 1, "a seed, or the state that `save` wrote"),
    "fluent": _Shape(Fluent, 1, _MANY, "the names of predicates, as in `fluent In, Facing`", True),
    "attach-primaction": _Shape(Attach, as_one_value=True),
    "set-order": _Shape(Setting, 0, 1, "the name of one order", True),
    "set-default-context": _Shape(EnterContext, 1, 1, "the name of one context"),
    "describe-context": _Shape(ListContexts, *_CONTEXT),
    "list-contexts": _Shape(ListContexts, *_NO_WORDS),
    "list-asserted-wffs": _Shape(ListBeliefs, *_CONTEXT),
    "list-wffs": _Shape(ListTerms, *_NO_WORDS),
    **dict.fromkeys(("br-mode", "br-tie-mode", "uvbr"), _Shape(Setting, as_one_value=True)),
    **dict.fromkeys(("trace", "untrace"), _Shape(Trace, as_one_value=True)),
    **dict.fromkeys(("expert", "normal", "unlabeled"), _Shape(Display, *_NO_WORDS)),
    **dict.fromkeys(("clearkb", "clear-infer"), _Shape(Clear, *_NO_WORDS)),
}
_FORMULA_COMMANDS: dict[str, Callable[[Place, Term, str], Statement]] = {
    "perform": Perform,
    "expect": Expect,
    "taken": Taken,
    "part": Part,
    "chance": AskChance,
    "whynot": AskWhy,
}
# The fewest and most words that a command takes, and how to say so.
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
        return _FORMULA_COMMANDS[word](self.place, self.terms.formula(node), word.value)

    def _list_command(self, word: Token, formulas: Tree[Token] | None) -> Statement:
        nodes = listed(formulas)
        if word == "why":
            if len(nodes) > 1:
                raise self.terms.error("`why` takes one formula; join these with `and`", nodes[1])
            return AskWhy(self.place, self.terms.formula(nodes[0]) if nodes else None)
        if word == "spent":
            if len(nodes) != 2:
                raise self.terms.error("`spent` takes a policy and an instance", word)
            return Spent(self.place, self.terms.term(nodes[0]), self.terms.term(nodes[1]))
        terms = tuple(map(self.terms.term, _spread(formulas)))
        if word == "beliefs-about":
            return ListBeliefs(self.place, None, terms, word.value)
        return ListTerms(self.place, terms, word.value)

    def _context_command(self, word: Token, name: Token, formulas: Tree[Token] | None) -> Statement:
        hypotheses = tuple(map(self.terms.formula, _spread(formulas)))
        return ChangeContext(self.place, _text_of(name), hypotheses, word.value)

    def _word_command(self, word: Token, tree: Any) -> Statement:
        name = word.value.removesuffix("-all")
        if name in _IGNORED:
            return Skipped(self.place, f"`{name}` is skipped: {_IGNORED[name]}", name == "activate")
        if name == "define-path":
            message = "`define-path` is not supported; say the same with a rule, `all(x, y)(...)`"
            raise self.terms.error(message, word)
        if name.startswith("set-mode"):
            return Clear(self.place, name)
        make, fewest, most, wanted, as_one_value = _WORD_COMMANDS[name]
        tokens = tree.children
        if not fewest <= len(tokens) <= most:
            culprit = tokens[most] if len(tokens) > most else word
            fact = f"; for a fact, write no space in `{name}(`" if culprit[0] == "(" else ""
            raise self.terms.error(f"`{name}` takes {wanted}{fact}", culprit)
        if make in (Load, Save):
            return make(self.place, tokens[0].strip('"'), name)
        for token in tokens:
            if token.type == "WORD" and "(" in token:
                raise self.terms.error(f"`{name}` takes bare names, with no brackets", token)
        words = tuple(map(_text_of, tokens))
        return make(self.place, *([words] if as_one_value else words), word=name)

    def _show(
        self, _word: Token, why: Token | None, formulas: Tree[Token] | None, picture: Token | None
    ) -> Statement:
        subjects = tuple(map(self.terms.term, _spread(formulas)))
        return Show(self.place, subjects, bool(why), picture.strip('"') if picture else None)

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
