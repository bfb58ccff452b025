"""A whole proof, as an indented outline in the first person or as JSON."""

from __future__ import annotations

from typing import Any

from kr.excerpts import shortened
from kr.explanation.english import LONGEST, English, cut
from kr.explanation.normality import beaten, presumption
from kr.explanation.observations import observation
from kr.explanation.steps import By, Proof, Side, Step
from kr.syntax import show
from kr.terms import Term

# A branch that would go deeper starts again at the margin, so that the text grows in step with
# the proof.
_DEEPEST = 8
_LONGEST_REPEATED = 80

_LEADS = {
    By.CASES: "{}, by cases, from:",
    By.SUPPOSITION: "{}, because supposing otherwise contradicts:",
    By.DEFINITION: "{}, by its definition{place}, because:",
}
_ALONE = {By.DEFINITION: "{}, by its definition{place}"}
_LEAVES = {
    By.TOLD: "I was told that {}{place}",
    By.TAKEN: "I accepted that {}{place}",
    By.CHECK: "I checked that {}",
    By.DEFAULT: "{}{place}",
    By.MEMORY: "I believed then that {}",
}


def outline(proof: Proof, english: English) -> list[str]:
    """The lines of a proof. Each step is spelled out once, and referred to after that."""
    lines = [presumption(proof, english)] if proof.presumed and len(proof.goals) == 1 else []
    told: dict[Term, str] = {}
    roots, goals = list(proof.goals), set(proof.goals)
    for root in roots:
        if root in told and root not in goals:
            continue
        pending: list[tuple[Term | Side, int]] = [(root, 0)]
        while pending:
            formula, depth = pending.pop()
            if isinstance(formula, Side):
                lines.append(f"{'  ' * (depth - 1)}- {beaten(formula, english)}")
                continue
            step = proof.steps[formula]
            if formula in told:
                line = told[formula]
            elif step.grounds and depth == _DEEPEST:
                line = f"{english.clause(formula)}, as shown below"
                roots.append(formula)
            else:
                line, told[formula] = _first_and_later(step, english)
                pending += [(ground, depth + 1) for ground in reversed(step.grounds + step.beats)]
            verb = "presume" if formula in proof.presumed else "believe"
            opening = "" if step.by in _LEAVES else f"I {verb} that "
            lines.append(f"{'  ' * (depth - 1)}- {line}" if depth else opening + line)
    return lines


def _first_and_later(step: Step, english: English) -> tuple[str, str]:
    """A step's line where it is spelled out, and where it comes up again."""
    place, clause = english.cite(step.place), cut(english.clause(step.formula), LONGEST)
    short = cut(clause, _LONGEST_REPEATED)
    if step.occasion and step.occasion.step is not None:
        line = cut(observation(step, step.occasion.source, english), LONGEST)
        when = f" (step {step.occasion.step}{place and f', {english.where(step.place)}'})"
        return line + when, cut(line, _LONGEST_REPEATED) + when
    if step.by in _LEAVES:
        leaf = _LEAVES[step.by]
        return leaf.format(clause, place=place), leaf.format(short, place=place)
    leads, usual = (_LEADS, "{}, because:") if step.grounds else (_ALONE, "{}, by logic alone")
    lead = leads.get(step.by, usual)
    return lead.format(clause, place=place), f"{short}, as shown above"


def proof_as_json(proof: Proof, english: English) -> list[dict[str, Any]]:
    """A flat list, conclusions before their grounds, in which steps refer to others by position."""
    positions = {formula: position for position, formula in enumerate(reversed(proof.steps))}
    return [
        {
            "formula": show(step.formula if step.is_hypothesis else shortened(step.formula)),
            "english": english.clause(step.formula),
            "by": step.by.value,
            "premises": [positions[premise] for premise in step.premises],
            "rules": [positions[rule] for rule in step.rules],
            "file": step.place.file if step.place else None,
            "line": step.place.line if step.place else None,
            **({"presumed": True} if step.formula in proof.presumed else {}),
            **({"beats": [show(each.formula) for each in step.beats]} if step.beats else {}),
        }
        for step in reversed(proof.steps.values())
    ]
