"""Plans in English: what each step is for, what went wrong, and why there is none."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import groupby

from acting.plans.simulation import Obstacle
from acting.plans.steps import PlanStep, Purpose
from acting.plans.translating import members
from kr.explanation.english import English, listed
from kr.matching import is_ground
from kr.terms import CONNECTIVES, Term, functor_of, negate, parts_of, split_sign

_MOST_NAMED = 8
_TIMES = {1: "", 2: " twice"}


def is_plain_need(need: Term) -> bool:
    """Whether it reads well as what a step brings about. Nested conditions do not."""
    is_absence = functor_of(need) == "unless" and len(parts_of(need)) == 2
    return functor_of(split_sign(parts_of(need)[1] if is_absence else need)[0]) not in CONNECTIVES


def needed_by(later: Term | None, english: English) -> str:
    """The gloss of a step is a verb. None is the goal."""
    if later is not None and english.glossary.gloss(later):
        return f"which I need to {english.name(later)}"
    return f"which {'the goal' if later is None else english.name(later)} needs"


class PlanEnglish:
    def __init__(self, english: English, holds: Callable[[Term], bool]) -> None:
        self._english = english
        self._holds = holds

    def _acts(self, steps: Sequence[PlanStep]) -> str:
        runs = [(act, len(list(same))) for act, same in groupby(each.act for each in steps)]
        named = runs if len(runs) <= _MOST_NAMED else runs[: _MOST_NAMED - 1]
        names = [self._english.name(act) + _TIMES.get(n, f" {n} times") for act, n in named]
        if left := len(steps) - sum(times for _, times in named):
            names.append(f"take {left} more steps")
        return listed(names)

    def _aim(self, goal: Term) -> str:
        """A gloss of `pursue(G)` says it best."""
        glossed = self._english.glossary.gloss(("pursue", goal))
        return glossed or f"see to it that {self._english.joined(members(goal)[:_MOST_NAMED])}"

    def intention(self, goal: Term) -> str:
        return f"I mean to {self._aim(goal)}."

    def outline(self, steps: Sequence[PlanStep], is_new: bool, hoped_for: Obstacle | None) -> str:
        """A plan that rests on hopes is said as far as those that meet its first need."""
        english = self._english
        hoping = [i for i, each in enumerate(steps) if each.hopes]
        if not hoping:
            return f"{'New plan' if is_new else 'My plan'}: {self._acts(steps)}."
        needed = hoped_for.position if hoped_for else 0
        said = steps[: max(i for i in hoping if i < needed or i == hoping[0]) + 1]
        hopes, acts = [hope for each in said for hope in each.hopes], self._acts(said)
        doubt = english.clause(hoped_for.lack if hoped_for else hopes[0])
        opening = "New plan: " * is_new + f"I don't know that {doubt}, so I'll {acts}"
        hope = "it is so" if [doubt] == [*map(english.clause, hopes)] else english.joined(hopes)
        return f"{opening}, in the hope that {hope}."

    def reason(self, step: PlanStep, purpose: Purpose | None) -> str:
        english, parts = self._english, []
        if step.hopes:
            parts.append(f"in the hope that {english.joined(step.hopes)}")
        if purpose:
            is_said = is_plain_need(purpose.need) and purpose.need not in step.hopes
            so = f"so that {english.clause(purpose.need)}, " * is_said
            parts.append(so + needed_by(purpose.later, english))
        return ", ".join(parts)

    def trouble(self, lack: Term, surprises: Sequence[Term] = ()) -> str:
        """What is so, given that this is not; or else what has come to be believed unforeseen."""
        english = self._english
        if functor_of(lack) == "unless" and len(parts_of(lack)) == 2:
            return english.clause(parts_of(lack)[1])
        if is_ground(lack) and self._holds(negate(lack)):
            return english.clause(negate(lack))
        if surprises:
            return english.joined(surprises[:_MOST_NAMED])
        if self._holds(lack):
            return f"I could not count on it that {english.clause(lack)}"
        if is_ground(lack):
            return f"I don't know that {english.clause(lack)}"
        return english.no_case(lack)

    def no_plan(self, goal: Term, chain: Sequence[Purpose], failed: Sequence[Term] = ()) -> str:
        english = self._english
        opening = f"I have no plan to {self._aim(goal)}"
        if not chain and failed:
            return f"{opening}, now that I have failed to {listed([*map(english.name, failed)])}"
        if not chain:
            together = " together" * (len(members(goal)) > 1)
            return f"{opening}: no sequence of my acts can bring that about{together}"
        uses = [
            f", {needed_by(later, english)} so that {english.clause(above.need)}"
            for (_, later), above in zip(chain[:0:-1], chain[-2::-1], strict=False)
            if later is not None
        ]
        lack = english.clause(chain[-1].need)
        opening = "I have no plan" if chain[0].need == goal else opening
        return f"{opening}: nothing that I can do brings it about that {lack}{''.join(uses)}"
