"""A formula that a mind was told or took on, compiled and ready to install."""

from __future__ import annotations

from functools import lru_cache

from kr.engine.compiler import compile_formula
from kr.engine.rules import Rule
from kr.engine.schemas import POLICIES, Schema, is_about_acts, split_schemas
from kr.errors import InputError, Place
from kr.excerpts import abridged
from kr.matching import canonical, is_ground
from kr.syntax import show
from kr.terms import CONNECTIVES, OPERATORS, TESTS, Term, Var, split_sign

_NOT_ATOMS = CONNECTIVES | TESTS | OPERATORS | POLICIES


def fact_of(formula: Term) -> tuple[Term, bool] | None:
    """The atom and sign of a ground literal; None for any other formula."""
    atom, positive = split_sign(formula)
    if type(atom) is tuple:
        return (atom, positive) if atom[0] not in _NOT_ATOMS and is_ground(atom) else None
    return (atom, positive) if type(atom) is str else None


def key_of(formula: Term) -> Term:
    """What two formulas share when they are the same hypothesis."""
    return formula if fact_of(formula) else canonical(formula)


@lru_cache(maxsize=512)
def _compiled(
    formula: Term, _spelling: str
) -> tuple[Term, Term | None, tuple[Schema, ...], tuple[Rule, ...]]:
    """Remembered, since each game of an evaluation loads the same agent."""
    body = split_sign(formula)[0]
    if type(body) not in (tuple, Var):
        raise InputError(f"{show(body)} is not a proposition, so it cannot be believed")
    logic, schemas = split_schemas(formula)
    return canonical(formula), logic, schemas, () if logic is None else compile_formula(logic)


class Hypothesis:
    """`age` orders hypotheses from old to new; `taken` says that an act added it, not a statement.

    A ground literal is kept as `fact`. Any other formula is `rules` and `schemas`, and `logic` is
    the part of it that the rules came from.
    """

    __slots__ = ("age", "fact", "formula", "key", "logic", "place", "rules", "schemas", "taken")

    def __init__(self, formula: Term, place: Place | None = None, taken: bool = False) -> None:
        self.formula = self.key = formula
        self.logic: Term | None = formula
        self.place = place
        self.taken = taken
        self.age = 0
        self.fact = fact_of(formula)
        self.rules: tuple[Rule, ...] = ()
        self.schemas: tuple[Schema, ...] = ()
        if self.fact is None:
            self._compile()
        elif is_about_acts(formula):
            self.schemas = split_schemas(formula)[1]

    def _compile(self) -> None:
        try:
            # Sets are equal whatever their order, but the order that they were written in counts.
            self.key, self.logic, self.schemas, self.rules = _compiled(
                self.formula, repr(self.formula)
            )
        except InputError as error:
            raise error.at(self.place) from None

    def __str__(self) -> str:
        return abridged(self.formula) + (f"  ({self.place})" if self.place else "")

    def __repr__(self) -> str:
        return f"<Hypothesis {self}>"


def mention(formula: Term) -> Hypothesis:
    """A hypothesis that says nothing, and only makes the formula's individuals known."""
    empty = Hypothesis("mention")
    empty.fact, empty.logic = None, formula
    return empty
