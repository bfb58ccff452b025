"""Answers about compound terms that nothing has mentioned, as `van(ida)` in `Insured(van(?d))`.

Each variable inside a compound could be any known individual, and every choice makes a new term
for the rules to meet. Few choices need trying: the special values of its place, and a stranger
for all the rest. Only where the stranger has an answer are the rest tried too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import product

from kr.engine.places import Place, Places, places_in
from kr.engine.reasoner import Reasoner
from kr.errors import InputError
from kr.formulas import atoms_in
from kr.limits import how_to_raise
from kr.matching import bindable_variables, is_structure, matches, substitute
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, TermSet, Var, members_of, parts_of, subterms

# Strangers are numbers that nobody uses, so that a rule's arithmetic has no complaint of them.
_STRANGERS = 7**40


class _TooManyError(Exception):
    pass


def open_compounds(pattern: Term) -> list[Compound]:
    """The compound arguments of a formula's atoms in which matching would bind a variable."""
    return [
        member
        for atom in atoms_in(pattern)
        for argument in parts_of(atom)[1:]
        if type(argument) is tuple or type(argument) is TermSet
        for member in members_of(argument)
        if type(member) is tuple and is_structure(member) and _inner_variables(member)
    ]


def _inner_variables(compound: Compound) -> list[Var]:
    """Without those that name a functor, which no individual does."""
    return [
        variable
        for part in compound[1:]
        for member in members_of(part)
        for variable in (
            _inner_variables(member)
            if type(member) is tuple and is_structure(member)
            else bindable_variables(member)
        )
    ]


class Unseen:
    """`solve` answers a question once the variables inside its compounds have values."""

    def __init__(
        self,
        pattern: Term,
        reasoner: Reasoner,
        places: Places,
        solve: Callable[[Term], list[Bindings]],
    ) -> None:
        self._pattern = pattern
        self._reasoner = reasoner
        self._places = places
        self._solve = solve
        self._compounds = list(dict.fromkeys(open_compounds(pattern)))
        inner = (each for compound in self._compounds for each in _inner_variables(compound))
        self._variables = list(dict.fromkeys(inner))
        self._own = reasoner.grounder.individuals.named_in(pattern)
        self._sets = [each for each in subterms(pattern) if type(each) is TermSet]

    @cached_property
    def _known(self) -> list[Term]:
        return list(dict.fromkeys([*self._reasoner.grounder.individuals.known(), *self._own]))

    def solutions(self) -> list[Bindings]:
        try:
            choices = self._choices()
        except _TooManyError:
            self._reasoner.on_warning(
                f"{show(self._pattern)} was tried only for the terms that are known. "
                f"Bind its variables first, or {how_to_raise('candidates')}",
                None,
            )
            return []
        return [choice | rest for choice in choices for rest in self._try(choice)]

    def _try(self, choice: Bindings) -> list[Bindings]:
        # A value may be of the wrong kind for the place that it is tried in.
        with suppress(InputError):
            if all(len(members_of(substitute(each, choice))) == len(each) for each in self._sets):
                return self._solve(substitute(self._pattern, choice))
        return []

    def _choices(self) -> list[Bindings]:
        """Values for the inner variables, among which are all that have answers."""
        sketches: list[Bindings] = [{}]
        for atom in atoms_in(self._pattern):
            for place, argument in places_in(atom) if type(atom) is tuple else ():
                sketches = self._combined(sketches, self._sketches(argument, place, True))
        choices: dict[Compound, Bindings] = {}
        for sketch in sketches:
            rest = [each for each in self._variables if each not in sketch]
            if not rest or any(self._try(sketch | each) for each in _strangers(rest)):
                self._check(len(choices) + len(self._known) ** len(rest))
                for values in product(self._known, repeat=len(rest)):
                    choice = sketch | dict(zip(rest, values, strict=True))
                    choices[tuple(choice[each] for each in self._variables)] = choice
        return list(choices.values())

    def _sketches(self, term: Term, place: Place, is_argument: bool = False) -> list[Bindings]:
        """Special values for some of the term's variables. The others stand for strangers."""
        sketches: list[Bindings] = [{}]
        if type(term) is Var:
            # Two compounds of the question may coincide, with no rule looking into either.
            is_seen = is_argument or len(self._compounds) > 1 or self._places.is_looked_into(place)
            if is_seen and term in self._variables:
                special = self._places.special(place, self._pattern, self._known)
                sketches += [{term: each} for each in special]
        elif type(term) is TermSet:
            for member in term.members:
                sketches = self._combined(sketches, self._sketches(member, place, is_argument))
        elif type(term) is tuple and is_structure(term) and _inner_variables(term):
            for inner, part in places_in(term):
                sketches = self._combined(sketches, self._sketches(part, inner))
            # Known terms are tried anyway, but not with new ones round or beside them.
            terms = self._own if is_argument and len(self._compounds) == 1 else self._known
            sketches += [found for each in terms for found in matches(term, each, {})]
        return sketches

    def _combined(self, some: list[Bindings], others: list[Bindings]) -> list[Bindings]:
        self._check(len(some) * len(others))
        merged = (
            one | other
            for one in some
            for other in others
            if all(one.get(variable, value) == value for variable, value in other.items())
        )
        return list({frozenset(each.items()): each for each in merged}.values())

    def _check(self, count: int) -> None:
        if count > self._reasoner.limits.candidates:
            raise _TooManyError


def _strangers(variables: list[Var]) -> Iterator[Bindings]:
    """Strangers for the variables, in each way that some of them could be the same one."""
    if not variables:
        yield {}
        return
    for others in _strangers(variables[1:]):
        for stranger in dict.fromkeys([_STRANGERS * len(variables), *others.values()]):
            yield {variables[0]: stranger, **others}
