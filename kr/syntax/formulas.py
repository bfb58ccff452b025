"""From parse trees to terms: names find their binders, and abbreviations are spelt out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from fractions import Fraction
from typing import Any, TypeAlias

from lark import Token, Tree

from kr.arithmetic import ARITHMETIC, MOST_BITS, calculate, is_arithmetic
from kr.errors import InputError, LimitError, ParseError
from kr.syntax.lexicon import RESERVED_FUNCTORS, unquote
from kr.syntax.scanner import offset_of
from kr.syntax.source import Source
from kr.terms import (
    ALL,
    ANDOR,
    BINDING_FORMS,
    BLANK,
    ENTAILS,
    GROUP,
    NEXISTS,
    OPERATORS,
    THRESH,
    Compound,
    Op,
    Term,
    TermSet,
    Var,
    functor_of,
    negate,
    number,
    set_of,
)

Node: TypeAlias = Tree[Token] | Token

_ARITY_AS_CONDITION = {"count": 3, "sum": 4}

# The functor and bounds that each word abbreviates, given the number of members.
ABBREVIATIONS: dict[str, Callable[[int], tuple[Op, int, int]]] = {
    "and": lambda n: (ANDOR, n, n),
    "or": lambda n: (ANDOR, 1, n),
    "nor": lambda n: (ANDOR, 0, 0),
    "nand": lambda n: (ANDOR, 0, n - 1),
    "xor": lambda n: (ANDOR, 1, 1),
    "iff": lambda n: (THRESH, 1, n - 1),
}


def listed(formulas: Tree[Token] | None) -> list[Node]:
    """The nodes of an optional `formulas`."""
    return formulas.children if formulas else []


def is_a(node: Node, *rules: str) -> bool:
    """Whether the node was made by one of these rules or terminals."""
    return (node.type if isinstance(node, Token) else node.data) in rules


def members(node: Any) -> list[Node]:
    """What stands between braces; any other node is the one member of its set."""
    return listed(node.children[1]) if is_a(node, "set") else [node]


class TermBuilder:
    """Builds the terms of one statement. Each rule of the grammar has the method `_<rule>`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.bound: frozenset[str] = frozenset()
        self.holes: frozenset[str] = frozenset()
        self.depth = 0

    def term(self, node: Node) -> Term:
        if isinstance(node, Token):
            return self._leaf(node)
        self.depth += 1
        if self.depth > self.source.limits.nesting:
            raise self.source.too_deep(_start(node))
        term: Term = getattr(self, f"_{node.data}")(*node.children)
        self.depth -= 1
        return term

    def formula(self, node: Node) -> Term:
        """A term that can be true or false, or be done."""
        if isinstance(node, Tree) and node.data == "compound":
            name: Any = node.children[0]
            if self._leaf(name) in ARITHMETIC:  # `max(10).` is a fact, not a sum to work out.
                return self.term(Tree("application", node.children))
        term = self.term(node)
        if type(term) is TermSet:
            raise self.error("a set is not a formula; write and{...}, or{...} or nor{...}", node)
        if isinstance(term, int | Fraction) or functor_of(term) in OPERATORS:
            raise self.error("expected a formula, but this is a number", node)
        return term

    def quantity(self, node: Node) -> Term:
        """A term that is a number, or will be one when its variables are bound."""
        term = self.term(node)
        if isinstance(term, str):
            raise self.error(_not_a_number(term), node)
        functor = functor_of(term)
        if not (isinstance(functor, int | Fraction | Var) or is_arithmetic(term)):
            raise self.error("expected a number, a variable or arithmetic", node)
        return term

    def error(self, message: str, node: Node) -> ParseError:
        return self.source.error(message, _start(node))

    def _leaf(self, token: Token) -> Term:
        text: str = token.value
        if token.type == "NAME":
            return Var(text) if text in self.bound or text in self.holes else text
        if token.type == "VARIABLE":
            return Var(text[1:])
        if token.type == "STRING":
            return unquote(text)
        return self._number(token)

    def _number(self, token: Token) -> Term:
        if len(token) <= MOST_BITS / 3:  # Each digit is more than three bits.
            value = number(Fraction(token)) if "." in token else int(token)
            if max(abs(value.numerator), value.denominator).bit_length() <= MOST_BITS:
                return value
        message = f"this number needs more than {MOST_BITS:,} bits"
        raise LimitError(message, self.source.place(offset_of(token)))

    def _formulas(self, nodes: Iterable[Node]) -> list[Term]:
        return list(map(self.formula, nodes))

    def _set(self, _brace: Token, inside: Tree[Token] | None) -> Term:
        return set_of(list(map(self.term, listed(inside))))

    def _brackets(self, bracket: Token, inside: Tree[Token] | None) -> Term:
        self.depth -= 1  # Brackets add nothing to the term, and the scanner has bounded them.
        term = self.term(self._only(bracket, inside))
        self.depth += 1
        return term

    def _only(self, bracket: Token, inside: Tree[Token] | None) -> Node:
        nodes = listed(inside)
        if not nodes:
            raise self.error("expected a formula between these brackets", bracket)
        if len(nodes) > 1:
            message = "round brackets hold one formula; join these with `and`, or write a {set}"
            raise self.error(message, nodes[1])
        return nodes[0]

    def _compound(self, name: Token, inside: Tree[Token] | None) -> Term:
        term = self._application(name, inside)
        return self._folded(term, name) if is_arithmetic(term) else term

    def _application(self, name: Token, inside: Tree[Token] | None) -> Compound:
        is_symbol = name.type == "NAME" and name.value not in self.bound
        functor = name.value if is_symbol else self._leaf(name)
        if is_symbol and functor in RESERVED_FUNCTORS:
            fix = "~P" if functor == "not" else f"{functor}{{A, B}} or `A {functor} B`"
            raise self.error(f'write {fix}; as a name, "{functor}" needs quotes', name)
        arguments, outside = listed(inside), self.bound
        if functor in BINDING_FORMS:
            self.bound |= _names_bound(str(functor), arguments)
        term = (functor, *map(self.term, arguments))
        self.bound = outside
        return term

    def _arithmetic(self, left: Node, operator: Token, right: Node) -> Term:
        term = (Op(operator.value), self.quantity(left), self.quantity(right))
        if term[0] is Op.DIVIDE and term[2] == 0:
            raise self.error("division by zero", operator)
        return self._folded(term, operator)

    def _folded(self, term: Compound, token: Token) -> Term:
        if not all(isinstance(part, int | Fraction) for part in term[1:]):
            return term
        try:
            return calculate(term[0], term[1:])
        except InputError as error:
            raise self.error(error.message, token) from None
        except LimitError as error:
            raise error.at(self.source.place(offset_of(token))) from None

    def _comparison(self, left: Node, operator: Token, right: Node) -> Term:
        return (Op(operator.value), self.term(left), self.term(right))

    def _negated(self, _tilde: Token, operand: Node) -> Term:
        return negate(self.formula(operand))

    def _chain(self, *nodes: Any) -> Term:
        parts = self._formulas(nodes[::2])
        return (*ABBREVIATIONS[nodes[1].type.lower()](len(parts)), *parts)

    def _abbreviation(self, word: Token, braces: Tree[Token]) -> Term:
        parts = self._formulas(self._some(members(braces), braces))
        return (*ABBREVIATIONS[word.value](len(parts)), *parts)

    def _some(self, nodes: list[Node], whole: Node) -> list[Node]:
        if not nodes:
            raise self.error("expected at least one formula here", whole)
        return nodes

    def _counted(self, word: Token, brackets: Any, braces: Any) -> Term:
        inside = listed(braces.children[1]) if is_a(braces, "brackets") else members(braces)
        parts = self._formulas(self._some(inside, braces))
        nodes, size = listed(brackets.children[1]), len(parts)
        if len(nodes) != 2 and (word.type, len(nodes)) != ("THRESH", 1):
            raise self.error(f"{word} takes two bounds, as in {word}(1, 2){{...}}", brackets)
        bounds = [self._whole_number(node) for node in nodes]
        if bounds != sorted(bounds):
            message = f"the lower bound comes first: write {word}({bounds[1]}, {bounds[0]})"
            raise self.error(message, nodes[0])
        if bounds[-1] > size:
            message = f"the bound {bounds[-1]} is above the number of members, which is {size}"
            raise self.error(message, nodes[-1])
        return (Op(word.value), *[*bounds, size - 1][:2], *parts)

    def _whole_number(self, node: Node) -> int:
        bound = self.term(node)
        if type(bound) is not int or bound < 0:
            raise self.error("a bound must be a whole number, 0 or more", node)
        return bound

    def _entailment(self, left: Node, arrow: Token, right: Node) -> Term:
        antecedents = self._formulas(self._some(members(left), left))
        consequents = self._formulas(self._some(members(right), right))
        prefix, size = arrow[:-2], len(antecedents)
        needed = int(prefix) if prefix.isdigit() else size if prefix == "&" else 1
        if not 1 <= needed <= size:
            message = f"the number before `=>` must be from 1 to {size}, the number of antecedents"
            raise self.error(message, arrow)
        return (ENTAILS, needed, (GROUP, *antecedents), (GROUP, *consequents))

    def _universal(self, _word: Token, names: Tree[Token], body: Any) -> Term:
        outside = self.bound
        variables = self._bind(names)
        formula = self.formula(self._only(*body.children))
        self.bound = outside
        return (ALL, variables, formula)

    def _numerical(
        self, _word: Token, brackets: Any, names: Tree[Token], *sides: Tree[Token]
    ) -> Term:
        bounds, outside = self._numerical_bounds(brackets), self.bound
        variables = self._bind(names)
        groups = []
        for side in sides:
            nodes = [member for node in listed(side) for member in members(node)]
            groups.append((GROUP, *self._formulas(self._some(nodes, side))))
        self.bound = outside
        return (NEXISTS, *bounds, variables, *groups)

    def _numerical_bounds(self, brackets: Any) -> list[Term]:
        nodes = listed(brackets.children[1])
        shapes = "nexists(i, j, k), nexists(_, j, _) or nexists(i, _, k)"
        if len(nodes) != 3:
            raise self.error(f"nexists takes three bounds: {shapes}", brackets)
        least, most, total = bounds = [self._numerical_bound(node) for node in nodes]
        if total is BLANK and least not in (BLANK, 0):
            raise self.error(f"a lower bound needs the number of things: {shapes}", nodes[2])
        if least is BLANK and most is BLANK:
            raise self.error(f"nexists needs a lower or an upper bound: {shapes}", brackets)
        for other, meaning in ((most, "upper bound"), (total, "number of things")):
            if type(least) is int and type(other) is int and least > other:
                raise self.error(f"the lower bound {least} is above the {meaning}", nodes[0])
        return bounds

    def _numerical_bound(self, node: Node) -> Term:
        if node == "_":
            return BLANK
        bound = self.quantity(node)
        return self._whole_number(node) if isinstance(bound, int | Fraction) else bound

    def _bind(self, brackets: Any) -> Compound:
        """Bring the names between these brackets into scope."""
        nodes = [member for node in listed(brackets.children[1]) for member in members(node)]
        for node in nodes or [brackets]:
            if not is_a(node, "NAME", "VARIABLE"):
                raise self.error("expected the name of a variable", node)
        names = dict.fromkeys(str(node).removeprefix("?") for node in nodes)
        self.bound = self.bound.union(names)
        return (GROUP, *map(Var, names))


def binds_names(functor: Term, arity: int) -> bool:
    """Whether a bare name in the first argument of such a compound can be a variable."""
    if functor in _ARITY_AS_CONDITION:
        return arity == _ARITY_AS_CONDITION[str(functor)]
    return functor in BINDING_FORMS and arity >= 3


def _names_bound(functor: str, arguments: list[Node]) -> set[str]:
    if not binds_names(functor, len(arguments)):
        return set()
    nodes = [node for node in members(arguments[0]) if is_a(node, "NAME", "VARIABLE")]
    names = {str(node).removeprefix("?") for node in nodes}
    if functor not in _ARITY_AS_CONDITION:
        return names
    # `count(apples, basket, 3)` is an ordinary fact: its condition does not use the name.
    condition = arguments[1]
    trees = condition.iter_subtrees() if isinstance(condition, Tree) else ()
    return names & {
        child.removeprefix("?")
        for tree in trees
        for child in tree.children
        if isinstance(child, Token)
    }


def _not_a_number(symbol: str) -> str:
    if symbol.replace("/", "").replace("-", "").isdigit() and not symbol.isdigit():
        return f"`{symbol}` is a symbol; in arithmetic, `-` and `/` need spaces round them"
    return f"`{symbol}` is a symbol, not a number; if it is a variable, write ?{symbol} or bind it"


def _start(node: Node) -> int:
    while isinstance(node, Tree):
        node = node.children[0]
    return offset_of(node)
