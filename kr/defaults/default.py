"""A default, compiled: its formula holds of all values, except where the instance is dropped.

If its antecedents test the beliefs, two more private atoms join it to the tests:

    (wanted, ...)    the other antecedents could hold of these values, so the tests are to be done
    (passes, ...)    the tests hold
"""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence

from kr.binding_tests import tests_in, with_tests
from kr.defaults.catalogue import Reading, Tester, opened
from kr.engine.compiler import compile_formula
from kr.engine.demand import is_on_demand
from kr.engine.hypothesis import Hypothesis
from kr.engine.network import Atom
from kr.engine.rules import Assumed
from kr.errors import InputError
from kr.excerpts import abridged
from kr.formulas import atoms_in, bound_through, has_quantifier
from kr.matching import bindable_variables
from kr.records import NamedTuple
from kr.statements import Normally
from kr.syntax import show
from kr.terms import (
    ANDOR,
    ENTAILS,
    GROUP,
    TESTS,
    Bindings,
    Compound,
    Private,
    Term,
    Var,
    conjunction,
    conjuncts,
    free_variables,
    functor_of,
    row_of,
    split_sign,
)

_TESTED = Private("tested")

# Tells the antecedents that only a question can settle, which are therefore tested too.
IsAsked = Callable[[Term], bool]


def _never(_literal: Term) -> bool:
    return False


class Abnormal(Assumed):
    """The predicate of the instances of one default that are not kept."""

    __slots__ = ("default",)

    def __init__(self, default: Default) -> None:
        super().__init__("dropped")
        self.default = default


class OfTest(Private):
    """A predicate that joins a default to its test."""

    __slots__ = ("default",)

    def __init__(self, label: str, default: Default) -> None:
        super().__init__(label)
        self.default = default


class BeliefTest(NamedTuple):
    """The arguments of `wanted` are its inputs, and those of `passes` all that it shares."""

    condition: Term
    reading: Reading
    wanted: Compound
    passes: Compound


class Default(Hypothesis):
    """`antecedents` must all hold for it to apply. An instance gives values to the `variables`."""

    __slots__ = (
        "antecedents",
        "body",
        "consequent",
        "shape",
        "statement",
        "test",
        "variables",
        "written_antecedents",
    )

    def __init__(self, statement: Normally, tester: Tester, is_asked: IsAsked = _never) -> None:
        super().__init__("default", statement.place)
        self.statement, self.body = statement, opened(statement.formula)
        self.formula, self.fact = ("normally", statement.formula), None
        self.test: BeliefTest | None = None
        try:
            self._compile(tester, is_asked)
        except InputError as error:
            raise error.at(statement.place) from None

    def _compile(self, tester: Tester, is_asked: IsAsked) -> None:
        body = self.body
        if type(split_sign(body)[0]) not in (tuple, str, Var):
            raise InputError(f"{show(body)} is not a proposition, so it cannot be presumed")
        self.shape = shape_of(body, tester, is_asked)
        built_in, tests, reading = self.shape
        self.written_antecedents, self.consequent = _sides(body)
        for atom in filter(tester.is_test, atoms_in(self.consequent)):
            raise InputError(f"{show(atom)} is a condition, which only an antecedent can test")
        plain = [each for each in self.written_antecedents if each not in tests]
        self.logic = _arrow(plain, self.consequent) if tests else body
        self.variables = free_variables(self.logic)
        self.key = Abnormal(self)
        dropped = (self.key, *self.variables)
        if reading is None:
            self.rules = compile_formula(with_tests(body, built_in), unless=dropped)
        else:
            plain = [with_tests(each, built_in) for each in plain]
            self._compile_tested(plain, conjunction(tests), reading, dropped)
            # Those whom the test names are known individuals, or there would be no news of them.
            named = [e for each in reading.literals for e in row_of(split_sign(each)[0])[1:]]
            self.logic = conjunction([self.logic, (_TESTED, *named)])
        self.antecedents = [with_tests(each, built_in) for each in self.written_antecedents]
        if any(rule.variables and is_on_demand(rule) for rule in self.rules):
            raise InputError(
                "a default cannot wait for a question to give it a list or a number to test; "
                "add an antecedent that binds it"
            )

    def _compile_tested(
        self, plain: list[Term], test: Term, reading: Reading, dropped: Term
    ) -> None:
        comparisons = [each for each in plain if functor_of(split_sign(each)[0]) in TESTS]
        atoms = atoms_in((GROUP, *(each for each in plain if each not in comparisons)))
        bound = {variable for atom in atoms for variable in bindable_variables(atom)}
        shared = [each for each in free_variables(test) if each in self.variables]
        results = bound_through(comparisons, set(reading.binds))
        bound = bound_through(comparisons, bound.union(e for e in shared if e not in results))
        wanted = (OfTest("wanted", self), *(each for each in shared if each in bound))
        passes = (OfTest("passes", self), *shared)
        self.test = BeliefTest(test, reading, wanted, passes)
        ready = [each for each in plain if wanted[1:] and bound.issuperset(free_variables(each))]
        consequent = with_tests(self.consequent, self.shape[0])
        self.rules = compile_formula(_arrow([*plain, passes], consequent), unless=dropped)
        self.rules += compile_formula(_arrow(ready, wanted))

    def adapt(self, own: Container[Term]) -> None:
        """It is made anew instead, when its `shape` changes."""

    def __str__(self) -> str:
        name = f"{self.statement.name}: " if self.statement.name else ""
        return f"normally {name}{abridged(self.statement.formula)}  ({self.place})"


def shape_of(
    body: Term, tester: Tester, is_asked: IsAsked
) -> tuple[frozenset[Term], list[Term], Reading | None]:
    """All that compiling takes from the mind: the names that are built in, and the tests."""
    tests = tests_among(body, tester, is_asked)
    reading = tester.reading(conjunction(tests)) if tests else None
    return frozenset(filter(tester.is_built_in, tests_in(body))), tests, reading


def tests_among(body: Term, tester: Tester, is_asked: IsAsked = _never) -> list[Term]:
    """The antecedents that test the beliefs."""
    return [
        each
        for each in _sides(body)[0]
        if not has_quantifier(each) and (is_asked(each) or any(map(tester.is_test, atoms_in(each))))
    ]


def _sides(body: Term) -> tuple[list[Term], Term]:
    antecedents: list[Term] = []
    while type(body) is tuple and body[0] is ENTAILS:
        _, needed, (_, *given), (_, *concluded) = body
        antecedents += conjuncts((ANDOR, needed, len(given), *given))
        body = conjunction(concluded) if concluded[1:] else concluded[0]
    return antecedents, body


def _arrow(antecedents: Sequence[Term], consequent: Term) -> Term:
    if not antecedents:
        return consequent
    return (ENTAILS, len(antecedents), (GROUP, *antecedents), (GROUP, consequent))


def default_of(instance: Atom) -> Default:
    default: Default = instance.row[0].default
    return default


def values_of(instance: Atom) -> Bindings:
    return dict(zip(default_of(instance).variables, instance.row[1:], strict=True))
