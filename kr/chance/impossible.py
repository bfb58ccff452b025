"""Saying why the priors give no chance to what is believed."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from kr.chance.catalogue import AnyPrior
from kr.chance.model import WeightedModel, kept_atoms
from kr.chance.parts import Component
from kr.chance.rows import assume
from kr.chance.variables import RandomVariable
from kr.errors import InputError
from kr.excerpts import abridged
from kr.statements import Prior
from kr.terms import Term, negate

_MOST_NAMED = 3
_SMALL_PART = 20


def impossible(topic: str, parts: Sequence[Component]) -> InputError:
    """Names a few priors that cannot all be met, and what is believed of their atoms."""
    part = next((each for each in parts if not _can_be_met(each, each.variables)), parts[0])
    culprits = _culprits(part)
    believed = " and ".join(map(abridged, list(_believed(part, culprits))[-_MOST_NAMED:]))
    if believed and not _is_all(part, culprits):
        believed += ", with the rest of what I believe,"
    places = {
        _named(each.prior): None
        for variable in culprits
        for each in reversed(part.nodes[variable].distributions)
        if len(each.weights) > 1 or next(iter(each.weights.values())) in (0, each.total)
    }
    return InputError(
        f"{topic} is undefined: by the priors, {believed or 'what I believe around it'} cannot "
        f"happen. Check {' and '.join(list(places)[:_MOST_NAMED]) or 'any prior of 0 or 1'}"
    )


def _named(prior: AnyPrior) -> str:
    return f"the {'prior' if isinstance(prior, Prior) else '`prior one`'} at {prior.place}"


def _is_all(part: Component, culprits: Sequence[RandomVariable]) -> bool:
    """Whether the few beliefs that are named are impossible by themselves."""
    atoms = kept_atoms(culprits, ())
    facts = [row for row in part.rows if len(row[1]) == 1 and abs(row[1][0][0]) in atoms]
    return (
        len(facts) <= _MOST_NAMED
        and not WeightedModel(culprits, facts, (), part.limits).is_possible
    )


def _can_be_met(part: Component, variables: Sequence[RandomVariable]) -> bool:
    """The other variables' atoms may have any values."""
    chosen = set(variables)
    ordered = [each for each in part.variables if each in chosen]
    return WeightedModel(ordered, part.rows, (), part.limits).is_possible


def _culprits(part: Component) -> list[RandomVariable]:
    """The first variable that has no chance, and in a small part those that it takes for that."""
    variables = part.variables
    sizes = range(len(variables))
    last = bisect_left(sizes, True, key=lambda i: not _can_be_met(part, variables[: i + 1]))
    culprits = variables[last : last + 1]
    if last < _SMALL_PART:
        culprits = variables[: last + 1]
        for variable in variables[:last]:
            others = [each for each in culprits if each is not variable]
            culprits = culprits if _can_be_met(part, others) else others
    return culprits


def _believed(part: Component, variables: Sequence[RandomVariable]) -> Iterator[Term]:
    settled = set((assume(part.rows, ()) or ((), ()))[1])
    terms = {number: term for term, number in part.numbers.items()}
    atoms = {atom: None for each in variables for atom in (*each.parents, *each.atoms)}
    for atom in atoms:
        if atom in settled or -atom in settled:
            yield terms[atom] if atom in settled else negate(terms[atom])
