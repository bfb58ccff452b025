"""Lowering nodes to terms: names find their binders, and abbreviations are spelt out."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import assert_never

from kr.arithmetic import MOST_BITS, NUMBERS, calculate, is_arithmetic
from kr.errors import InputError, LimitError
from kr.lists import is_list, list_of
from kr.syntax import nodes
from kr.syntax.abbreviations import ABBREVIATIONS, AGGREGATES, binds_names
from kr.syntax.calculations import usual_spelling
from kr.syntax.lexicon import MISPLACED_GIVEN, RESERVED_FUNCTORS
from kr.syntax.nodes import Brackets, Node, Symbol, Variable, Word, members
from kr.syntax.source import Source
from kr.terms import (
    ALL,
    BINDING_FORMS,
    BLANK,
    EMPTY,
    ENTAILS,
    GIVEN,
    GROUP,
    NEXISTS,
    OPERATORS,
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


class TermBuilder:
    """Builds the terms of one statement. `meanings`, if given, is told what each node became."""

    def __init__(self, source: Source, meanings: list[tuple[Node, Term]] | None = None) -> None:
        self.source = source
        self.error = source.error
        self.meanings = meanings
        self.bound: frozenset[str] = frozenset()
        self.holes: frozenset[str] = frozenset()
        self.depth = 0

    def term(self, node: Node, works_out: bool = True) -> Term:
        term: Term
        if isinstance(node, Symbol):
            is_variable = node.name in self.bound or node.name in self.holes
            term = Var(node.name) if is_variable and not node.is_quoted else node.name
        elif isinstance(node, Variable):
            term = Var(node.name)
        elif isinstance(node, nodes.Numeral):
            term = self._number(node)
        elif self.depth >= self.source.limits.nesting:
            raise self.source.too_deep(self.source.offset(node.start))
        elif isinstance(node, Brackets):
            return self.term(self._only(node))  # They add no depth, and the scanner bounds them.
        else:
            self.depth += 1
            term = self._compound(node, works_out)
            self.depth -= 1
        if self.meanings is not None:
            self.meanings.append((node, term))
        return term

    def formula(self, node: Node) -> Term:
        """A term that can be true or false, or be done. `max(10).` is a fact, not a sum."""
        term = self.term(node, works_out=False)
        if type(term) is TermSet:
            raise self.error("a set is not a formula; write and{...}, or{...} or nor{...}", node)
        if type(term) in NUMBERS or functor_of(term) in OPERATORS:
            raise self.error("expected a formula, but this is a number", node)
        if is_list(term):
            raise self.error("a list is not a formula; write and{...} or or{...}", node)
        return term

    def conditional(self, node: Node, otherwise: Callable[[Node], Term]) -> Term:
        """What a chance is asked of: `P given E`, or else what `otherwise` reads."""
        inner = node
        while isinstance(inner, Brackets) and len(inner.members) == 1:
            inner = inner.members[0]
        if not isinstance(inner, nodes.Conditional):
            return otherwise(node)
        term = (GIVEN, self.formula(inner.subject), self.formula(inner.evidence))
        if self.meanings is not None:
            self.meanings.append((inner, term))
        return term

    def quantity(self, node: Node) -> Term:
        """A term that is a number, or will be one when its variables are bound."""
        term = self.term(node)
        if isinstance(term, str):
            raise self.error(_not_a_number(term), node)
        functor = functor_of(term)
        if not (isinstance(functor, int | Fraction | Var) or is_arithmetic(term)):
            fix = f"; for {functor}, write {usual}" if (usual := usual_spelling(term)) else ""
            raise self.error(f"expected a number, a variable or arithmetic{fix}", node)
        return term

    def _compound(self, node: nodes.Compound, works_out: bool) -> Term:
        match node:
            case nodes.Application():
                term = self._application(node.functor, node.arguments)
                return self._folded(term, node) if works_out and is_arithmetic(term) else term
            case nodes.Set():
                return set_of(list(map(self.term, node.members)))
            case nodes.Listing():
                return self._list(node)
            case nodes.Negation():
                return negate(self.formula(node.operand))
            case nodes.Entailment():
                return self._entailment(node.antecedents, node.arrow, node.consequents)
            case nodes.Universal():
                return self._universal(node)
            case nodes.Junction():
                return self._abbreviation(node.word, node.members, node)
            case nodes.Connective(_, _, word, bounds, body):
                if bounds is None:
                    return self._abbreviation(word, members(body), body)
                return self._counted(word, bounds, body)
            case nodes.Operation():
                return self._operation(node.left, node.operator, node.right)
            case nodes.Numerical():
                return self._numerical(node)
            case nodes.Conditional():
                raise self.error(MISPLACED_GIVEN, node.word)
        assert_never(node)

    def _number(self, node: nodes.Numeral) -> Term:
        text = node.text
        if len(text) <= MOST_BITS / 3:  # Each digit is more than three bits.
            value = number(Fraction(text)) if "." in text else int(text)
            if max(abs(value.numerator), value.denominator).bit_length() <= MOST_BITS:
                return value
        message = f"this number needs more than {MOST_BITS:,} bits"
        raise LimitError(message, self.source.place_of(node))

    def _list(self, node: nodes.Listing) -> Term:
        items = list(map(self.term, node.items))
        rest = EMPTY if node.rest is None else self.term(node.rest)
        if node.rest and type(rest) is not Var and not is_list(rest):
            fix = f"; if `{rest}` is a variable, write ?{rest} or bind it" * _is_bare(node.rest)
            raise self.error(f"what follows `|` must be a list{fix}", node.rest)
        try:
            return list_of(items, rest)
        except InputError as error:
            raise self.error(error.message, node) from None

    def _formulas(self, listed: Sequence[Node], whole: Node) -> list[Term]:
        if not listed:
            raise self.error("expected at least one formula here", whole)
        return list(map(self.formula, listed))

    def _only(self, brackets: Brackets) -> Node:
        if not brackets.members:
            raise self.error("expected a formula between these brackets", brackets)
        if len(brackets.members) > 1:
            message = "round brackets hold one formula; join these with `and`, or write a {set}"
            raise self.error(message, brackets.members[1])
        return brackets.members[0]

    def _application(self, name: Symbol | Variable, arguments: Sequence[Node]) -> Compound:
        is_symbol = _is_bare(name) and name.name not in self.bound
        functor = name.name if is_symbol else self.term(name)
        if is_symbol and functor in RESERVED_FUNCTORS:
            fix = "~P" if functor == "not" else f"{functor}{{A, B}} or `A {functor} B`"
            raise self.error(f'write {fix}; as a name, "{functor}" needs quotes', name)
        outside = self.bound
        if functor in BINDING_FORMS:
            self.bound |= _names_bound(str(functor), arguments)
        if functor == "Chance" and arguments:
            asked = self.conditional(arguments[0], self.term)
            return (functor, asked, *map(self.term, arguments[1:]))
        term = (functor, *map(self.term, arguments))
        self.bound = outside
        return term

    def _operation(self, left: Node, operator: Word, right: Node) -> Term:
        if operator.terminal == "COMPARISON":
            return (Op(operator.text), self.term(left), self.term(right))
        term: Compound = (Op(operator.text), self.quantity(left), self.quantity(right))
        if term[0] in (Op.DIVIDE, Op.MOD, Op.DIV) and term[2] == 0:
            raise self.error("division by zero", operator)
        if term[0] is Op.POWER and isinstance(left, nodes.Numeral) and term[1] < 0:
            # As on paper, -2 ** 2 is -4.
            term = (Op.MINUS, 0, self._folded((Op.POWER, -term[1], term[2]), operator))
        return self._folded(term, operator)

    def _folded(self, term: Compound, at: Node | Word) -> Term:
        if not all(isinstance(part, int | Fraction) for part in term[1:]):
            return term
        try:
            return calculate(term[0], term[1:])
        except InputError as error:
            raise self.error(error.message, at) from None
        except LimitError as error:
            raise error.at(self.source.place_of(at)) from None

    def _abbreviation(self, word: str, listed: Sequence[Node], whole: Node) -> Term:
        return (*ABBREVIATIONS[word](len(listed)), *self._formulas(listed, whole))

    def _counted(self, word: str, brackets: Brackets, body: Node) -> Term:
        parts = self._formulas(spread([body]), body)
        written, size = brackets.members, len(parts)
        if len(written) != 2 and (word, len(written)) != ("thresh", 1):
            raise self.error(f"{word} takes two bounds, as in {word}(1, 2){{...}}", brackets)
        bounds = list(map(self._whole_number, written))
        if bounds != sorted(bounds):
            message = f"the lower bound comes first: write {word}({bounds[1]}, {bounds[0]})"
            raise self.error(message, written[0])
        if bounds[-1] > size:
            message = f"the bound {bounds[-1]} is above the number of members, which is {size}"
            raise self.error(message, written[-1])
        return (Op(word), *[*bounds, size - 1][:2], *parts)

    def _whole_number(self, node: Node) -> int:
        bound = self.term(node)
        if type(bound) is not int or bound < 0:
            raise self.error("a bound must be a whole number, 0 or more", node)
        return bound

    def _entailment(self, left: Node, arrow: Word, right: Node) -> Term:
        antecedents = self._formulas(members(left), left)
        consequents = self._formulas(members(right), right)
        prefix, size = arrow.text[:-2], len(antecedents)
        needed = int(prefix) if prefix.isdigit() else size if prefix == "&" else 1
        if not 1 <= needed <= size:
            message = f"the number before `=>` must be from 1 to {size}, the number of antecedents"
            raise self.error(message, arrow)
        return (ENTAILS, needed, (GROUP, *antecedents), (GROUP, *consequents))

    def _universal(self, node: nodes.Universal) -> Term:
        outside = self.bound
        variables = self._bind(node.variables)
        formula = self.formula(self._only(node.body))
        self.bound = outside
        return (ALL, variables, formula)

    def _numerical(self, node: nodes.Numerical) -> Term:
        bounds, outside = self._numerical_bounds(node.bounds), self.bound
        variables = self._bind(node.variables)
        groups = [
            (GROUP, *self._formulas([each for part in side for each in members(part)], side[0]))
            for side in (node.restrictions, node.claims)
        ]
        self.bound = outside
        return (NEXISTS, *bounds, variables, *groups)

    def _numerical_bounds(self, brackets: Brackets) -> list[Term]:
        written = brackets.members
        shapes = "nexists(i, j, k), nexists(_, j, _) or nexists(i, _, k)"
        if len(written) != 3:
            raise self.error(f"nexists takes three bounds: {shapes}", brackets)
        least, most, total = bounds = list(map(self._numerical_bound, written))
        if total is BLANK and least not in (BLANK, 0):
            raise self.error(f"a lower bound needs the number of things: {shapes}", written[2])
        if least is BLANK and most is BLANK:
            raise self.error(f"nexists needs a lower or an upper bound: {shapes}", brackets)
        for other, meaning in ((most, "upper bound"), (total, "number of things")):
            if type(least) is int and type(other) is int and least > other:
                raise self.error(f"the lower bound {least} is above the {meaning}", written[0])
        return bounds

    def _numerical_bound(self, node: Node) -> Term:
        if isinstance(node, Symbol) and _is_bare(node) and node.name == "_":
            return BLANK
        bound = self.quantity(node)
        return self._whole_number(node) if isinstance(bound, int | Fraction) else bound

    def _bind(self, brackets: Brackets) -> Compound:
        """Bring the names between these brackets into scope."""
        written = [member for node in brackets.members for member in members(node)]
        for node in written or [brackets]:
            if not _names([node]):
                raise self.error("expected the name of a variable", node)
        self.bound = self.bound | _names(written)
        return (GROUP, *dict.fromkeys(map(self.term, written)))


def spread(listed: Iterable[Node]) -> list[Node]:
    """The nodes, with the members of a set, or of SNePS's round list, in its place."""
    return [
        member
        for node in listed
        for member in (node.members if isinstance(node, Brackets) else members(node))
    ]


def _names_bound(functor: str, arguments: Sequence[Node]) -> set[str]:
    if not binds_names(functor, len(arguments)):
        return set()
    names, condition = _names(members(arguments[0])), arguments[1]
    if functor not in AGGREGATES:
        return names
    # `count(apples, basket, 3)` is an ordinary fact: its condition does not use the name.
    return names & _names(part for part in nodes.walk(condition) if part is not condition)


def _names(listed: Iterable[Node]) -> set[str]:
    """The names among these that could be those of variables."""
    named = (node for node in listed if isinstance(node, Symbol | Variable))
    return {node.name for node in named if isinstance(node, Variable) or _is_bare(node)}


def _is_bare(node: Node) -> bool:
    return isinstance(node, Symbol) and not node.is_quoted


def _not_a_number(symbol: str) -> str:
    if symbol.replace("/", "").replace("-", "").isdigit() and not symbol.isdigit():
        return f"`{symbol}` is a symbol; in arithmetic, `-` and `/` need spaces round them"
    return f"`{symbol}` is a symbol, not a number; if it is a variable, write ?{symbol} or bind it"
