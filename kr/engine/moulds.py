"""A recipe made ready to run: its joins, and functions from their rows to its atoms.

A mould holds nothing of any mind, so each game of a series plans none of this again.
"""

from __future__ import annotations

from functools import cached_property, lru_cache

from kr.engine.joins import JoinPlan
from kr.engine.layouts import Builder, Layout, constants_of
from kr.engine.recipes import Recipe
from kr.engine.relations import has_open_set
from kr.engine.rules import Counted
from kr.formulas import Signature, signature
from kr.terms import Private, Term, row_of

# Names the first slot of the values. It must be something that no rule can mention.
_FILLER = Private("filler")


class Mould:
    """Each of the `makers` has an atom's builder, its predicate unless that varies, and its sign.

    `triggers` and `echoes` have the predicate that each of their joins begins with. `whole` is
    the join that begins with nothing, and `built` gives the new terms of an instance.
    """

    def __init__(self, recipe: Recipe) -> None:
        atoms = [literal.atom for literal in recipe.literals]
        self.constants = constants = constants_of(atoms)
        layout = Layout(constants, (_FILLER, *recipe.variables))
        self.makers: list[tuple[Builder, Signature | None, bool]] = []
        self.bounds: list[Builder] = []
        for atom, positive in recipe.literals:
            build = layout.tuple_builder(atom) if type(atom) is tuple else layout.builder(atom)
            self.makers.append((build, None if has_open_set(atom) else signature(atom), positive))
            if type(atom) is tuple and isinstance(atom[0], Counted) and type(atom[1]) is not int:
                self.bounds.append(layout.builder(atom[1]))
        self.built = layout.tuple_builder((_FILLER, *recipe.builds)) if recipe.builds else None

        def entry(pattern: Term, partners: tuple[Term, ...]) -> tuple[Signature, JoinPlan]:
            join = JoinPlan(row_of(pattern), partners, recipe.tests, recipe.variables, constants)
            return signature(pattern), join

        waited = recipe.triggers
        self.triggers = [entry(each, waited[:i] + waited[i + 1 :]) for i, each in enumerate(waited)]
        self.echoes = [(*entry(atoms[i], ()), recipe.literals[i].positive) for i in recipe.echoes]
        self.whole = JoinPlan((), waited, recipe.tests, recipe.variables, constants)
        self._recipe = recipe

    @cached_property
    def backward(self) -> JoinPlan:
        """The join that begins with the last literal, which is the head of a definite clause."""
        recipe = self._recipe
        head = row_of(recipe.literals[-1].atom)
        return JoinPlan(head, recipe.triggers, recipe.tests, recipe.variables, self.constants)


mould_of = lru_cache(maxsize=1024)(Mould)
