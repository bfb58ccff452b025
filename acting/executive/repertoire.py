"""The acts that a mind can do without a plan: built in, or attached from Python."""

from __future__ import annotations

from collections.abc import Callable

from acting.executive.context import ActContext, Steps
from acting.form import Form, Forms
from acting.plans.library import PlanLibrary
from kr.journal import Journal, Table
from kr.syntax import show
from kr.terms import Term, functor_of

Primitive = Callable[[ActContext], Steps | ActContext | None]


class Repertoire:
    """`defined` has the acts of this mind alone, which hide the built-in ones of their names."""

    def __init__(self, journal: Journal, builtins: Forms, plans: PlanLibrary) -> None:
        self.builtins = builtins
        self.defined: Table[Term, Form | Primitive] = Table(journal)
        self._plans = plans

    def find(self, name: Term) -> Form | Primitive | None:
        if name in self.defined:
            return self.defined[name]
        form = self.builtins.get(name) or self.builtins.named(name)
        return None if form and form.gives_way and name in self._plans.planned else form

    def has(self, name: Term) -> bool:
        """Whether there is any way to do an act of this name, by a plan or otherwise."""
        return name in self._plans.planned or self.find(name) is not None

    def why_no_plan(self, act: Term) -> str:
        name, planned = functor_of(act), self._plans.planned
        if name in planned and type(act) is str:
            return f"I have no plan for {show(act)}; did you mean {show(act)}(), with brackets?"
        if name in planned:
            return f"none of my plans for {show(act)} applies"
        from difflib import get_close_matches

        known = [each for each in (*planned, *self.defined, *self.builtins) if type(each) is str]
        close = get_close_matches(str(name), known, n=1, cutoff=0.75)
        return f"I have no plan for {show(act)}" + (f"; did you mean {close[0]}?" if close else "")
