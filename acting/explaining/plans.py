"""Plans in English: what each step is for, what went wrong, and why there is none."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from acting.plans.steps import Purpose, Step
from acting.plans.translating import members
from kr.explanation.english import English, listed
from kr.matching import is_ground
from kr.terms import CONNECTIVES, Term, functor_of, negate, parts_of, split_sign

_MOST_NAMED = 8


def is_plain_need(need: Term) -> bool:
    """Whether it reads well as what a step brings about. Nested conditions do not."""
    is_absence = functor_of(need) == "unless" and len(parts_of(need)) == 2
    return functor_of(split_sign(parts_of(need)[1] if is_absence else need)[0]) not in CONNECTIVES


class PlanEnglish:
    def __init__(self, english: English, holds: Callable[[Term], bool]) -> None:
        self._english = english
        self._holds = holds

    def _acts(self, steps: Sequence[Step]) -> str:
        names = [self._english.name(each.act) for each in steps]
        if len(names) > _MOST_NAMED:
            names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1} more steps"]
        return ", then ".join(names)

    def intention(self, goal: Term) -> str:
        return f"I mean to see to it that {self._english.joined(members(goal)[:_MOST_NAMED])}."

    def outline(self, steps: Sequence[Step], is_new: bool, hoped_for: Purpose | None) -> str:
        """A plan that rests on a hope is said as far as that, since the rest may well change."""
        english = self._english
        first = next((i for i, each in enumerate(steps) if each.hopes), None)
        if first is None:
            return f"{'New plan' if is_new else 'My plan'}: {self._acts(steps)}."
        hopes, acts = steps[first].hopes, self._acts(steps[: first + 1])
        doubt = english.clause(hoped_for.need if hoped_for else hopes[0])
        opening = "New plan: " * is_new + f"I don't know that {doubt}, so I'll {acts}"
        hope = "it is so" if [doubt] == [*map(english.clause, hopes)] else english.joined(hopes)
        return f"{opening}, and hope to find that {hope}."

    def reason(self, step: Step, purpose: Purpose | None) -> str:
        english, parts = self._english, []
        if step.hopes:
            parts.append(f"in the hope that {english.joined(step.hopes)}")
        if purpose:
            user = "the goal" if purpose.later is None else english.name(purpose.later)
            is_said = is_plain_need(purpose.need) and purpose.need not in step.hopes
            so = f"so that {english.clause(purpose.need)}, " * is_said
            parts.append(f"{so}which {user} needs")
        return ", ".join(parts)

    def trouble(self, lack: Term) -> str:
        """What is so, given that this is not."""
        english = self._english
        if functor_of(lack) == "unless" and len(parts_of(lack)) == 2:
            return english.clause(parts_of(lack)[1])
        if is_ground(lack) and self._holds(negate(lack)):
            return english.clause(negate(lack))
        if self._holds(lack):
            return f"I could not count on it that {english.clause(lack)}"
        if is_ground(lack):
            return f"I don't know that {english.clause(lack)}"
        return f"I know of no case where {english.clause(lack)}"

    def no_plan(self, goal: Term, chain: Sequence[Purpose], failed: Sequence[Term] = ()) -> str:
        english = self._english
        opening = f"I have no plan to see to it that {english.joined(members(goal)[:_MOST_NAMED])}"
        if not chain and failed:
            return f"{opening}, now that {listed([*map(english.name, failed)])} has failed"
        if not chain:
            together = " together" * (len(members(goal)) > 1)
            return f"{opening}: no sequence of my acts can bring that about{together}"
        uses = [
            f", which {english.name(later)} needs so that {english.clause(above.need)}"
            for (_, later), above in zip(chain[:0:-1], chain[-2::-1], strict=False)
            if later is not None
        ]
        lack = english.clause(chain[-1].need)
        opening = "I have no plan" if chain[0].need == goal else opening
        return f"{opening}: nothing that I can do brings it about that {lack}{''.join(uses)}"
