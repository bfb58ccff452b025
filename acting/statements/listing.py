"""Listing what a mind holds. A conflict that waits for its ranks is left waiting."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from acting.conditions.presumptions import presumed_among
from acting.events import PRESUMABLY, Listed, support_lines
from acting.statements import explaining
from acting.statements.interpreter import Interpreter
from acting.statements.labels import labelled, supports
from kr.formulas import atoms_in, fact_of, key_of, signature
from kr.matching import is_ground, matches, reductions
from kr.schemas import is_about_acts
from kr.statements import ListBeliefs, ListTerms, Normally, Show
from kr.syntax import show, show_statement
from kr.terms import CONNECTIVES, Term, functor_of, subterms

_WAITING = "These are as they were told: some conflict, and the next question, `!` or act decides."


def list_beliefs(interpreter: Interpreter, statement: ListBeliefs) -> None:
    """The hypotheses from old to new, then the literals that open questions would add."""
    kb, (_, context, subjects, _) = interpreter.kb, statement
    waits = False
    if context is not None and context != kb.contexts.current:
        members = kb.contexts.members(context).values()
        lines = [labelled(interpreter, each.formula, believed=True) for each in members]
    else:
        waits = not kb.is_consistent()
        derived = [] if waits else kb.derived_literals()
        beliefs = [
            belief
            for belief in (*(each.formula for each in kb.in_order()), *derived)
            if not subjects or _is_about(belief, subjects)
        ]
        lines = [
            show_statement(each)
            for each in kb.defaults.in_order()
            if not subjects or (type(each) is Normally and _is_about(each.formula, subjects))
        ]
        lines += _belief_lines(interpreter, beliefs, waits)
    about = f" about {' or '.join(map(show, subjects))}" if subjects else ""
    _emit(interpreter, lines or [f"Nothing is believed{about}."], waits)


def list_terms(interpreter: Interpreter, statement: ListTerms) -> None:
    from acting.explaining.conditions import ConditionEnglish

    kb, (_, patterns, word), what = interpreter.kb, statement, "such term"
    terms = [term for term in interpreter.wffs.terms() if not patterns or _fits(term, patterns)]
    waits = not kb.is_consistent()
    standings = _standings(interpreter, terms, waits)
    if word == "list-wffs":
        terms, what = list(standings), "proposition"
    english = ConditionEnglish(interpreter.conditions)
    lines: list[str] = []
    for term in terms:
        if standings.get(term):
            lines += _belief_lines(interpreter, [term], waits)
        else:
            lines.append(labelled(interpreter, term))
        if word == "describe-terms":
            words = english.clause(term) if term in standings else kb.glossary.phrase(term)
            lines += [f"  {words}"] * (words != show(term))
    _emit(interpreter, lines or [f"No {what} has been written."], waits)


def draw(interpreter: Interpreter, statement: Show) -> None:
    """A proof answers a question. A picture of the network shows what the order would keep."""
    if statement.of_proof or interpreter.kb.is_consistent():
        explaining.show(interpreter, statement)
    else:
        interpreter.kb.supposing((), lambda: explaining.show(interpreter, statement))


def _emit(interpreter: Interpreter, lines: list[str], waits: bool) -> None:
    interpreter.listeners.emit(Listed([*lines, _WAITING] if waits else lines))


def _standings(interpreter: Interpreter, terms: Sequence[Term], waits: bool) -> dict[Term, bool]:
    """Whether each proposition among the terms is believed.

    A term is one if it is believed, or is of a kind that has been told or taken on.
    """
    from acting.explaining.conditions import prover_of

    kb, prover = interpreter.kb, None if waits else prover_of(interpreter.conditions)
    formulas = (*interpreter.wffs.told(), *(each.formula for each in kb.hypotheses.values()))
    kinds = {signature(atom) for formula in formulas for atom in atoms_in(formula)}
    standings = {}
    for term in terms:
        is_told = signature(term) in kinds or functor_of(term) in CONNECTIVES or is_about_acts(term)
        if is_told or (fact_of(term) and not interpreter.conditions.is_special(term)):
            is_believed = prover.believes(term) if prover else key_of(term) in kb.hypotheses
            if is_told or is_believed:
                standings[term] = is_believed
    return standings


def _is_about(formula: Term, subjects: Sequence[Term]) -> bool:
    return any(_fits(part, subjects) for part in subterms(formula))


def _fits(term: Term, patterns: Sequence[Term]) -> bool:
    return term in patterns or any(
        not is_ground(pattern) and _is_instance(term, pattern) for pattern in patterns
    )


def _is_instance(term: Term, pattern: Term) -> bool:
    """`Owl(?x)` stands for `Owl({a, b})` too."""
    if type(term) is tuple and type(pattern) is tuple and len(term) == len(pattern):
        return bool(reductions(pattern, term, {}))
    return bool(matches(pattern, term, {}))


def _belief_lines(interpreter: Interpreter, beliefs: Sequence[Term], waits: bool) -> Iterator[str]:
    held = interpreter.kb.hypotheses
    support = None if waits else supports(interpreter, beliefs)
    derived = [] if waits else [each for each in beliefs if key_of(each) not in held]
    presumed = set(presumed_among(interpreter.conditions, derived) or ())
    for position, belief in enumerate(beliefs):
        yield labelled(interpreter, belief, believed=True) + PRESUMABLY * (belief in presumed)
        if support:
            yield from support_lines(belief, support[position])
