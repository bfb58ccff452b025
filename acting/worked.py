"""The working of a chance, as Python and listeners get it."""

from __future__ import annotations

from acting.events import Event, Json, Weighed, as_floats
from kr.chance.working import Arrangement, Bounds, PriorUsed, Working
from kr.figures import span
from kr.records import dataclass
from kr.syntax import show
from kr.terms import Term, split_given


@dataclass(slots=True, repr=False)
class WorkedChance(Event):
    """`str()` is the English, which cuts long lists short. `details()` has them whole."""

    name = "working"
    question: Term
    working: Working
    text: str

    @property
    def bounds(self) -> Bounds:
        return self.working.bounds

    def details(self) -> Json:
        working, (subject, given) = self.working, split_given(self.question)
        return Weighed(subject, working.bounds, given).details() | {
            "text": self.text,
            "priors": list(map(_prior_as_json, working.priors)),
            "hypotheses": [show(each.formula) for each in working.evidence],
            "ways": None if working.ways is None else list(map(_way_as_json, working.ways)),
            **as_floats(total=working.total),
        }

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<WorkedChance {show(self.question)}: {span(*self.bounds)}>"


def _prior_as_json(prior: PriorUsed) -> Json:
    return {
        "shares": [{"formula": show(p), **as_floats(chance=share)} for p, share in prior.shares],
        "given": None if prior.given is None else show(prior.given),
        "file": prior.place.file,
        "line": prior.place.line,
    }


def _way_as_json(way: Arrangement) -> Json:
    return {
        "literals": list(map(show, way.literals)),
        "factors": list(map(float, way.factors)),
        **as_floats(weight=way.weight),
        "holds": way.holds,
    }
