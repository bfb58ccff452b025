"""What a control act is given to work with, and what it hands back to the executive."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from functools import partial
from typing import TypeVar

from acting.causes import Cause
from acting.executive.ifdo import Unanswered, consult
from acting.executive.runtime import Runtime
from acting.executive.triggers import Policy
from acting.form import in_words
from kr.errors import InputError, Place
from kr.excerpts import unbound
from kr.matching import is_ground, substitute
from kr.syntax import show
from kr.terms import Bindings, Term, functor_of

T = TypeVar("T")


class ActContext:
    """An act about to be done or under way, with the values of its variables and its cause.

    A control act yields one of these for each act that it wants done, and may return a last
    one, which then takes over its frame.
    """

    __slots__ = ("act", "bindings", "cause", "closing", "runtime")

    def __init__(
        self, runtime: Runtime, act: Term, bindings: Bindings, cause: Cause | None
    ) -> None:
        self.runtime = runtime
        self.act = act
        self.bindings = bindings
        self.cause = cause
        # Nothing is left but to believe its effects, which goes ahead of any policy.
        self.closing = False

    def then(
        self, act: Term, bindings: Bindings | None = None, because: Term | None = None
    ) -> ActContext:
        """A part of this act, with the bindings found by the condition that chose it."""
        if bindings is None:
            return ActContext(self.runtime, act, self.bindings, self.cause)
        cause = self.cause
        if because is not None:
            cause = Cause("choice", because, cause, bindings, None, because)
        return ActContext(self.runtime, act, bindings, cause)

    def value(self, term: Term) -> Term:
        """An argument with its variables filled in; all must have values."""
        value = substitute(term, self.bindings)
        if not is_ground(value):
            raise unbound(substitute(self.act, self.bindings), "in the act")
        return value

    def pick(self, candidates: Sequence[T]) -> T:
        """A free choice, from the mind's seeded generator."""
        return (
            candidates[0] if len(candidates) == 1 else self.runtime.random.edit().choice(candidates)
        )

    def deciding(
        self, decide: Callable[..., T], *arguments: object
    ) -> T | Generator[ActContext, None, T]:
        """`asking` for an act that only chooses another, which needs no frame unless an `ifdo` may
        break it off. It must have asked all that it will before it makes a free choice."""
        if self.runtime.policies.ifdos:
            return self.asking(partial(decide, self, *arguments))
        return decide(self, *arguments)

    def solutions(self, condition: Term) -> Generator[ActContext, None, Sequence[Bindings]]:
        """Use with `yield from`: all the ways that a condition holds, in a fixed order."""
        return self.asking(
            lambda: self.runtime.choices.among((condition, None, None), self.bindings)
        )

    def asking(self, ask: Callable[[], T]) -> Generator[ActContext, None, T]:
        """Call `ask`, first doing the act of each `ifdo` that its questions wake."""
        runtime = self.runtime
        if not runtime.policies.ifdos:
            return ask()
        consulting = runtime.policies.consulting
        tried: set[tuple[Policy, Term]] = set()
        while True:
            on_asked = partial(consult, runtime.policies, tried | consulting.value)
            try:
                return runtime.conditions.on_asked.during(on_asked, ask)
            except Unanswered as unanswered:
                policy, instance, bindings = unanswered.waking
            tried.add((policy, instance))
            consulting.set(consulting.value | {(policy, instance)})
            try:
                cause = Cause("policy", instance, self.cause, bindings, policy.origin)
                yield ActContext(runtime, policy.act, bindings, cause)
            finally:
                consulting.set(consulting.value - {(policy, instance)})

    @property
    def place(self) -> Place | None:
        """Where the plan, policy or statement that this act is part of was written."""
        return (self.cause and self.cause.place) or self.runtime.place.value

    def misused(self, expected: str | range) -> InputError:
        return misused(self.act, expected)


def misused(act: Term, expected: str | range) -> InputError:
    """The error for an act with the wrong kind or number of arguments."""
    if isinstance(expected, range):
        expected = in_words(expected)
    return InputError(f"{functor_of(act)} takes {expected}, unlike {show(act)}")


def not_an_act(term: Term) -> InputError:
    return InputError(f"{show(term)} is not an act")


Steps = Generator[ActContext, None, ActContext | None]
# What starting an act gives: steps to go through, an act that takes its place, or nothing.
Started = Steps | ActContext | None
