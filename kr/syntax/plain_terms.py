"""A short cut from text straight to a term, for what is written in the usual way.

It builds no tree and words no error. At anything rare or wrong it gives up, and the grammar reads
that instead. A property test holds the two to the same terms.

>>> PlainReader(nesting=100).whole_term("all(x)(Owl(x) => ~Fish(x))")
(ALL, (GROUP, ?x), (ENTAILS, 1, (GROUP, ('Owl', ?x)), (GROUP, (NOT, ('Fish', ?x)))))
"""

from __future__ import annotations

import re
from collections.abc import Callable
from fractions import Fraction
from itertools import accumulate

from kr.arithmetic import ARITHMETIC, NUMBERS, is_arithmetic
from kr.errors import InputError
from kr.lists import list_of
from kr.statements import HOLE
from kr.syntax.abbreviations import ABBREVIATIONS, AGGREGATES, binds_names
from kr.syntax.lexicon import KEYWORDS, RESERVED_FUNCTORS, pattern, spellings, unquote
from kr.terms import (
    ALL,
    BINDING_FORMS,
    BLANK,
    EMPTY,
    ENTAILS,
    GROUP,
    LIST,
    NEXISTS,
    OPERATORS,
    Compound,
    Op,
    Term,
    Var,
    free_variables,
    negate,
    number,
    set_of,
    subterms,
)

# A name takes the bracket after it. `-` and `/` take a space, or they might be part of a name.
_TOKEN = (
    r"\s*+([(),]|[&v\d]?=>|(?:\?\w|[^\W\d])\w*+(?:-\w++)*+[({]?+"
    rf"|-?\d\w*+(?:\.\d\w*+)?+|{pattern('STRING')}|[;\"].*|<=>|[<>!:]=|[-/] |\S)"
)
# What can be cut at its spaces, once its brackets and commas have some. That is twice as quick.
_SPACED = re.compile(r"(?:[\w\s(),{}~]++|(?<= )(?:&?|<)=>(?=\s)|-(?=\w)|(?<!\w)\?(?=\w))*+")
SYMBOL = r"[A-Za-z_]\w*+(?:-\w++)*+"
_CONSTANT = rf'(?:{SYMBOL}|-?[0-9]++(?:\.[0-9]++)?+|"[^"\\\n]*+")'
FLAT_ATOM = rf"({SYMBOL})\(((?:{_CONSTANT}(?:, *+(?!\))|(?=\))))++)\)"
_NUMBER = re.compile(pattern("NUMBER"))
_END = "$end"
_ENDS = (_END, _END)
_MOST_DIGITS = 40
_NO_FORMULAS = frozenset({*OPERATORS, LIST, GROUP})

# How tightly each operator binds.
_ARROW, _JUNCTION, _NEGATION, _TEST, _SUM, _PRODUCT = range(1, 7)
_LEVELS = {
    **{f"{prefix}=>": _ARROW for prefix in ("", *"&v123456789")},
    **dict.fromkeys(("and", "or", "<=>"), _JUNCTION),
    **dict.fromkeys(spellings("COMPARISON"), _TEST),
    **dict.fromkeys(("+", "- "), _SUM),
    **dict.fromkeys(("*", "/ ", "mod", "div"), _PRODUCT),
}
_CHAINING = frozenset(each for each, level in _LEVELS.items() if level == _ARROW or level > _TEST)
_STEPS = {**dict.fromkeys("({[", 1), **dict.fromkeys(")}]", -1)}
# A bracket can hold a junction of negations of tests, with no other bracket.
_LEVELS_A_BRACKET = 4
_DEEPEST = 100
# The scanner refuses what is too deep without reading it to its end.
_LONGEST = 1_000_000
_DEEPENING = "({[~>+*/"


class UnusualError(Exception):
    """The grammar must read this one."""


class _Leaves(dict[str, Term]):
    """What each name, number or string stands for. Equal ones share one object."""

    def __missing__(self, token: str) -> Term:
        leaf: Term
        first = token[0]
        if token[-1] in "({>":
            raise UnusualError
        if first.isalpha() or first == "_":
            leaf = token
        elif token.isdigit() and token.isascii() and len(token) <= _MOST_DIGITS:
            leaf = int(token)
        elif first == "?" and token[1:2].isidentifier():
            leaf = Var(token[1:])
        elif first == token[-1] == '"' and len(token) > 1 and "\\" not in token:
            leaf = token[1:-1]
        elif first == '"' and re.fullmatch(pattern("STRING"), token):
            leaf = unquote(token)
        elif _NUMBER.fullmatch(token) and len(token) <= _MOST_DIGITS:
            whole, _, places = token.partition(".")
            leaf = (
                number(Fraction(int(whole + places), 10 ** len(places))) if places else int(whole)
            )
        else:
            raise UnusualError
        self[token] = leaf
        return leaf


class PlainReader:
    """Reads by precedence climbing. `_tokens` are those still to come, the next one last."""

    def __init__(self, nesting: int) -> None:
        self._leaves = _Leaves()
        self._nesting = min(nesting, _DEEPEST)
        self._tokens: list[str] = []
        self._bound: dict[str, Term] = {}

    def whole_term(self, text: str) -> Term:
        self._begin(text)
        return self._term_before(_END)

    def whole_formula(self, text: str) -> Term:
        self._begin(text)
        return _formula(self._term_before(_END))

    def flat_atom(self, functor: str, arguments: str) -> Term:
        """From the groups of `FLAT_ATOM`. Most of any large file is these, which need no tokens."""
        if functor in _SPECIAL_FUNCTORS or self._nesting < 2:
            raise UnusualError
        if '"' in arguments:
            pieces = re.findall(_CONSTANT, arguments)
        else:
            pieces = arguments.replace(" ", "").split(",")
        return (self._leaves[functor], *map(self._leaves.__getitem__, pieces))

    def definition(self, text: str) -> tuple[Term, Term]:
        """Both sides of `Name(...) := formula`."""
        self._begin(text)
        is_named = self._tokens[-1][0].isalpha()
        head = self._term(_PRODUCT + 1)
        if not is_named or type(head[0] if type(head) is tuple else head) is not str:
            raise UnusualError
        self._take(":=")
        return head, _formula(self._term_before(_END))

    def glossed(self, text: str) -> tuple[Term, list[str]]:
        """A pattern and the one or two strings after it, whose holes name its variables."""
        self._begin(text)
        tokens, texts = self._tokens, list[str]()
        while len(texts) < 2 and tokens[2][0] == '"':
            texts.insert(0, str(self._leaves[tokens.pop(2)]))
        holes = [name for each in texts for name in re.findall(HOLE, each)]
        self._bound = {name: self._leaves[f"?{name}"] for name in holes}
        if not texts or any(f"{name}(" in tokens for name in self._bound):
            raise UnusualError
        term = _formula(self._term_before(_END))
        if not {*self._bound.values()} <= {*free_variables(term)}:
            raise UnusualError
        return term, [re.sub(HOLE, r"{\1}", each) for each in texts]

    def _begin(self, text: str) -> None:
        if len(text) > _LONGEST and sum(map(text.count, _DEEPENING)) >= self._nesting:
            raise UnusualError
        if _SPACED.fullmatch(text):
            text = text.replace("(", "( ").replace(")", " ) ").replace(",", " , ")
            tokens = text.replace("{", "{ ").replace("}", " } ").replace("~", " ~ ").split()
        else:
            tokens = [token for token in re.findall(_TOKEN, text.rstrip()) if token[0] != ";"]
        if len(tokens) >= self._nesting and _most_depth(tokens) >= self._nesting:
            raise UnusualError
        tokens += _ENDS
        tokens.reverse()
        self._tokens, self._bound = tokens, {}

    def _take(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise UnusualError

    def _term_before(self, closer: str) -> Term:
        term = self._term(0)
        if self._tokens.pop() != closer:
            raise UnusualError
        return term

    def _term(self, floor: int) -> Term:
        """An operand, and the operators after it that bind at least as tightly as `floor`."""
        tokens = self._tokens
        token = tokens.pop()
        if token in _OPENERS:
            term = _OPENERS[token](self, token, floor)
        elif token[-1] == "(" and token[0] not in "-0123456789":
            name = token[:-1]
            term = (self._bound.get(name) or self._leaves[name], *self._listed(")"))
        else:
            term = self._bound.get(token) or self._leaves[token]
        while tokens[-1] in _LEVELS and (level := _LEVELS[tokens[-1]]) >= floor:
            term = _OPERATIONS[level](self, term, tokens.pop())
        return term

    def _listed(self, closer: str, floor: int = 0) -> list[Term]:
        tokens, bound = self._tokens, self._bound
        terms: list[Term] = []
        token = tokens.pop() if tokens[-1] == closer else ","
        while token == ",":
            if tokens[-2] in ",)" and tokens[-1][-1] != "(":
                terms.append(bound.get(token := tokens.pop()) or self._leaves[token])
            else:
                terms.append(self._term(floor))
            token = tokens.pop()
        if token != closer:
            raise UnusualError
        return terms

    def _formulas(self) -> list[Term]:
        if not (terms := self._listed("}")):
            raise UnusualError
        return [*map(_formula, terms)]

    def _bind(self, closer: str | None) -> dict[Term, None]:
        """Bring into scope the names before the closer, or with none the next name."""
        tokens = self._tokens
        variables: dict[Term, None] = {}
        self._bound = bound = self._bound.copy()
        while True:
            token = tokens.pop()
            if token[0] == '"' or type(self._leaves[token]) in NUMBERS:
                raise UnusualError
            name = token.removeprefix("?")
            variables[bound.setdefault(name, self._leaves[f"?{name}"])] = None
            if closer is None or (token := tokens.pop()) == closer:
                return variables
            if token != ",":
                raise UnusualError

    # What an opening token begins.

    def _keyword(self, token: str, floor: int) -> Term:
        """With nothing after it, it is an ordinary name."""
        if token[-1] == "(" or self._tokens[-1] not in ",)}]":
            raise UnusualError
        return self._bound.get(token, token)

    def _brackets(self, token: str, floor: int) -> Term:
        return self._term_before(")")

    def _braces(self, token: str, floor: int) -> Term:
        """Beside an arrow they make a group, which nothing but an arrow accepts."""
        members = self._listed("}")
        if floor != _ARROW and _LEVELS.get(self._tokens[-1]) != _ARROW:
            return set_of(members)
        if not members:
            raise UnusualError
        return (GROUP, *map(_formula, members))

    def _list(self, token: str, floor: int) -> Term:
        tokens = self._tokens
        items = [] if tokens[-1] == "]" else [self._term(0)]
        while (token := tokens.pop()) == ",":
            items.append(self._term(0))
        if token not in ("]", "|"):
            raise UnusualError
        try:
            return list_of(items, EMPTY if token == "]" else self._term_before("]"))
        except InputError:
            raise UnusualError from None

    def _negation(self, token: str, floor: int) -> Term:
        if floor > _NEGATION:
            raise UnusualError
        return negate(_formula(self._term(_TEST)))

    def _abbreviation(self, token: str, floor: int) -> Term:
        members = self._formulas()
        return (*ABBREVIATIONS[token[:-1]](len(members)), *members)

    def _counted(self, token: str, floor: int) -> Term:
        bounds = self._listed(")")
        self._take("{")
        members = self._formulas()
        match bounds:
            case [int(least), int(most)] if 0 <= least <= most <= len(members):
                return (Op(token[:-1]), least, most, *members)
        raise UnusualError

    def _universal(self, token: str, floor: int) -> Term:
        outside = self._bound
        variables = self._bind(")")
        self._take("(")
        body = _formula(self._term_before(")"))
        self._bound = outside
        return (ALL, (GROUP, *variables), body)

    def _numerical(self, token: str, floor: int) -> Term:
        outside = self._bound
        bounds = [self._count(closer) for closer in ",,)"]
        least, most, total = bounds
        if (least is BLANK and most is BLANK) or (total is BLANK and least not in (BLANK, 0)):
            raise UnusualError
        if type(least) is int and any(type(each) is int and each < least for each in bounds):
            raise UnusualError
        self._take("(")
        variables = self._bind(")")
        self._take("(")
        sides = [self._listed(closer, _ARROW) for closer in ":)"]
        if not all(sides):
            raise UnusualError
        self._bound = outside
        groups = [(GROUP, *(each for part in side for each in _group(part)[1:])) for side in sides]
        return (NEXISTS, *bounds, (GROUP, *variables), *groups)

    def _count(self, closer: str) -> Term:
        token = self._tokens.pop()
        count = BLANK if token == "_" else self._bound.get(token) or self._leaves[token]
        if not (count is BLANK or type(count) is Var or token.isdigit()):
            raise UnusualError
        self._take(closer)
        return count

    def _binding_form(self, token: str, floor: int) -> Term:
        """It is read as one that binds, and given up if it turns out an ordinary compound."""
        functor, outside, is_set = token[:-1], self._bound, self._tokens[-1] == "{"
        if is_set:
            self._tokens.pop()
        variables = self._bind("}" if is_set else None)
        self._take(",")
        rest = self._listed(")")
        if functor in outside or not binds_names(functor, 1 + len(rest)):
            raise UnusualError
        if functor in AGGREGATES and not {*variables} <= {*[*subterms(rest[0])][:-1]}:
            raise UnusualError
        self._bound = outside
        return (functor, set_of(variables), *rest)

    def _calculation(self, token: str, floor: int) -> Term:
        """One that is all numbers is worked out in some places, and not in others."""
        functor, arguments = token[:-1], self._listed(")")
        if functor in self._bound or all(type(each) in NUMBERS for each in arguments):
            raise UnusualError
        return (functor, *arguments)

    # What an operator makes of the term before it, and of what follows.

    def _entailment(self, left: Term, arrow: str) -> Term:
        antecedents, prefix = _group(left), arrow[0]
        size = len(antecedents) - 1
        needed = 1 if prefix in "=v" else size if prefix == "&" else int(prefix)
        if needed > size:
            raise UnusualError
        return (ENTAILS, needed, antecedents, _group(self._term(_ARROW)))

    def _junction(self, left: Term, word: str) -> Term:
        tokens, members = self._tokens, [left]
        tokens.append(word)
        while _LEVELS.get(tokens[-1]) == _JUNCTION:
            # Before a brace, the word may open a connective.
            if tokens.pop() != word or tokens[-1] == "{":
                raise UnusualError
            members.append(self._term(_NEGATION))
        bounds = ABBREVIATIONS["iff" if word == "<=>" else word](len(members))
        return (*bounds, *map(_formula, members))

    def _test(self, left: Term, operator: str) -> Term:
        sides = left, self._term(_SUM)
        is_chain = _LEVELS.get(self._tokens[-1]) == _TEST
        if is_chain or any(type(side) is tuple and side[0] is GROUP for side in sides):
            raise UnusualError
        return (Op(operator), *sides)

    def _arithmetic(self, left: Term, operator: str) -> Term:
        right = self._term(_LEVELS[operator] + 1)
        if right == 0 or (type(left) in NUMBERS and type(right) in NUMBERS):
            raise UnusualError
        return (Op(operator.rstrip()), _quantity(left), _quantity(right))


_OPENERS: dict[str, Callable[[PlainReader, str, int], Term]] = {
    **dict.fromkeys((*KEYWORDS, *(f"{name}(" for name in RESERVED_FUNCTORS)), PlainReader._keyword),
    "(": PlainReader._brackets,
    "{": PlainReader._braces,
    "[": PlainReader._list,
    "~": PlainReader._negation,
    "all(": PlainReader._universal,
    "nexists(": PlainReader._numerical,
    **dict.fromkeys(("andor(", "thresh("), PlainReader._counted),
    **{f"{word}{{": PlainReader._abbreviation for word in ABBREVIATIONS},
    **{f"{name}(": PlainReader._binding_form for name in BINDING_FORMS},
    **{f"{name}(": PlainReader._calculation for name in ARITHMETIC if type(name) is str},
}
_OPERATIONS: dict[int, Callable[[PlainReader, Term, str], Term]] = {
    _ARROW: PlainReader._entailment,
    _JUNCTION: PlainReader._junction,
    _TEST: PlainReader._test,
    _SUM: PlainReader._arithmetic,
    _PRODUCT: PlainReader._arithmetic,
}
_SPECIAL_FUNCTORS = frozenset(opener[:-1] for opener in _OPENERS if opener[-1] == "(")


def _formula(term: Term) -> Term:
    if term[0] in _NO_FORMULAS if type(term) is tuple else type(term) not in (str, Var):
        raise UnusualError
    return term


def _group(side: Term) -> Compound:
    return side if type(side) is tuple and side[0] is GROUP else (GROUP, _formula(side))


def _quantity(term: Term) -> Term:
    if not (type(term) in NUMBERS or type(term) is Var or is_arithmetic(term)):
        raise UnusualError
    return term


def _most_depth(tokens: list[str]) -> int:
    """No less than the depth of the tree that the grammar would build."""
    brackets = max(accumulate([_STEPS.get(token[-1], 0) for token in tokens], initial=0))
    return _LEVELS_A_BRACKET * (brackets + 1) + sum(map(_CHAINING.__contains__, tokens))
