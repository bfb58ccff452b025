"""A formula that a mind was told or took on, compiled and ready to install."""

from __future__ import annotations

from collections.abc import Callable, Container
from functools import lru_cache
from typing import Any

from kr.binding_tests import tests_in, with_tests
from kr.engine.compiler import compile_formula
from kr.engine.rules import Rule
from kr.engine.shapes import compiled_by_shape
from kr.errors import InputError, LimitError, Place
from kr.excerpts import abridged
from kr.formulas import Schema, fact_of
from kr.limits import how_to_raise
from kr.matching import canonical
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import Compound, Term, TermSet, Var, split_sign

# Gives the part of a formula to reason with, if any, and the parts that are set aside.
# The reasoner gets those as well if their predicates are among the names.
Split = Callable[[Term, frozenset[Term]], tuple[Term | None, tuple[Schema, ...]]]
_NONE: frozenset[Term] = frozenset()


def _whole(formula: Term, _awake: frozenset[Term]) -> tuple[Term, tuple[Schema, ...]]:
    return formula, ()


def _spelling(term: Term) -> Compound:
    """Sets are equal whatever their order, but the order that they were written in counts."""
    return _members_in(term, id(term))


@lru_cache(maxsize=512)
def _members_in(term: Term, _identity: int) -> Compound:
    sets: list[Term] = []
    parts = [term]
    for part in parts:
        if type(part) is tuple:
            parts += part
        elif type(part) is TermSet:
            sets += part.members
            parts += part.members
    return tuple(sets)


@lru_cache(maxsize=512)
def _compiled(
    formula: Term, _order: Compound, split: Split, awake: frozenset[Term] = _NONE
) -> tuple[Term, Term | None, tuple[Schema, ...], tuple[Rule, ...], frozenset[Term]]:
    """Remembered, since each game of an evaluation loads the same agent."""
    body = split_sign(formula)[0]
    if type(body) not in (tuple, Var):
        raise InputError(f"{show(body)} is not a proposition, so it cannot be believed")
    logic, schemas = split(formula, awake)
    if logic is None:
        return canonical(formula), logic, schemas, (), _NONE
    if type(formula) is tuple and logic == formula and (alike := compiled_by_shape(formula)):
        return alike[0], logic, schemas, alike[1], _NONE
    return canonical(formula), logic, schemas, compile_formula(logic), tests_in(logic)


@lru_cache(maxsize=512)
def _with_built_in(logic: Term, _order: Compound, names: frozenset[Term]) -> tuple[Rule, ...]:
    try:
        return compile_formula(with_tests(logic, names))
    except InputError:
        # It makes sense only for the mind's own predicates, which may be told later.
        return compile_formula(logic)


class Occasion(NamedTuple):
    """When an act took a hypothesis on, by the steps of a game if there is one, and from where."""

    step: int | None = None
    is_percept: bool = False
    source: Term | None = None


class Hypothesis:
    """`age` orders hypotheses from old to new; `taken` says that an act added it, not a statement.

    A ground literal is kept as `fact`. Any other formula is `rules`, and `logic` is the part of it
    that they came from. The engine only carries the `schemas`. `tests` are the names in it, such
    as `member`, that are built in unless a mind has its own. The schemas of the predicates
    that are `awake` are in the logic too, unless there is a `refusal` to compile them.
    """

    __slots__ = (
        "age",
        "awake",
        "fact",
        "formula",
        "key",
        "logic",
        "occasion",
        "place",
        "refusal",
        "rules",
        "schemas",
        "split",
        "taken",
        "tests",
    )

    def __init__(
        self, formula: Term, place: Place | None = None, taken: bool = False, split: Split = _whole
    ) -> None:
        self.formula = self.key = formula
        self.place = place
        self.taken = taken
        self.occasion: Occasion | None = None
        self.age = 0
        self.split, self.awake, self.refusal = split, _NONE, ""
        self.fact = fact_of(formula)
        self.rules: tuple[Rule, ...] = ()
        self.tests: frozenset[Term] = _NONE
        if self.fact is not None:
            self.logic, self.schemas = split(formula, _NONE)
            if self.logic is None:
                self.fact = None
            return
        try:
            self.key, self.logic, self.schemas, self.rules, self.tests = _compiled(
                formula, _spelling(formula), split
            )
        except InputError as error:
            raise error.at(place) from None

    @property
    def is_of_a_game(self) -> bool:
        return self.occasion is not None and self.occasion.step is not None

    def adapt(self, own: Container[Term]) -> None:
        """Compile it for a mind that has its own meaning for these names."""
        if self.schemas and not self.fact:
            awake = frozenset(each.head[0] for each in self.schemas if each.head[0] in own)
            if awake != self.awake:
                self._wake(awake)
        if self.tests and self.logic is not None:
            built_in = frozenset(name for name in self.tests if name not in own)
            self.rules = _with_built_in(self.logic, _spelling(self.logic), built_in)

    def _wake(self, awake: frozenset[Term]) -> None:
        """What makes sense only as a condition stays asleep."""
        spelling, self.refusal = _spelling(self.formula), ""
        try:
            compiled = _compiled(self.formula, spelling, self.split, awake)
        except InputError as error:
            compiled, self.refusal = _compiled(self.formula, spelling, self.split), error.message
        _, self.logic, _, self.rules, self.tests = compiled
        self.awake = awake

    def depends_on(self, names: frozenset[Term]) -> bool:
        """Whether it is compiled differently once the mind has its own meaning for one."""
        general = () if self.fact else self.schemas
        return bool(self.tests & names) or any(each.head[0] in names for each in general)

    def __copy__(self) -> Hypothesis:
        twin = object.__new__(Hypothesis)
        for name in self.__slots__:
            setattr(twin, name, getattr(self, name))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """Rules mention private symbols, which only this process knows, so they are made again."""
        return {name: getattr(self, name) for name in self.__slots__} | {"rules": bool(self.rules)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state.items():
            setattr(self, name, value)
        self.rules = Hypothesis(state["logic"]).rules if state["rules"] else ()

    def __str__(self) -> str:
        return abridged(self.formula) + (f"  ({self.place})" if self.place else "")

    def __repr__(self) -> str:
        return f"<Hypothesis {self}>"


def mention(formula: Term) -> Hypothesis:
    """A hypothesis that says nothing, and only makes the formula's individuals known."""
    empty = Hypothesis("mention")
    empty.fact, empty.logic = None, formula
    return empty


def too_many_instances(origin: Hypothesis, limit: int) -> LimitError:
    return LimitError(
        f"the rule {show(origin.formula)} would pass the limit of {limit} instances. "
        f"Narrow its variables with antecedents, or {how_to_raise('instances')}",
        origin.place,
    )
