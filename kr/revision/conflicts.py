"""Conflicts between hypotheses as the solver sees them: minimal ones, and the set to keep."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from kr.engine import solver
from kr.engine.hypothesis import Hypothesis, mention
from kr.engine.network import Atom
from kr.engine.reasoner import Reasoner
from kr.engine.recipes import THING
from kr.engine.regions import Region
from kr.limits import Limits
from kr.revision.orders import Rank


def minimal_conflict(
    conflict: Sequence[Hypothesis], like: Reasoner, limits: Limits | None = None
) -> list[Hypothesis]:
    """A part of the conflict that is one too, but is none if any member is left out."""
    members = sorted(conflict, key=lambda hypothesis: hypothesis.age)
    if len(members) < 2 or (len(members) == 2 and all(each.fact for each in members)):
        return members
    apart = like.apart(members)
    if apart.settle() is None and apart.grounder.ranging_rules:
        # The conflict may need individuals that only other hypotheses name.
        apart.welcome(mention((THING, *like.grounder.individuals.known())))
    if apart.settle() is None:
        return members
    region = Region(_atoms_of(apart, members), whole=True)
    groups = _groups(region, members)
    core = region.solve(
        lambda problem: solver.conflict(problem, groups, True, limits or like.limits)
    )
    return [members[group - 1] for group in core] if core else members


def weigh(
    reasoner: Reasoner, conflicts: Sequence[Sequence[Hypothesis]], rank: Rank
) -> tuple[list[Hypothesis], list[Hypothesis]]:
    """Of all that is connected to the conflicts: what stays, and what goes for those above it."""
    seeds: dict[Hypothesis, None] = {}
    for conflict in conflicts:
        # A fact places a conflict better than a rule, whose instances may be anywhere.
        seeds.update(dict.fromkeys([each for each in conflict if each.fact] or conflict))
    region = Region(_atoms_of(reasoner, seeds), whole=True)
    origins = dict.fromkeys(each.origin for each in region.constraints if each.origin)
    ranked = sorted(origins, key=rank, reverse=True)
    groups = _groups(region, ranked)
    kept = region.solve(lambda problem: solver.kept_groups(problem, groups, reasoner.limits))
    return (
        [hypothesis for group, hypothesis in enumerate(ranked, 1) if group in kept],
        [hypothesis for group, hypothesis in enumerate(ranked, 1) if group not in kept],
    )


def _atoms_of(reasoner: Reasoner, hypotheses: Iterable[Hypothesis]) -> list[Atom]:
    return [
        literal.atom
        for hypothesis in hypotheses
        for constraint in reasoner.grounder.constraints_of(hypothesis)
        for literal in constraint.literals
    ]


def _groups(region: Region, hypotheses: Sequence[Hypothesis]) -> tuple[int, ...]:
    numbers: dict[Hypothesis | None, int] = {each: i for i, each in enumerate(hypotheses, 1)}
    return tuple(numbers.get(constraint.origin, 0) for constraint in region.constraints)
