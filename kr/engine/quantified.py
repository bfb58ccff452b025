"""Questions with `all` or `nexists` in them, as questions about known and fresh individuals."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from kr.engine.reasoner import Reasoner
from kr.engine.rules import Counted
from kr.errors import InputError, LimitError
from kr.formulas import has_quantifier
from kr.limits import how_to_raise
from kr.matching import substitute
from kr.syntax import show
from kr.terms import (
    ALL,
    ANDOR,
    BLANK,
    ENTAILS,
    GROUP,
    NEXISTS,
    TESTS,
    Bindings,
    Compound,
    Term,
    TermSet,
    bound_by,
    conjunction,
    functor_of,
    negate,
    parts_of,
)


def instantiated(formula: Term, reasoner: Reasoner) -> Iterator[Term]:
    """Formulas that are all believed exactly when this one is, strangers first."""
    expander = _Expander(formula, reasoner)
    if type(formula) is tuple and formula[0] is ALL:
        return (substitute(formula[2], each) for each in expander.assignments(formula))
    return iter([expander.expand(formula)])


class _Expander:
    def __init__(self, question: Term, reasoner: Reasoner) -> None:
        self._question = question
        self._reasoner = reasoner
        self._named = reasoner.grounder.individuals.named_in(question)
        self._strangers: list[Term] = []

    def expand(self, formula: Term) -> Term:
        """The formula with each quantifier that it asserts spelled out."""
        if type(formula) is not tuple:
            return formula
        functor = formula[0]
        if functor is ALL:
            cases = [substitute(formula[2], each) for each in self.assignments(formula)]
            return conjunction(map(self.expand, cases))
        if functor is NEXISTS:
            return self._counted(formula)
        if functor is ANDOR and formula[2] >= len(formula) - 3:
            return (*formula[:3], *map(self.expand, formula[3:]))
        if functor is ENTAILS:
            return (*formula[:3], (GROUP, *map(self.expand, formula[3][1:])))
        if has_quantifier(formula):
            raise InputError(f"`all` and `nexists` cannot be negated, as in {show(formula)}")
        return formula

    def assignments(self, quantified: Compound, copies: int = 1) -> Iterator[Bindings]:
        variables = bound_by(quantified)
        strangers = self._meet(len(variables) * copies)
        if quantified[0] is ALL:
            yield dict(zip(variables, strangers, strict=True))
        if quantified[0] is not ALL or self._identity_matters():
            others = [*self._named, *self._reasoner.grounder.individuals.known()]
        elif not (others := self._reasoner.exceptions_to(self._question)):
            return
        everyone = dict.fromkeys([*self._strangers, *others])
        limit = self._reasoner.limits.candidates
        if len(everyone) ** len(variables) > limit:
            raise LimitError(
                f"{show(quantified)} would have to be tried for more than {limit} values; "
                + how_to_raise("candidates")
            )
        for values in product(everyone, repeat=len(variables)):
            if not self._reasoner.distinct_variables or len(set(values)) == len(values):
                yield dict(zip(variables, values, strict=True))

    def _meet(self, count: int) -> list[Term]:
        """Names for individuals that nothing is said of. No file can hold a lone surrogate."""
        taken = {*self._strangers, *self._named}
        names = (f"\ud800stranger {n}" for n in range(len(taken) + count))
        self._strangers += [name for name in names if name not in taken][:count]
        return self._strangers[len(self._strangers) - count :]

    def _identity_matters(self) -> bool:
        """Whether something true of strangers could fail of particular individuals."""
        rules = [active.recipe for active in self._reasoner.grounder.rules]
        return _tells_apart(self._question) or any(
            recipe.tests
            or recipe.builds
            or any(isinstance(functor_of(each.atom), Counted) for each in recipe.literals)
            or any(_tells_apart(each.atom) for each in recipe.literals)
            for recipe in rules
        )

    def _counted(self, nexists: Compound) -> Term:
        _, least, most, total, _, restrictions, claims = nexists
        claim = conjunction(claims[1:])
        bounds: list[tuple[int, Term]] = [] if most is BLANK else [(most, claim)]
        if least is not BLANK and total is not BLANK:
            bounds.append((total - least, negate(claim)))
        parts = []
        for bound, counted in bounds:
            member = conjunction([*restrictions[1:], counted])
            members = [substitute(member, each) for each in self.assignments(nexists, bound + 1)]
            parts.append((ANDOR, 0, bound, *members))
        return conjunction(parts)


def _tells_apart(term: Term) -> bool:
    """Whether the term has a test, a set or an `nexists`, which all see if two things differ."""
    if type(term) is TermSet or functor_of(term) in TESTS or functor_of(term) is NEXISTS:
        return True
    return any(map(_tells_apart, parts_of(term)[1:]))
