"""How a hypothesis came to her, in the first person."""

from __future__ import annotations

from kr.explanation.english import English
from kr.explanation.steps import By, Step
from kr.syntax import show
from kr.terms import Term


def observation(step: Step, source: Term | None, english: English) -> str:
    """A clause for a hypothesis. An author words an observation by a gloss for `observed(P)`."""
    formula, glossary, occasion = step.formula, english.glossary, step.occasion
    clause = english.clause(formula)
    if source is not None:
        return f"{glossary.phrase(source)} told me that {clause}"
    if step.by is By.TOLD:
        return clause if clause.startswith("I was told ") else f"I was told that {clause}"
    if (glossed := glossary.gloss(("observed", formula))) is not None:
        return glossed
    if occasion is None or occasion.step is None:
        return f"I came to believe that {clause}"
    if clause.startswith("I "):
        return clause
    if occasion.is_percept:
        return f"I perceived {'that ' * (clause != show(formula))}{clause}"
    return f"I noted that {clause}"
