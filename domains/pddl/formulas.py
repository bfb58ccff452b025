"""Reading the conditions and effects of one action, rule or problem."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from lark import Token

from domains.pddl.declarations import Declarations
from domains.pddl.model import (
    ALWAYS,
    Ranging,
    Row,
    SignedAtom,
    SimpleEffect,
    Typed,
    Wff,
    joined,
    opposite,
)
from domains.pddl.parsing import Branch
from kr.errors import InputError
from kr.terms import Number, number

TOTAL_COST = ("total-cost",)
_NUMBER = re.compile(r"[0-9]{1,30}(\.[0-9]{0,30})?|\.[0-9]{1,30}")
_REFUSED = {
    **dict.fromkeys(("<", "<=", "=", ">=", ">"), "numeric conditions"),
    **dict.fromkeys(("+", "-", "*", "/"), "numeric expressions"),
    **dict.fromkeys(
        ("increase", "decrease", "assign", "scale-up", "scale-down"), "numeric effects"
    ),
    **dict.fromkeys(("at", "over"), "timed literals and durative conditions"),
    "preference": "preferences",
    "probabilistic": "probabilistic effects",
    "oneof": "nondeterministic effects and conditions",
}

#: The variables in scope as they are written, each with the name that it is given.
Scope = dict[str, str]


class FormulaReader:
    """It renames a variable that is bound a second time. `costs` gathers those of the effects."""

    def __init__(self, declared: Declarations, derived: frozenset[str] = frozenset()) -> None:
        self._declared, self._derived = declared, derived
        self._used: set[str] = set()
        self.costs: list[Number | Row] = []

    def bind(self, variables: Branch, outer: Scope) -> tuple[Typed, Scope]:
        typed, scope = [], Scope()
        for token, types in self._declared.typed(variables):
            if token in scope:
                raise self._error(f"{token} is in this list twice", token)
            name, copies = str(token), 1
            while name in self._used:
                name = f"{token}_{(copies := copies + 1)}"
            self._used.add(name)
            scope[str(token)] = name
            typed.append((name, types))
        return tuple(typed), outer | scope

    def condition(self, tree: Branch, scope: Scope) -> Wff:
        if tree.data == "empty":
            return ALWAYS
        (word, *parts), use = tree.children, self._declared.use
        if tree.data == "call":
            if word == "=" and all(isinstance(each, Token) for each in parts):
                use("equality", word)
            return SignedAtom(self.atom(tree, scope))
        if tree.data == "conditional":
            raise self._error("`when` belongs in an effect; in a condition, write `imply`", word)
        if tree.data == "quantified":
            use(f"{'universal' if word == 'forall' else 'existential'}-preconditions", word)
            variables, inner = self.bind(parts[0], scope)
            return Ranging(word == "forall", variables, self.condition(parts[1], inner))
        members = [self.condition(part, scope) for part in parts]
        if word == "not":
            if not (isinstance(members[0], SignedAtom) and members[0].atom[0] == "="):
                use("negative-preconditions", word)
            return opposite(members[0])
        if word != "and":
            use("disjunctive-preconditions", word)
        if word == "imply":
            members[0] = opposite(members[0])
        return joined(word == "and", members)

    def updates(
        self, tree: Branch, scope: Scope, variables: Typed = (), condition: Wff = ALWAYS
    ) -> Iterator[SimpleEffect]:
        if tree.data == "empty":
            return
        word, *parts = tree.children
        if word == "and":
            for part in parts:
                yield from self.updates(part, scope, variables, condition)
        elif word == "forall":
            self._declared.use("conditional-effects", word)
            more, inner = self.bind(parts[0], scope)
            yield from self.updates(parts[1], inner, variables + more, condition)
        elif word == "when":
            self._declared.use("conditional-effects", word)
            both = joined(True, [condition, self.condition(parts[0], scope)])
            yield from self.updates(parts[1], scope, variables, both)
        elif word == "increase" and parts and is_total_cost(parts[0]):
            if variables or condition != ALWAYS:
                raise self._declared.refusal("costs under `when` or `forall`", word)
            self._declared.use("action-costs", word)
            self.costs.append(self._cost(word, parts[1:], scope))
        else:
            yield SimpleEffect(variables, condition, self.literal(tree, scope))

    def literal(self, tree: Branch, scope: Scope) -> SignedAtom:
        """One that is made so, by an effect or at the start."""
        positive = tree.data != "negation"
        inner = tree if positive else tree.children[1]
        atom = self.atom(inner, scope)
        if atom[0] == "=" or atom[0] in self._derived:
            raise self._error(f"{atom[0]} is derived, so it cannot be set or sensed", inner)
        return SignedAtom(atom, positive)

    def atom(self, tree: Branch, scope: Scope, is_function: bool = False) -> Row:
        if tree.data != "call":
            found = f"`{tree.children[0]}`" if tree.children else "`()`"
            raise self._error(f"expected an atom here, not {found}", tree)
        name, *arguments = tree.children
        nested = [each for each in arguments if not isinstance(each, Token)]
        # A domain may have predicates of these names, and may forget to declare its `at`.
        if name in _REFUSED and (
            nested or (name not in self._declared.predicates and name != "at")
        ):
            raise self._declared.refusal(_REFUSED[name], name)
        if nested:
            message = f"the arguments of {name} must be names or variables; is a `)` missing?"
            raise self._error(message, nested[0] if nested[0].children else name)
        if "-" in arguments:
            raise self._error("a type belongs in a declaration", arguments[arguments.index("-")])
        types = self._declared.signature(name, len(arguments), is_function)
        return (str(name), *map(partial(self._argument, scope), arguments, types))

    def amount(self, word: Token, parts: list[Token | Branch]) -> Number:
        if parts[:1] == ["-"]:
            raise self._error("a cost cannot be negative", parts[0])
        if len(parts) != 1 or not isinstance(parts[0], Token):
            raise self._error(f"`{word}` takes a function and one number", word)
        if not _NUMBER.fullmatch(parts[0]):
            raise self._error(f"expected a number, such as 3 or 0.5, not `{parts[0]}`", parts[0])
        return number(Fraction(parts[0]))

    def _cost(self, word: Token, parts: list[Token | Branch], scope: Scope) -> Number | Row:
        if len(parts) != 1 or isinstance(parts[0], Token):
            return self.amount(word, parts)
        if is_total_cost(parts[0]):
            raise self._declared.refusal("numeric effects", word)
        return self.atom(parts[0], scope, is_function=True)

    def _argument(self, scope: Scope, token: Token, types: Row) -> str:
        if token.type != "VARIABLE":
            return self._declared.object(token, types)
        if token not in scope:
            raise self._error(f"{token} is not a parameter, and no quantifier binds it", token)
        return scope[token]

    def _error(self, message: str, where: Token | Branch) -> InputError:
        return self._declared.file.error(message, where)


def is_total_cost(part: Token | Branch) -> bool:
    return tuple([part] if isinstance(part, Token) else part.children) == TOTAL_COST
