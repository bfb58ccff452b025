"""Where a game should pause: when an act begins, or something comes to be believed."""

from __future__ import annotations

from acting.driver import Driver
from acting.form import Kind
from acting.mind import Mind
from kr.errors import InputError
from kr.matching import matches, substitute
from kr.syntax import show
from kr.terms import Term, Var, functor_of, negate, split_sign


class Breakpoint:
    """A pattern for an act or a condition. A bare name stands for any term with that name."""

    def __init__(self, pattern: Term, mind: Mind) -> None:
        self.pattern = pattern
        self._conditions = [pattern]
        self._holding: dict[Mind, list[Term]] = {}
        self._looked_at: dict[Mind, int] = {}
        name, positive = split_sign(pattern)
        if type(name) is str:
            for arity in Driver(mind).symbols().get(name, ()):
                atom = (name, *(Var(f"x{position}") for position in range(arity)))
                self._conditions += [atom if positive else negate(atom)]
        if Driver(mind).kind_of(functor_of(pattern)) is Kind.CONTROL:
            raise InputError(
                f"{functor_of(pattern)} only arranges other acts; break on one of those instead"
            )
        self.news(mind)

    def __str__(self) -> str:
        return show(self.pattern)

    def fits(self, act: Term) -> bool:
        return functor_of(act) == self.pattern or bool(matches(self.pattern, act, {}))

    def news(self, mind: Mind) -> list[Term]:
        """The instances that hold in this mind, and did not when it was last looked at."""
        driver = Driver(mind)
        if self._looked_at.get(mind) == driver.version:
            return []
        before = set(self._holding.get(mind, ()))
        self._holding[mind] = [
            substitute(condition, bindings)
            for condition in self._conditions
            for bindings in driver.solve(condition)
        ]
        self._looked_at[mind] = driver.version
        return [each for each in dict.fromkeys(self._holding[mind]) if each not in before]
