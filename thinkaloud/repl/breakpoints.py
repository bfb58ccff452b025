"""Where a game should pause: when an act begins, or something comes to be believed."""

from __future__ import annotations

from acting.core import Core
from kr.errors import InputError
from kr.matching import matches, substitute
from kr.syntax import show
from kr.terms import Term, Var, functor_of, negate, split_sign
from thinkaloud.repl.vocabulary import symbols_of


class Breakpoint:
    """A pattern for an act or a condition. A bare name stands for any term with that name."""

    def __init__(self, pattern: Term, core: Core) -> None:
        self.pattern = pattern
        self._conditions = [pattern]
        self._holding: dict[Core, list[Term]] = {}
        self._looked_at: dict[Core, int] = {}
        name, positive = split_sign(pattern)
        if type(name) is str:
            for arity in symbols_of(core).get(name, ()):
                atom = (name, *(Var(f"x{position}") for position in range(arity)))
                self._conditions += [atom if positive else negate(atom)]
        builtin = core.builtins.get(functor_of(pattern))
        if builtin and not builtin.mental:
            raise InputError(
                f"{functor_of(pattern)} only arranges other acts; break on one of those instead"
            )
        self.news(core)

    def __str__(self) -> str:
        return show(self.pattern)

    def fits(self, act: Term) -> bool:
        return functor_of(act) == self.pattern or bool(matches(self.pattern, act, {}))

    def news(self, core: Core) -> list[Term]:
        """The instances that hold in this mind, and did not when it was last looked at."""
        core.beliefs.catch_up()
        if self._looked_at.get(core) == core.reasoner.version:
            return []
        before = set(self._holding.get(core, ()))
        self._holding[core] = [
            substitute(condition, bindings)
            for condition in self._conditions
            for bindings in core.conditions.solve(condition, {})
        ]
        self._looked_at[core] = core.reasoner.version
        return [each for each in dict.fromkeys(self._holding[core]) if each not in before]
