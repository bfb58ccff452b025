"""Listing what a mind holds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from acting.commands.table import command
from acting.events import Listed
from acting.listing import (
    DISPLAYS,
    beliefs_of,
    is_proposition,
    labelled,
    support_lines,
    supports,
)
from kr.matching import is_ground, matches, reductions
from kr.statements import Command
from kr.syntax import show
from kr.terms import Term, subterms

if TYPE_CHECKING:
    from acting.core import Core


@command(*DISPLAYS)
def _display(core: Core, display: Command) -> None:
    core.settings.put("display", display.name)


@command("list-asserted-wffs")
def _list_asserted_wffs(core: Core, listing: Command) -> None:
    if listing.words and listing.words[0] != core.contexts.current:
        members = core.contexts.members(listing.words[0]).values()
        lines: Iterable[str] = (labelled(core, each.formula, believed=True) for each in members)
    else:
        lines = _belief_lines(core, beliefs_of(core))
    _list(core, lines, "Nothing is believed.")


@command("beliefs-about")
def _beliefs_about(core: Core, listing: Command) -> None:
    subjects = listing.terms
    beliefs = [
        belief
        for belief in beliefs_of(core)
        if not subjects or any(_fits(part, subjects) for part in subterms(belief))
    ]
    about = f" about {' or '.join(map(show, subjects))}" if subjects else ""
    _list(core, _belief_lines(core, beliefs), f"Nothing is believed{about}.")


@command("list-wffs")
def _list_wffs(core: Core, _: Command) -> None:
    propositions = [term for term in _terms(core, ()) if is_proposition(core, term)]
    _list(core, _term_lines(core, propositions), "No proposition has been written.")


@command("list-terms", "describe-terms")
def _list_terms(core: Core, listing: Command) -> None:
    lines = _term_lines(core, _terms(core, listing.terms), listing.name == "describe-terms")
    _list(core, lines, "No such term has been written.")


def _terms(core: Core, patterns: Sequence[Term]) -> list[Term]:
    core.beliefs.catch_up()
    return [term for term in core.wffs.terms() if not patterns or _fits(term, patterns)]


def _fits(term: Term, patterns: Sequence[Term]) -> bool:
    return term in patterns or any(
        not is_ground(pattern) and _is_instance(term, pattern) for pattern in patterns
    )


def _is_instance(term: Term, pattern: Term) -> bool:
    """`Owl(?x)` stands for `Owl({a, b})` too."""
    if type(term) is tuple and type(pattern) is tuple and len(term) == len(pattern):
        return bool(reductions(pattern, term, {}))
    return bool(matches(pattern, term, {}))


def _belief_lines(core: Core, beliefs: Sequence[Term]) -> Iterator[str]:
    support = supports(core, beliefs)
    for position, belief in enumerate(beliefs):
        yield labelled(core, belief, believed=True)
        if support:
            yield from support_lines(belief, support[position])


def _term_lines(core: Core, terms: Sequence[Term], in_english: bool = False) -> Iterator[str]:
    from acting.explaining.conditions import ConditionEnglish, ConditionProver

    prover, english = ConditionProver(core), ConditionEnglish(core.glossary)
    for term in terms:
        asserts = is_proposition(core, term)
        if asserts and prover.believes(term):
            yield from _belief_lines(core, [term])
        else:
            yield labelled(core, term)
        if in_english:
            words = english.clause(term) if asserts else core.glossary.phrase(term)
            if words != show(term):
                yield f"  {words}"


def _list(core: Core, lines: Iterable[str], if_none: str) -> None:
    core.listeners.emit(Listed(list(lines) or [if_none]))
