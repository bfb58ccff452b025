"""One mind's beliefs as a transcript has them: numbered, each with the last step of its proof."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence

from acting.conditions.solver import Conditions
from acting.events import Json
from acting.explaining.conditions import ConditionEnglish, prover_of, tutor_of
from acting.transcripts.names import FileNames
from kr.errors import Place
from kr.excerpts import shortened
from kr.explanation.prover import Prover
from kr.explanation.reasons import Reason
from kr.explanation.steps import By, Step
from kr.formulas import key_of
from kr.knowledge import Hypothesis
from kr.records import NamedTuple
from kr.syntax import show
from kr.terms import Term, sort_key, split_sign


class Update(NamedTuple):
    """The fields of a `beliefs` event, and the formulas that were gained (True) or dropped."""

    fields: Json
    changes: dict[Term, bool]


class Ledger:
    """An update costs what has changed, and the proofs that rested on that."""

    def __init__(self, conditions: Conditions, names: FileNames) -> None:
        self._conditions = conditions
        self._kb = conditions.kb
        self._names = names
        self._ids: dict[Term, int] = {}
        self._steps: dict[Term, Step] = {}
        self._dependents: defaultdict[Term, dict[Term, None]] = defaultdict(dict)
        self._hypotheses: dict[Term, Term] = {}
        # Proofs also pass through formulas that the mind keeps no news of.
        self._lemmas: set[Term] = set()
        # A default may lose an instance, and a test may fail, with no news of either.
        self._provisional: dict[Term, None] = {}
        self._news: dict[Term, bool] = {}
        self._causes: dict[Term, tuple[str, Sequence[Hypothesis]]] = {}
        self._is_blank = True
        self._english = ConditionEnglish(conditions)
        self._tutor = tutor_of(conditions, self._steps, self._english)

    def hear(self, formula: Term, is_believed: bool) -> None:
        self._news[formula] = is_believed

    def hear_loss(self, formula: Term, why: str, because: Sequence[Hypothesis]) -> None:
        self._causes[formula] = why, because

    def update(self) -> Update:
        """What has changed since last time, which is nothing while a conflict awaits its end."""
        if not self._kb.is_consistent(thoroughly=True):
            return Update({}, {})
        self._kb.settle()
        news, self._news = self._everything() if self._is_blank else self._news, {}
        self._is_blank = False
        lost = [formula for formula, held in news.items() if not held and formula in self._steps]
        withdrawn = set(self._hypotheses).difference(self._kb.hypotheses)
        doubted, self._provisional = list(filter(self._steps.__contains__, self._provisional)), {}
        shaken = self._resting_on([*lost, *doubted, *(self._hypotheses[key] for key in withdrawn)])
        before = {formula: self._forget(formula) for formula in sorted(shaken, key=sort_key)}

        prover = prover_of(self._conditions)
        kept = [each for each in before if news.get(each, True) and self._stands(each, prover)]
        self._lemmas.difference_update(news)
        proved = self._prove([*kept, *(each for each, held in news.items() if held)], prover)
        self._lemmas.update(each for each in proved if each not in news and each not in before)

        gained = [each for each in proved if each not in before]
        dropped = [each for each in before if each not in self._steps]
        reproved = [e for e in proved if e in before and not before[e].is_like(self._steps[e])]
        self._tutor.note(map(self._steps.__getitem__, proved))
        self._lemmas.difference_update(dropped)
        fields = {
            "dropped": [self._as_dropped(before[each]) for each in dropped],
            "gained": [self._as_believed(each, prover) for each in gained],
            "reproved": [self._as_believed(each, prover) for each in reproved],
        }
        self._causes.clear()
        changes = dict.fromkeys(dropped, False) | dict.fromkeys(gained, True)
        return Update({name: listed for name, listed in fields.items() if listed}, changes)

    def _everything(self) -> dict[Term, bool]:
        hypotheses = (each.formula for each in self._kb.hypotheses.values())
        return dict.fromkeys([*hypotheses, *self._kb.announced_literals()], True)

    def _stands(self, formula: Term, prover: Prover) -> bool:
        return formula not in self._lemmas or prover.believes(formula)

    def _resting_on(self, formulas: list[Term]) -> dict[Term, None]:
        """These formulas, and each whose proof goes through one."""
        found: dict[Term, None] = {}
        while formulas:
            if (formula := formulas.pop()) not in found:
                found[formula] = None
                formulas += self._dependents.get(formula, ())
        return found

    def _forget(self, formula: Term) -> Step:
        step = self._steps.pop(formula)
        for ground in step.grounds:
            self._dependents[ground].pop(formula, None)
        if step.is_hypothesis:
            self._hypotheses.pop(key_of(formula), None)
        return step

    def _prove(self, formulas: Iterable[Term], prover: Prover) -> list[Term]:
        """Find steps for these and for what they rest on. Gives the new ones, grounds first."""
        proved = []
        pending = [(formula, False) for formula in sorted(formulas, key=sort_key, reverse=True)]
        while pending:
            formula, is_grounded = pending.pop()
            if is_grounded:
                self._ids.setdefault(formula, len(self._ids))
                proved.append(formula)
            elif formula not in self._steps:
                step = self._steps[formula] = prover.step(formula)
                if step.is_hypothesis:
                    self._hypotheses[key_of(formula)] = formula
                elif step.by is By.DEFAULT or self._conditions.is_special(split_sign(formula)[0]):
                    self._provisional[formula] = None
                pending.append((formula, True))
                for ground in reversed(step.grounds):
                    self._dependents[ground][formula] = None
                    pending.append((ground, False))
        return proved

    def _as_believed(self, formula: Term, prover: Prover) -> Json:
        step, claim = self._steps[formula], self._tutor.claim(formula)
        english = self._english.clause(formula)
        is_fixed = self._tutor.prominence.is_fixed(formula)
        optional = {
            "premises": [self._ids[each] for each in step.premises],
            "rules": [self._ids[each] for each in step.rules],
            "place": self._where(step.place),
            "sentence": claim.text != f"{english}." and claim.text,
            "fixed": is_fixed,
            "reasons": [*map(self._as_reason, self._tutor.reasons(formula, prover))],
        }
        return (
            {"id": self._ids[formula], "formula": show(formula), "english": english}
            | {"by": step.by.value}
            | {name: value for name, value in optional.items() if value}
            | ({} if claim.step is None else {"step": claim.step})
        )

    def _as_reason(self, reason: Reason) -> Json | int:
        if reason.kind == "belief":
            return self._ids[reason.about[0]]
        optional = {
            "place": self._where(reason.place),
            "formulas": [show(shortened(each)) for each in reason.about],
            "reasons": [*map(self._as_reason, reason.under)],
        }
        given = {name: value for name, value in optional.items() if value}
        return {"kind": reason.kind, "text": reason.text, **given}

    def _where(self, place: Place | None) -> str | None:
        return place and f"{self._names[place.file]}:{place.line}"

    def _as_dropped(self, step: Step) -> Json:
        if step.formula in self._causes:
            why, rivals = self._causes[step.formula]
            because = [each.formula for each in rivals]
        else:
            why = "disbelieved" if step.is_hypothesis else "unsupported"
            because = [each for each in step.grounds if each not in self._steps]
            if step.by is By.DEFAULT:
                why = "disbelieved"
            elif not because and not step.is_hypothesis and self._kb.defaults.held:
                why = "lapsed"
        return {
            "id": self._ids[step.formula],
            "formula": show(step.formula),
            "why": why,
            "because": [self._ids[each] for each in because if each in self._ids],
        }
