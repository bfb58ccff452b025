"""A proof in a sentence or two: the last step, and then what its premises came from.

Rules go without saying, and so does bookkeeping. In a proof that has to do with fluents, the
fluents are the evidence, and bookkeeping is each positive belief that no evidence bears on and
no act took on. Such a belief is mentioned only as the one link from the rest to the conclusion.
"""

from __future__ import annotations

from collections.abc import Container, Sequence

from kr.explanation.english import English
from kr.explanation.normality import presumption
from kr.explanation.steps import By, Proof, Step
from kr.formulas import fact_of, has_quantifier, predicate_of
from kr.terms import Term, parts_of, split_sign

# The second sentence goes further back only while it has no more clauses than this.
_SHORT = 3
_LIKEWISE = ", for the same reasons."
_VERBS = {By.TOLD: "was told", By.TAKEN: "accepted"}


class Summary:
    """Of a proof with one goal."""

    def __init__(self, proof: Proof, english: English, fluents: Container[Term]) -> None:
        self._proof = proof
        self._steps = proof.steps
        self._goal = proof.steps[proof.goals[0]]
        self._english = english
        self._evidence = [each for each in proof.hypotheses if predicate_of(each) in fluents]
        self._keeps_books = bool(self._evidence) or predicate_of(self._goal.formula) in fluents
        self._evident = set(self._evidence)
        for formula, step in proof.steps.items():
            if not self._evident.isdisjoint(step.premises):
                self._evident.add(formula)

    def in_full(self) -> str:
        if not self._goal.grounds:
            return self._reasons()
        if self._proof.presumed:
            return presumption(self._proof, self._english)
        opening = "I worked out by cases" if self._goal.by is By.CASES else "I know"
        clause = self._english.clause(self._goal.formula)
        return f"{opening} that {clause}, because {self._reasons()}"

    def as_objection(self) -> str:
        """What follows "because", when the goal's negation has been given up."""
        if self._goal.grounds and len(self._evidence) == 1:
            # One report against another about the very same things needs no argument.
            (rival,) = self._evidence
            if _things(rival) and _things(rival) == _things(self._goal.formula):
                return f"I now believe that {self._english.clause(rival)}."
        return self._reasons()

    def _reasons(self) -> str:
        goal = self._goal
        if not goal.grounds:
            verb = _VERBS.get(goal.by, "checked")
            return f"I {verb} that {self._english.clause(goal.formula)}."
        return " ".join(self._sentences())

    def as_conclusion(self, said: Sequence[str]) -> str:
        """ "So ...", with no reason that the last such line of those `said` has just given."""
        clause = self._english.clause(self._goal.formula)
        if not self._goal.grounds or self._proof.presumed:
            return self.in_full()
        first, *further = self._sentences()
        last = next((each for each in reversed(said) if not each.endswith(_LIKEWISE)), "")
        if last.startswith("So ") and last.endswith((further or [f" because {first}"])[0]):
            return f"So {clause}{_LIKEWISE}"
        by_cases = ", by cases" * (self._goal.by is By.CASES)
        return " ".join([f"So {clause}{by_cases}, because {first}", *further])

    def _sentences(self) -> list[str]:
        level = self._worth_saying(self._goal)
        accounts = [f"that {account}"] if (account := self._account_for(level)) else []
        for formula in [each for each in level if self._steps[each].by is By.CASES][:_SHORT]:
            grounds = self._english.together(self._worth_saying(self._steps[formula]))
            claim = self._english.clause(formula) if len(level) > 1 else "it is so"
            accounts.append(f"I worked out by cases that {claim}, since {grounds}")
        second = "; and ".join(accounts)
        return [
            f"{self._english.together(level)}.",
            *([f"{second[0].upper()}{second[1:]}."] if second else ()),
        ]

    def _account_for(self, level: Sequence[Term]) -> str:
        """What follows "That": the level behind this one, and more levels while it stays short."""
        said, first_said = set(level), len(level)
        further: list[str] = []
        while level := [each for each in self._behind(level) if each not in said]:
            said.update(level)
            if further and len(said) - first_said > _SHORT:
                break
            further.append(f"is because {self._english.together(level)}")
        return ", and that ".join(further)

    def _behind(self, level: Sequence[Term]) -> list[Term]:
        steps = [self._steps[formula] for formula in level if not self._is_bookkeeping(formula)]
        plain = [step for step in steps if step.by not in (By.SET, By.CASES)]
        return list(dict.fromkeys(each for step in plain for each in self._worth_saying(step)))

    def _worth_saying(self, step: Step) -> list[Term]:
        declared = self._english.glossary.prominence
        telling = self._telling(step)
        kept = [each for each in step.grounds if declared.get(predicate_of(each), each in telling)]
        return kept or telling

    def _telling(self, step: Step) -> list[Term]:
        if step.by is By.CASES or step.by is By.SUPPOSITION:
            # These list hypotheses, most of which may serve only the bookkeeping.
            evidence = [each for each in step.premises if each in self._evident]
            particular = [each for each in step.grounds if not has_quantifier(each)]
            return evidence or particular or list(step.grounds)
        telling = {each for each in step.premises if not self._is_bookkeeping(each)}
        if not telling:
            return list(step.premises or step.rules)
        given = {thing for each in telling for thing in _things(each)}
        concluded = _things(step.formula) - given
        links = [
            each
            for each in step.premises
            if each not in telling and _things(each) & given and _things(each) & concluded
        ]
        return [each for each in step.premises if each in telling or [each] == links]

    def _is_bookkeeping(self, formula: Term) -> bool:
        if not self._keeps_books or formula in self._evident:
            return False
        fact = fact_of(formula)
        return fact is not None and fact[1] and self._steps[formula].by is not By.TAKEN


def _things(formula: Term) -> set[Term]:
    return set(parts_of(split_sign(formula)[0])[1:])
