"""The words of the language, and those that a mind has met."""

from __future__ import annotations

from acting.check import forms
from acting.core import Core
from kr.syntax.lexicon import BEFORE_BRACES, BEFORE_BRACKETS
from kr.terms import Term, subterms

CONNECTIVES = (*BEFORE_BRACKETS, *BEFORE_BRACES)
FORMS = (
    *forms.ACTS,
    *forms.BRANCHES,
    *forms.CONDITIONS,
    *forms.POLICIES,
    *forms.ABOUT_ACTS,
    *forms.READ_BY_REVISION,
)


def symbols_of(core: Core) -> dict[str, list[int]]:
    """Each symbol, with the numbers of arguments that it has been given. Nothing is inferred."""
    terms: list[Term] = [*core.primitives, *core.conditions.attached, *core.reviser.fluents]
    terms += [hypothesis.formula for hypothesis in core.reasoner.hypotheses.values()]
    terms += [gloss.pattern for gloss in core.glossary.glosses()]
    for definitions in core.conditions.named.values():
        terms += [part for each in definitions for part in (each.head, each.body)]
    symbols: dict[str, list[int]] = {}
    for part in (part for term in terms for part in subterms(term)):
        if type(part) is str:
            symbols.setdefault(part, [])
        elif type(part) is tuple and type(part[0]) is str and len(part) - 1 not in symbols[part[0]]:
            symbols[part[0]].append(len(part) - 1)
    return symbols
