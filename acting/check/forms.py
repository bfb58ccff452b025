"""The forms that the language defines, and what each of their arguments is for."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple


class Slot(Enum):
    """What an argument is for."""

    ACT = auto()
    FALLBACK = auto()  # An act done when the condition before it failed, and so bound nothing.
    BRANCH = auto()
    CONDITION = auto()
    PROBE = auto()  # A condition that keeps its bindings to itself.
    BELIEF = auto()
    POLICY = auto()
    VALUE = auto()
    GOAL = auto()
    TOPIC = auto()  # A formula whose truth may well be unknown.
    RESULT = auto()
    NAMES = auto()
    PLANNED = auto()


class Form(NamedTuple):
    """The slots of a form. The last `optional` may be left out, and the last may repeat."""

    slots: tuple[Slot, ...]
    optional: int = 0
    repeats: bool = False

    def fits(self, arity: int) -> bool:
        most = arity if self.repeats else len(self.slots)
        return len(self.slots) - self.optional <= arity <= most

    def slot(self, position: int) -> Slot:
        return self.slots[min(position, len(self.slots) - 1)]

    def arities(self) -> str:
        fewest = len(self.slots) - self.optional
        if self.repeats:
            return f"{fewest} or more"
        return " or ".join(map(str, range(fewest, len(self.slots) + 1)))


def _any_number_of(slot: Slot) -> Form:
    return Form((slot,), optional=1, repeats=True)


_FOR_BINDINGS = (Slot.NAMES, Slot.CONDITION, Slot.ACT)

ACTS = {
    "believe": Form((Slot.BELIEF,)),
    "consider": Form((Slot.BELIEF, Slot.VALUE), optional=1),
    "disbelieve": Form((Slot.VALUE,)),
    "adopt": Form((Slot.POLICY,)),
    "unadopt": Form((Slot.TOPIC,)),
    "explain": Form((Slot.VALUE,)),
    "achieve": Form((Slot.GOAL,)),
    "noop": Form(()),
    "try": Form((Slot.ACT, Slot.ACT)),
    **dict.fromkeys(("say", "remark", "fail"), _any_number_of(Slot.VALUE)),
    **dict.fromkeys(("snsequence", "do-one", "do-all"), _any_number_of(Slot.ACT)),
    **dict.fromkeys(("snif", "sniterate", "first"), _any_number_of(Slot.BRANCH)),
    **dict.fromkeys(("withsome", "withall"), Form((*_FOR_BINDINGS, Slot.FALLBACK), optional=1)),
    **dict.fromkeys(("withsome/3", "withall/3"), Form(_FOR_BINDINGS)),
    "withleast": Form(
        (Slot.NAMES, Slot.CONDITION, Slot.VALUE, Slot.ACT, Slot.FALLBACK), optional=1
    ),
}
BRANCHES = {"if": Form((Slot.CONDITION, Slot.ACT)), "else": Form((Slot.ACT,))}
CONDITIONS = {
    "either": _any_number_of(Slot.CONDITION),
    "unless": Form((Slot.PROBE,)),
    "unknown": Form((Slot.TOPIC,)),
    "count": Form((Slot.NAMES, Slot.PROBE, Slot.RESULT)),
    "sum": Form((Slot.NAMES, Slot.PROBE, Slot.TOPIC, Slot.RESULT)),
    "Chance": Form((Slot.TOPIC, Slot.RESULT, Slot.RESULT), optional=1),
}
POLICIES = {
    **dict.fromkeys(("whendo", "wheneverdo"), Form((Slot.CONDITION, Slot.ACT))),
    **dict.fromkeys(("whendropped", "ifdo"), Form((Slot.RESULT, Slot.ACT))),
}
ABOUT_ACTS = {
    "ActPlan": Form((Slot.PLANNED, Slot.ACT)),
    "GoalPlan": Form((Slot.RESULT, Slot.ACT)),
    "Precondition": Form((Slot.RESULT, Slot.GOAL)),
    "Effect": Form((Slot.RESULT, Slot.BELIEF, Slot.CONDITION), optional=1),
}
READ_BY_REVISION = ("IsLessEntrenched", "HasSource", "IsBetterSource")
