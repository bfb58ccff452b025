"""Revision: keep each hypothesis that is consistent with those kept above it."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.formulas import signature
from kr.revision.orders import Rank


class Loss:
    """A hypothesis that was given up, and kept ones that it conflicts with.

    `foremost` are the hypotheses that were being believed, if that is what caused it.
    """

    def __init__(
        self, hypothesis: Hypothesis, conflict: Sequence[Hypothesis], like: Reasoner
    ) -> None:
        self.hypothesis = hypothesis
        self.involved = conflict
        self._like = like
        self.foremost: Container[Hypothesis] = ()

    def __getstate__(self) -> dict[str, object]:
        """A copy holds no reasoner, so its minimal conflict is worked out first."""
        return {
            "hypothesis": self.hypothesis,
            "involved": self.involved,
            "conflict": self.conflict,
            "foremost": [each for each in self.involved if each in self.foremost],
        }

    @property
    def newcomer(self) -> Hypothesis | None:
        """The member of the conflict that was being believed, if just one was."""
        newcomers = [each for each in self.involved if each in self.foremost]
        return newcomers[0] if len(newcomers) == 1 else None

    @cached_property
    def conflict(self) -> list[Hypothesis]:
        """A minimal conflict, with the loser in it. It is worked out only for those who ask."""
        if self._is_plainly_minimal():
            return sorted(self.involved, key=lambda hypothesis: hypothesis.age)
        # Here and below, a program with no conflict starts without the solver.
        from kr.revision.conflicts import minimal_conflict

        return minimal_conflict(self.involved, self._like)

    @property
    def rivals(self) -> list[Hypothesis]:
        """The others in that conflict."""
        return [each for each in self.conflict if each is not self.hypothesis]

    def _is_plainly_minimal(self) -> bool:
        """A new value, the old one and a rule. The rest held together before the newcomer came,
        hold together now without the loser, and without the rule are just two facts."""
        atoms = {each.fact[0] for each in (self.hypothesis, self.newcomer) if each and each.fact}
        plain = all(len(signature(atom)) == 2 for atom in atoms)
        return len(self.involved) == 3 and len(atoms) == 2 and plain


def revise(reasoner: Reasoner, rank: Rank, foreseen: Iterable[list[Hypothesis]] = ()) -> list[Loss]:
    """Make the hypotheses consistent. If that fails, they are left as they were.

    Dropping the weakest member of each conflict is right as long as no conflict loses a second
    member: every loser then conflicts with kept hypotheses that all rank above it. Only when
    conflicts overlap does the solver have to weigh them together.
    """
    losses: list[Loss] = []
    try:
        for conflict in foreseen:
            if not losses or are_held(conflict, reasoner):
                losses.append(_drop(reasoner, rank, conflict))
        _drop_weakest(reasoner, rank, losses)
        if len(losses) > 1 and _overlap(losses):
            _weigh_together(reasoner, rank, losses)
    except BaseException:
        take_back(reasoner, losses)
        raise
    return losses


def are_held(hypotheses: Iterable[Hypothesis], reasoner: Reasoner) -> bool:
    return all(each.key in reasoner.hypotheses for each in hypotheses)


def take_back(reasoner: Reasoner, losses: list[Loss]) -> None:
    """Hold again what was given up."""
    while losses:
        reasoner.put_back(losses.pop().hypothesis)


def _drop_weakest(reasoner: Reasoner, rank: Rank, losses: list[Loss]) -> None:
    while (conflict := reasoner.settle()) is not None:
        losses.append(_drop(reasoner, rank, conflict))


def _drop(reasoner: Reasoner, rank: Rank, conflict: list[Hypothesis]) -> Loss:
    weakest = min(conflict, key=rank)
    reasoner.remove(weakest)
    return Loss(weakest, conflict, reasoner)


def _overlap(losses: list[Loss]) -> bool:
    dropped = {loss.hypothesis for loss in losses}
    return any(len(dropped.intersection(loss.involved)) > 1 for loss in losses)


def _weigh_together(reasoner: Reasoner, rank: Rank, losses: list[Loss]) -> None:
    from kr.revision.conflicts import weigh

    conflicts = [loss.involved for loss in losses]
    while True:
        take_back(reasoner, losses)
        reasoner.settle()
        kept, dropped = weigh(reasoner, conflicts, rank)
        for hypothesis in dropped:
            reasoner.remove(hypothesis)
            losses.append(Loss(hypothesis, (), reasoner))
        # Keeping what the short cut dropped can bring out conflicts in other parts.
        _drop_weakest(reasoner, rank, losses)
        weighed = {*kept, *dropped}.union(*conflicts)
        later = [loss.involved for loss in losses[len(dropped) :]]
        if weighed.issuperset(each for conflict in later for each in conflict):
            break
        conflicts += later
    for loss in losses[: len(dropped)]:
        loser = loss.hypothesis
        conflict = reasoner.conflict_with(loser)
        if conflict is None or min(conflict, key=rank) is not loser:
            conflict = [loser, *(each for each in kept if rank(each) > rank(loser))]
        loss.involved = conflict
