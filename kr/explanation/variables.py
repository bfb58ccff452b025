"""What variables are called in English."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import chain, count

from kr.glossary import Glossary
from kr.terms import Term, TermSet, Var, bound_by, parts_of, subterms

_WORD = re.compile(r"(?=.*[aeiou])[a-z-]{2,}", re.IGNORECASE)
# Not those that are words themselves.
_LETTERS = "bcdefghjkmnpqrstuvwxyz"


def names_for(variables: Sequence[Var], formula: Term, glossary: Glossary | None) -> dict[Var, str]:
    """Their own names; but a word in a gloss's hole would be read as part of its sentence, as in
    "behind the door door", so it becomes a letter. With no glossary, every word does."""
    names = {each: each.name for each in variables}
    if not (words := {each for each in variables if _WORD.fullmatch(each.name)}):
        return names
    parts = list(subterms(formula))
    mentioning = (each for each in parts if not words.isdisjoint(parts_of(each)))
    glossed = (each for each in mentioning if glossary is None or glossary.gloss(each))
    in_holes = {part for each in glossed for part in parts_of(each)}
    taken = {each.name if type(each) is Var else each for each in parts}
    for variable in [each for each in variables if each in words and each in in_holes]:
        own = [letter for letter in variable.name.lower() if letter in _LETTERS]
        letters = chain(own, _LETTERS, (f"x{n}" for n in count(1)))
        names[variable] = next(each for each in letters if each not in taken)
        taken.add(names[variable])
    return names


def named(term: Term, names: Mapping[Var, str]) -> Term:
    """The term with these variables as bare names, and none of its arithmetic done."""
    if type(term) is TermSet:
        return TermSet(named(member, names) for member in term.members)
    if type(term) is tuple:
        free = {each: name for each, name in names.items() if each not in bound_by(term)}
        return tuple(named(part, free) for part in term)
    return names.get(term, term) if type(term) is Var else term
