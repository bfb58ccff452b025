"""The answers to `whynot` and `why chance` that a viewer may want, since it cannot ask for them.

A question is asked again only when a belief near its subject changes, and only so much is asked
at a step. The rest waits for later steps, those nearest to the agent first.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import TypeVar

from acting.conditions.solver import Conditions
from acting.events import Json
from acting.explaining.conditions import ConditionEnglish, prover_of
from acting.explaining.obstacles import Obstacles
from acting.scenes.doubts import wanted_at
from acting.scenes.layout import distance, spot_of
from acting.scenes.painter import Painter
from acting.statements.chances import working
from acting.statements.explaining import inquiry
from acting.statements.interpreter import Interpreter
from acting.transcripts.names import FileNames
from acting.transcripts.understudy import Understudy
from kr.errors import ThinkaloudError
from kr.matching import is_ground
from kr.syntax import show
from kr.terms import ALL, CONNECTIVES, Term, functor_of, negate, split_sign, subterms

T = TypeVar("T")
_Asked = Callable[[], Interpreter]
#: Its lines, and the formulas that it says are lacking.
_Answer = tuple[list[str], list[str]]

#: At each step: the most questions put to `whynot`, and the most priors and hypotheses in workings.
MOST_ASKED = 12
MOST_WEIGHED = 1500
# A question about a place that is far away counts as several, so that a large map costs little.
_NEAR, _COST_OF_FAR = 5, 3


class AnswerBook:
    """One mind's. A line that has been written before goes by its number."""

    def __init__(
        self, conditions: Conditions, understudy: Understudy, painter: Painter, names: FileNames
    ) -> None:
        self._conditions, self._painter, self._names = conditions, painter, names
        self._understudy = understudy
        self._numbers: dict[str, int] = {}
        self._written: dict[tuple[str, Term], list[str]] = {}
        #: The questions to ask, and those about each site, each with its place if it has one.
        self._due: dict[Term, Term | None] = {}
        self._about: defaultdict[object, dict[Term, Term]] = defaultdict(dict)
        #: By an atom, the questions whose answers said that it was lacking.
        self._waiting: defaultdict[str, dict[Term, Term | None]] = defaultdict(dict)
        #: Those that no rule could settle.
        self._barren: set[Term] = set()
        #: For each site, the chances whose workings are current.
        self._worked: defaultdict[object, dict[Term, float]] = defaultdict(dict)

    def wonder(self, formula: Term) -> None:
        atom = split_sign(formula)[0]
        is_plain = functor_of(atom) not in CONNECTIVES and is_ground(atom)
        if is_plain and not self._conditions.is_special(atom):
            self._due.setdefault(formula)

    def update(self, changes: Mapping[Term, bool]) -> Json:
        """The fields of an `answers` event, given what has been gained and dropped."""
        self._shake(changes)
        for place in self._painter.take_new_places():
            for formula in wanted_at(place, self._painter.drawings):
                self._about[_site(place)][formula] = self._due[formula] = place
        mind = cache(self._understudy.caught_up)
        fields = {"whynot": [*self._doubts(mind)], "workings": [*self._workings(mind)]}
        return {name: listed for name, listed in fields.items() if listed}

    def _shake(self, changes: Mapping[Term, bool]) -> None:
        """A fluent changes at each move, so it shakes only the answers that lacked it."""
        sites: dict[object, None] = {}
        if any(functor_of(each) in (ALL, "normally") for each in changes):
            sites = dict.fromkeys([*self._about, *self._worked])
            self._barren.clear()
        for formula, is_gained in changes.items():
            atom = split_sign(formula)[0]
            self._due |= self._waiting.pop(show(atom), {})
            if functor_of(atom) not in self._conditions.kb.fluents:
                sites |= {site: None for part in subterms(atom) for site in _sites_near(part)}
                if not is_gained:
                    self.wonder(formula)
        for site in sites:
            self._due |= self._about.get(site, {})
            self._worked.pop(site, None)

    def _doubts(self, mind: _Asked) -> Iterator[Json]:
        asked, centre = 0, self._painter.centre
        pending = sorted(self._due, key=lambda each: distance(self._due[each], centre))[::-1]
        while pending and asked < MOST_ASKED:
            formula = pending.pop()
            place = self._due.pop(formula)
            lines: list[str] = []
            if formula not in self._barren and _within_limits(_is_open, mind(), formula):
                asked += 1 if distance(place, centre) <= _NEAR else _COST_OF_FAR
                lines, missing = self._whynot(mind(), formula, place)
                pending += self._follow_up(place, missing)
            yield from self._entry("whynot", formula, lines)

    def _follow_up(self, place: Term | None, missing: list[str]) -> list[Term]:
        """Where it lacks that a place is free of some mark, the next question is why that is."""
        asked = self._about.get(_site(place), {})
        new = {negate(k): v for k, v in asked.items() if negate(k) not in asked}
        new = {denial: where for denial, where in new.items() if show(denial) in missing}
        asked |= new
        fresh = [each for each in new if each not in self._due]
        self._due |= new
        return fresh

    def _whynot(self, mind: Interpreter, formula: Term, place: Term | None) -> _Answer:
        ask = _in_full if place is None or mind.kb.defaults.held else _obstacles
        lines, missing = _within_limits(ask, mind, formula) or ([], [])
        if not lines:
            self._barren.add(formula)
        for lack in missing:
            self._waiting[lack.removeprefix("~")][formula] = place
        return lines, missing

    def _workings(self, mind: _Asked) -> Iterator[Json]:
        weighed = 0
        for place, formula, chance in self._painter.chances():
            current = self._worked[_site(place)]
            if current.get(formula) == chance:
                continue
            lines = []
            if weighed < MOST_WEIGHED:
                current[formula] = chance
                if worked := _within_limits(working, mind(), formula):
                    weighed += len(worked.working.priors) + len(worked.working.evidence)
                    lines = worked.text.split("\n")
            yield from self._entry("workings", formula, lines)

    def _entry(self, kind: str, formula: Term, lines: list[str]) -> Iterator[Json]:
        if lines != self._written.get((kind, formula), []):
            is_new, self._written[kind, formula] = (kind, formula) not in self._written, lines
            entry: Json = {"formula": show(formula), "lines": [*map(self._line, lines)]}
            if is_new:
                entry["english"] = ConditionEnglish(self._conditions).clause(formula)
            yield entry

    def _line(self, text: str) -> str | int:
        if text in self._numbers:
            return self._numbers[text]
        self._numbers[text] = len(self._numbers)
        return self._names.in_text(text)


def _within_limits(
    ask: Callable[[Interpreter, Term], T], mind: Interpreter, formula: Term
) -> T | None:
    try:
        return mind.atomically(lambda: ask(mind, formula))
    except ThinkaloudError:
        return None


def _in_full(mind: Interpreter, formula: Term) -> _Answer:
    answer = inquiry(mind).whynot(formula)
    return answer.text.split("\n"), answer.missing


def _obstacles(mind: Interpreter, formula: Term) -> _Answer:
    """The part of `whynot` about rules, if any could give the formula."""
    english = ConditionEnglish(mind.conditions, mind.loader.files.library)
    found = Obstacles(mind.conditions, prover_of(mind.conditions), english, formula)
    lines = [f"{english.doubt(formula)}.", *found.lines] if found.rules else []
    return lines, [*map(show, found.missing)]


def _is_open(mind: Interpreter, formula: Term) -> bool:
    return not any(mind.conditions.holds(each, {}) for each in (formula, negate(formula)))


def _site(place: Term | None) -> object:
    return None if place is None else spot_of(place) or place


def _sites_near(place: Term) -> list[object]:
    """A bare number is far more often a quantity than a place, so it has no neighbours."""
    if type(place) is not tuple or (spot := spot_of(place)) is None:
        return [place]
    return [*product(range(spot[0] - 1, spot[0] + 2), range(spot[1] - 1, spot[1] + 2))]
