"""What a control act is given to work with, and what it hands back to the executive."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, TypeVar

from acting.causes import Cause
from acting.conditions import unbound
from acting.triggers import Policy
from acting.wondering import Wondering, wonder
from kr.errors import InputError, Place
from kr.matching import is_ground, substitute
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, functor_of, sort_key

if TYPE_CHECKING:
    from acting.core import Core

T = TypeVar("T")


class Doing:
    """An act about to be done or under way, with the values of its variables and its cause.

    A control act yields one of these for each act that it wants done, and may return a last
    one, which then takes over its frame.
    """

    __slots__ = ("act", "bindings", "cause", "closing", "core")

    def __init__(self, core: Core, act: Term, bindings: Bindings, cause: Cause | None) -> None:
        self.core = core
        self.act = act
        self.bindings = bindings
        self.cause = cause
        # Nothing is left but to believe its effects, which goes ahead of any policy.
        self.closing = False

    def then(
        self, act: Term, bindings: Bindings | None = None, because: Term | None = None
    ) -> Doing:
        """A part of this act, with the bindings found by the condition that chose it."""
        if bindings is None:
            return Doing(self.core, act, self.bindings, self.cause)
        cause = self.cause
        if because is not None:
            cause = Cause("choice", because, cause, bindings, None, because)
        return Doing(self.core, act, bindings, cause)

    def value(self, term: Term) -> Term:
        """An argument with its variables filled in; all must have values."""
        value = substitute(term, self.bindings)
        if not is_ground(value):
            raise unbound(substitute(self.act, self.bindings), "in the act")
        return value

    def pick(self, candidates: Sequence[T]) -> T:
        """A free choice, from the mind's seeded generator."""
        return candidates[0] if len(candidates) == 1 else self.core.random.choice(candidates)

    def solutions(self, condition: Term) -> Generator[Doing, None, list[Bindings]]:
        """Use with `yield from`: all the ways that a condition holds, in a fixed order."""
        solve = self.core.conditions.solve
        return (yield from self.asking(lambda: in_order(solve(condition, self.bindings))))

    def asking(self, ask: Callable[[], T]) -> Generator[Doing, None, T]:
        """Call `ask`, first doing the act of each `ifdo` that its questions wake."""
        core = self.core
        if not core.policies.ifdos:
            return ask()
        tried: set[tuple[Policy, Term]] = set()
        while True:
            core.conditions.on_asked = lambda q: wonder(core, q, tried | core.wondering)
            try:
                return ask()
            except Wondering as wondering:
                policy, instance, bindings = wondering.firing
            finally:
                core.conditions.on_asked = None
            tried.add((policy, instance))
            core.wondering.add((policy, instance))
            try:
                cause = Cause("policy", instance, self.cause, bindings, policy.origin)
                yield Doing(core, policy.act, bindings, cause)
            finally:
                core.wondering.discard((policy, instance))

    @property
    def place(self) -> Place | None:
        """Where the plan, policy or statement that this act is part of was written."""
        return (self.cause and self.cause.place) or self.core.place

    def misused(self, expected: str | range) -> InputError:
        """The error for an act with the wrong kind or number of arguments."""
        if isinstance(expected, range):
            least, most = expected[0], expected[-1]
            count = f"at least {least}" if most > 1000 else f"{least} to {most}"
            expected = f"{least if least == most else count} argument" + "s" * (
                expected != range(1, 2)
            )
        return InputError(f"{functor_of(self.act)} takes {expected}, unlike {show(self.act)}")


Steps = Generator[Doing, None, Doing | None]
Control = Callable[..., Steps | Doing | None]


def in_order(solutions: Iterable[Bindings]) -> list[Bindings]:
    """Distinct solutions, in an order that does not depend on how they were found."""
    listed = list(solutions)
    if len(listed) < 2:
        return listed
    names = sorted({name for each in listed for name in each}, key=lambda name: name.name)
    rows = {tuple([each.get(name, "") for name in names]): each for each in listed}
    return [rows[row] for row in sorted_rows(rows)]


def sorted_rows(rows: Iterable[Compound]) -> list[Compound]:
    listed: list[Any] = list(rows)
    kinds = set(map(type, chain.from_iterable(listed)))
    # Python's own order is the same as ours on symbols alone or integers alone, and much faster.
    return sorted(listed) if kinds in ({str}, {int}) else sorted(listed, key=sort_key)
