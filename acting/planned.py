"""A plan as Python and listeners get it, and word of the search for one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from acting.conditions.solver import Conditions
from acting.events import Event, Json
from acting.solutions import plain
from kr.records import dataclass
from kr.syntax import show
from kr.terms import Number, Term


@dataclass(slots=True, repr=False)
class Planned(Event):
    """Iterating gives the acts as text. With no plan, `acts` is None and `obstacle` says why.

    For each act there is one of `reasons`, in English, and of `hopes`, the literals that it must
    reveal for the plan to work. A best plan is not `proven` if a search for a cheaper was given up.
    """

    name = "plan"
    goal: Term
    acts: Sequence[Term] | None
    cost: Number | None = None
    reasons: Sequence[str] = ()
    hopes: Sequence[Sequence[Term]] = ()
    obstacle: str | None = None
    proven: bool = True

    @property
    def steps(self) -> list[str] | None:
        return None if self.acts is None else list(self)

    def __iter__(self) -> Iterator[str]:
        return map(show, self.acts or ())

    def __bool__(self) -> bool:
        """Whether there is a plan, even one of no steps."""
        return self.acts is not None

    def details(self) -> Json:
        details: Json = {"goal": show(self.goal), "steps": self.steps}
        if self.cost is None:
            return details | {"cost": None, "obstacle": self.obstacle}
        details |= {"cost": plain(self.cost), "reasons": list(self.reasons)}
        hopes = [show(each) for listed in self.hopes for each in listed]
        return details | {"hopes": hopes} | ({} if self.proven else {"proven": False})

    def __str__(self) -> str:
        if self.acts is None or self.cost is None:
            return self.obstacle or ""
        if not self.acts:
            return "I already believe that, so there is nothing to do."
        size = f"{len(self.acts)} step{'s' * (len(self.acts) != 1)}"
        width, column = len(str(len(self.acts))), min(max(map(len, self)), 40)
        lines = [
            f"{number:>{width}}. {act:<{column}}  {reason}".rstrip()
            for number, (act, reason) in enumerate(zip(self, self.reasons, strict=True), 1)
        ]
        lines += ["I gave up looking for a cheaper one."] * (not self.proven)
        return "\n".join([f"A plan of {size}, at a cost of {show(self.cost)}:", *lines])

    def __repr__(self) -> str:
        return f"<Planned {self.steps}>"


@dataclass(slots=True)
class Pursued(Event):
    """How a plan of `pursue` stands: so many steps are `done`, and it may be over.

    `plan` is the same function in each event of one plan. Given a mind like this one, it gives the
    aim and the steps in English. Given also that no step is done yet, it says what each is for.
    """

    name = "pursued"
    plan: Callable[[Conditions, bool], tuple[str, list[tuple[str, str]]]]
    done: int
    is_over: bool = False
    #: Why it was given up, if it did not reach its goal.
    trouble: str | None = None

    def details(self) -> Json:
        ending: Json = {"dropped": self.trouble} if self.trouble else {"reached": True}
        return {"done": self.done} | (ending if self.is_over else {})


@dataclass(slots=True)
class Searching(Event):
    """The planner is still at work, and has looked at so many states."""

    name = "progress"
    states: int

    def details(self) -> Json:
        return {"states": self.states}
