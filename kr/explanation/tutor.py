"""A proof as a tutor gives it: the claim, the rule that decides it, and then what was observed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from kr.explanation.applied import rule_applied
from kr.explanation.case_wording import CaseWording
from kr.explanation.casework import Split
from kr.explanation.english import English
from kr.explanation.normality import beaten, presumed_claim, unopposed
from kr.explanation.observations import observation
from kr.explanation.prominence import Prominence
from kr.explanation.prover import Prover
from kr.explanation.reasons import Reason
from kr.explanation.steps import By, Proof, Step
from kr.formulas import predicate_of
from kr.terms import EQUAL, Term, parts_of, split_sign

# So many conclusions of one kind share a line.
_RUN = 3


class Tutor:
    """`steps` may grow and shrink, if `note` hears of each new one after its grounds."""

    def __init__(
        self,
        steps: Mapping[Term, Step],
        english: English,
        prominence: Prominence,
        source_of: Callable[[Term], Term | None],
    ) -> None:
        self._steps = steps
        self._english = english
        self.prominence = prominence
        self._source_of = source_of
        self._presumed: set[Term] = set()

    def note(self, steps: Iterable[Step]) -> None:
        for step in steps:
            self.prominence.note(step)
            if step.is_presumed(self._presumed):
                self._presumed.add(step.formula)
            else:
                self._presumed.discard(step.formula)

    def claim(self, formula: Term) -> Reason:
        step, english = self._steps[formula], self._english
        source = None
        if step.is_hypothesis:
            source = step.occasion.source if step.occasion else self._source_of(formula)
            text = observation(step, source, english)
        elif step.by is By.CHECK:
            text = english.clause(formula)
            text = text if text.startswith("I ") else f"I checked that {text}"
        elif formula in self._presumed and step.by is not By.DEFAULT:
            text = presumed_claim(formula, english) + unopposed(step, self._steps, english)
        else:
            text = english.clause(formula)
        when = step.occasion.step if step.occasion else None
        sentence = english.sentence(text, formula, source or formula)
        return Reason("belief", sentence, (formula,), step.place, when)

    def reasons(self, formula: Term, prover: Prover) -> list[Reason]:
        """The lines directly under a belief."""
        step = self._steps[formula]
        if step.by is By.CASES and (found := prover.cases(step)):
            return self._by_cases(step, *found)
        shown = self._shown(step)
        beats = [
            Reason("beaten", self._say(beaten(each, self._english, cited=False)), (), each.place)
            for each in step.beats
        ]
        return [*self._rules(step, shown), *self._claims(shown), *beats]

    def _say(self, clause: str, *about: Term) -> str:
        return self._english.sentence(clause, *about)

    def _shown(self, step: Step) -> list[Term]:
        """A condition's tests are what it is about, so they are no background to it."""
        if step.by is By.PARTS:
            premises = list(step.premises)
        else:
            checks = {each for each in step.premises if self._steps[each].by is By.CHECK}
            kept = checks.union(self.prominence.shown(e for e in step.premises if e not in checks))
            premises = [each for each in step.premises if each in kept]
        return [each for each in premises if not _says_nothing(each)]

    def _rules(self, step: Step, shown: Sequence[Term]) -> Iterator[Reason]:
        rules = list(step.rules)
        if step.by is By.RULE and rules and (clause := rule_applied(step, shown, self._english)):
            about = (step.formula, *step.premises)
            yield Reason("rule", self._say(clause, *about), about, self._steps[rules.pop(0)].place)
        elif step.by is By.CASES:
            yield Reason("note", "It holds in every case that these leave open.", ())
        elif step.by is By.SUPPOSITION and step.grounds:
            yield Reason("note", "To suppose otherwise contradicts these.", ())
        elif not step.grounds and step.by in (By.RULE, By.PARTS, By.SUPPOSITION):
            yield Reason("note", "That is so by logic alone.", ())
        claims = tuple(map(self.claim, rules))
        if len(claims) < _RUN:
            yield from claims
        else:
            yield Reason("note", f"I rely on {len(claims)} rules.", (), under=claims)

    def _claims(self, premises: Sequence[Term]) -> Iterator[Reason]:
        """Observations, and then the rest, with a line for each run of one kind."""
        runs: dict[tuple[bool, Term, bool], list[Term]] = {}
        for each in premises:
            step = self._steps[each]
            kind = (step.is_hypothesis, predicate_of(each), split_sign(each)[1])
            runs.setdefault(kind, []).append(each)
        for run in sorted(runs.values(), key=lambda run: self._steps[run[0]].by is not By.TAKEN):
            claims = tuple(map(self.claim, run))
            # A hypothesis has its step or its place to show, so it keeps its line while it can.
            has_room = self._steps[run[0]].is_hypothesis and len(premises) <= 2 * _RUN
            if has_room or len(run) < _RUN:
                yield from claims
            else:
                clause = self._english.together(run)
                clause = f"presumably, {clause}" if self._presumed.issuperset(run) else clause
                yield Reason("note", self._say(clause, *run), tuple(run), under=claims)

    def _by_cases(self, step: Step, split: Split, lemmas: Proof) -> list[Reason]:
        """The cases, and then those of the step's premises that they are seen to use."""
        prominence = self.prominence.extended(lemmas.steps.values())
        telling = dict.fromkeys(prominence.shown(lemmas.goals))
        used, given = list(telling), set(step.premises)
        for each in used:
            if each not in given:
                used += [e for e in prominence.shown(lemmas.steps[each].premises) if e not in used]
        cases = CaseWording(self._english, telling, lambda rule: self._steps[rule].place)
        return [*cases.reasons(split), *self._claims([each for each in used if each in given])]


def _says_nothing(premise: Term) -> bool:
    """An equation that only gave a variable its value."""
    parts = parts_of(premise)
    return parts[:1] == (EQUAL,) and parts[1] == parts[2]
