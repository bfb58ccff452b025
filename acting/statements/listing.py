"""Listing what a mind holds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from acting.events import Listed, support_lines
from acting.statements.interpreter import Interpreter
from acting.statements.labels import labelled, supports
from kr.knowledge import KnowledgeBase
from kr.matching import is_ground, matches, reductions
from kr.schemas import is_about_acts
from kr.statements import ListBeliefs, ListTerms
from kr.syntax import show
from kr.terms import CONNECTIVES, Term, functor_of, subterms


def list_beliefs(interpreter: Interpreter, statement: ListBeliefs) -> None:
    """The hypotheses from old to new, then the literals that open questions would add."""
    kb, (_, context, subjects, _) = interpreter.kb, statement
    if context is not None and context != kb.contexts.current:
        members = kb.contexts.members(context).values()
        lines = [labelled(interpreter, each.formula, believed=True) for each in members]
    else:
        derived = kb.derived_literals()
        beliefs = [
            belief
            for belief in (*(each.formula for each in kb.in_order()), *derived)
            if not subjects or any(_fits(part, subjects) for part in subterms(belief))
        ]
        lines = list(_belief_lines(interpreter, beliefs))
    about = f" about {' or '.join(map(show, subjects))}" if subjects else ""
    interpreter.listeners.emit(Listed(lines or [f"Nothing is believed{about}."]))


def list_terms(interpreter: Interpreter, statement: ListTerms) -> None:
    kb, patterns, what = interpreter.kb, statement.patterns, "such term"
    terms = [term for term in interpreter.wffs.terms() if not patterns or _fits(term, patterns)]
    if statement.word == "list-wffs":
        terms, what = [term for term in terms if _is_proposition(kb, term)], "proposition"
    lines = list(_term_lines(interpreter, terms, statement.word == "describe-terms"))
    interpreter.listeners.emit(Listed(lines or [f"No {what} has been written."]))


def _is_proposition(kb: KnowledgeBase, term: Term) -> bool:
    """Whether the term is of a kind that the mind's hypotheses assert or deny."""
    return functor_of(term) in CONNECTIVES or is_about_acts(term) or kb.has_met(term)


def _fits(term: Term, patterns: Sequence[Term]) -> bool:
    return term in patterns or any(
        not is_ground(pattern) and _is_instance(term, pattern) for pattern in patterns
    )


def _is_instance(term: Term, pattern: Term) -> bool:
    """`Owl(?x)` stands for `Owl({a, b})` too."""
    if type(term) is tuple and type(pattern) is tuple and len(term) == len(pattern):
        return bool(reductions(pattern, term, {}))
    return bool(matches(pattern, term, {}))


def _belief_lines(interpreter: Interpreter, beliefs: Sequence[Term]) -> Iterator[str]:
    support = supports(interpreter, beliefs)
    for position, belief in enumerate(beliefs):
        yield labelled(interpreter, belief, believed=True)
        if support:
            yield from support_lines(belief, support[position])


def _term_lines(interpreter: Interpreter, terms: Sequence[Term], in_english: bool) -> Iterator[str]:
    from acting.explaining.conditions import ConditionEnglish, prover_of

    kb, conditions = interpreter.kb, interpreter.conditions
    prover, english = prover_of(conditions), ConditionEnglish(conditions)
    for term in terms:
        asserts = _is_proposition(kb, term)
        if asserts and prover.believes(term):
            yield from _belief_lines(interpreter, [term])
        else:
            yield labelled(interpreter, term)
        if in_english:
            words = english.clause(term) if asserts else kb.glossary.phrase(term)
            if words != show(term):
                yield f"  {words}"
