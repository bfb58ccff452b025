"""What is known of a built-in act, condition or policy. The table of them is in `language.py`."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any

from kr.records import NamedTuple
from kr.terms import Compound, Term, Var, members_of

UNBOUNDED = sys.maxsize


class Kind(Enum):
    """Where a form can stand."""

    MENTAL = auto()  # An act that is an end in itself.
    CONTROL = auto()  # An act that only arranges other acts.
    BRANCH = auto()
    CONDITION = auto()
    POLICY = auto()
    ABOUT_ACTS = auto()
    RANKING = auto()  # A belief that revision reads.


class Slot(Enum):
    """What an argument is for, and so what it binds and what must be bound before it."""

    NAMES = auto()  # The variables that the form is about.
    CONDITION = auto()  # Binds variables for the arguments after it.
    PROBE = auto()  # A condition that keeps its bindings to itself.
    RESULT = auto()  # Binds variables by being matched.
    PLANNED = auto()  # The same, for the act that a plan is for.
    ACT = auto()
    FALLBACK = auto()  # An act done when the condition before it failed, and so bound nothing.
    BRANCH = auto()
    BELIEF = auto()
    POLICY = auto()
    GOAL = auto()
    VALUE = auto()
    TOPIC = auto()  # A formula whose truth may well be unknown.
    WEIGHED = auto()  # Binds the variables before any `given`; those after it need values.
    PATTERN = auto()  # A formula whose instances make up a solution.


def _not_run(*_: object) -> None:
    raise AssertionError("this form is read by another, and is never run")


class Form(NamedTuple):
    """`usage` is how `help` writes it, and `help` says what it does.

    The last `optional` slots may be left out, and the last may repeat. A form that `gives_way` is
    not built in for a mind that has a plan for its name or, if it is a condition, that tells,
    defines or attaches the name. A `numbered` one also goes by its name with a number of arguments
    after it, as in `snsequence/3`. `shape` says which terms of the right length it is for.
    """

    usage: str
    kind: Kind
    slots: tuple[Slot, ...]
    run: Callable[..., Any] = _not_run
    help: str = ""
    optional: int = 0
    repeats: bool = False
    gives_way: bool = False
    numbered: bool = False
    aliases: tuple[str, ...] = ()
    shape: Callable[[Compound], bool] | None = None

    @property
    def name(self) -> str:
        return self.usage.partition("(")[0]

    @property
    def arities(self) -> range:
        size = len(self.slots)
        return range(size - self.optional, UNBOUNDED if self.repeats else size + 1)

    def takes(self, count: int) -> bool:
        spare = len(self.slots) - count
        return spare <= self.optional and (spare >= 0 or self.repeats)

    def fits(self, term: Compound) -> bool:
        """A condition that does not fit the form of its name is an ordinary proposition."""
        if len(term) - 1 != len(self.slots) and not self.takes(len(term) - 1):
            return False
        if self.shape:
            return self.shape(term)
        return self.slots[0] is not Slot.NAMES or all(type(v) is Var for v in members_of(term[1]))

    def slot(self, position: int) -> Slot:
        return self.slots[min(position, len(self.slots) - 1)]


class Forms(dict[Term, Form]):
    """Forms by their names."""

    @classmethod
    def of(cls, forms: Iterable[Form]) -> Forms:
        return cls((name, form) for form in forms for name in (form.name, *form.aliases))

    def only(self, *kinds: Kind) -> Forms:
        return Forms((name, form) for name, form in self.items() if form.kind in kinds)

    def named(self, name: Term) -> Form | None:
        if name in self:
            return self[name]
        if type(name) is not str or name[-1:] not in "0123456789":
            return None
        form = self.get(re.sub(r"/?\d+$", "", name))
        return form if form and form.numbered else None


def arities_of(function: Callable[..., object], skip: int = 0) -> range:
    """How many arguments a function can be given after its first `skip`."""
    import inspect

    try:
        parameters = list(inspect.signature(function).parameters.values())[skip:]
    except ValueError:
        return range(UNBOUNDED)
    named = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    open_ended = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    least = sum(each.default is each.empty for each in named)
    return range(least, UNBOUNDED if open_ended else len(named) + 1)


def control_form(name: str, function: Callable[..., object]) -> Form:
    """The form of a control act that is written in Python, whose signature says what it takes."""
    arities = arities_of(function, skip=1)
    repeats = arities.stop == UNBOUNDED
    size = arities[0] + 1 if repeats else arities[-1]
    return Form(name, Kind.CONTROL, (Slot.TOPIC,) * size, function, "", size - arities[0], repeats)


def in_words(arities: range) -> str:
    """As in "takes 1 to 2 arguments"."""
    least, most = arities[0], arities[-1]
    count = f"at least {least}" if arities.stop == UNBOUNDED else f"{least} to {most}"
    return f"{least if least == most else count} argument{'s' * (arities != range(1, 2))}"
