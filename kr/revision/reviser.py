"""Who decides a conflict: the order in force, or a person."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence

from kr.engine.hypothesis import Hypothesis
from kr.engine.reasoner import Reasoner
from kr.errors import ContradictionError
from kr.journal import Table
from kr.revision.orders import StatedOrder, default_rank
from kr.revision.revise import Loss, are_held, revise, take_back
from kr.terms import Term, negate

# Shown hypotheses of which at least one must go, gives those to drop; none calls the change off.
Arbiter = Callable[[Sequence[Hypothesis]], Sequence[Hypothesis]]


class Reviser:
    def __init__(self, reasoner: Reasoner, settings: Table[str, str]) -> None:
        self.reasoner = reasoner
        self.settings = settings
        self.fluents: Table[Term, bool] = Table(reasoner.journal)
        self.arbiter: Arbiter | None = None

    def resolve(self) -> list[Loss]:
        """Settle what statements have added, in the way that `br-mode` says."""
        if self.settings["br-mode"] == "auto":
            return self.revise(may_ask=True)
        losses: list[Loss] = []
        while (found := self.reasoner.settle()) is not None:
            from kr.revision.conflicts import minimal_conflict

            conflict = minimal_conflict(found, self.reasoner)
            losses += self._ask(conflict, conflict)
        return losses

    def put_first(self, hypotheses: Sequence[Hypothesis]) -> list[Loss]:
        """Hold these above all others, the later above the earlier, and give up what conflicts."""
        reasoner = self.reasoner
        losses: list[Loss] = []
        foremost: dict[Hypothesis, None] = {}
        foreseen: list[list[Hypothesis]] = []
        conflicts = [*map(reasoner.foreseen_conflict, hypotheses)]
        for position, hypothesis in enumerate(hypotheses):
            held = reasoner.add(hypothesis)
            foremost[held] = None
            # A literal's own negation must go whatever else does, and needs no reasoning to find.
            if held.fact and (opposite := reasoner.hypotheses.get(negate(held.formula))):
                reasoner.remove(opposite)
                losses.append(Loss(opposite, (opposite, held), reasoner))
            elif held is hypothesis and (conflict := conflicts[position]):
                foreseen.append(conflict)
        if losses and foreseen:
            foreseen = [each for each in foreseen if are_held(each, reasoner)]
        losses += self.revise(foremost, foreseen)
        for loss in losses:
            loss.foremost = foremost
        return losses

    def revise(
        self,
        foremost: Collection[Hypothesis] = (),
        foreseen: Sequence[list[Hypothesis]] = (),
        may_ask: bool = False,
    ) -> list[Loss]:
        """Give up what the order in force ranks lowest."""
        reasoner, order = self.reasoner, self.settings["set-order"]
        by_default = default_rank(self.fluents, foremost)
        losses = revise(reasoner, by_default, foreseen)
        if not losses or order == "fluent":
            return losses
        from kr.engine.questions import Questions

        involved = {each: None for loss in losses for each in loss.involved}
        stated = StatedOrder(order, Questions(reasoner), involved, foremost)
        # Only hypotheses that are in some conflict need places, and a new ranking can find more.
        contested: dict[Hypothesis, None] = {}
        while not stated.says_nothing and (
            new := [each for loss in losses for each in loss.conflict if each not in contested]
        ):
            contested |= dict.fromkeys(new)
            if any(each not in stated.standings for each in new):
                # The order is always read from what the default order would keep.
                take_back(reasoner, losses)
                losses = revise(reasoner, by_default)
                stated = StatedOrder(order, Questions(reasoner), involved | contested, foremost)
            take_back(reasoner, losses)
            losses = revise(reasoner, stated.as_rank(contested, by_default))
        if may_ask and self.arbiter and self.settings["br-tie-mode"] == "manual":
            return self._ask_about_ties(losses, stated)
        return losses

    def _ask_about_ties(self, losses: list[Loss], order: StatedOrder) -> list[Loss]:
        for loss in losses:
            tied = order.lowest(loss.conflict)
            if len(tied) > 1:
                take_back(self.reasoner, losses)
                return self._ask(tied, loss.conflict) + self.revise(may_ask=True)
        return losses

    def _ask(self, candidates: list[Hypothesis], conflict: list[Hypothesis]) -> list[Loss]:
        chosen = self.arbiter(candidates) if self.arbiter else ()
        if not chosen:
            raise contradiction(conflict)
        for hypothesis in chosen:
            self.reasoner.remove(hypothesis)
        return [Loss(hypothesis, conflict, self.reasoner) for hypothesis in chosen]


def contradiction(conflict: Sequence[Hypothesis]) -> ContradictionError:
    """The error for a minimal conflict, located at its newest statement."""
    heading = "these cannot all be true" if len(conflict) > 1 else "this cannot be true"
    listed = "".join(f"\n  {hypothesis}" for hypothesis in conflict)
    place = next((each.place for each in reversed(conflict) if each.place), None)
    return ContradictionError(f"contradiction: {heading}{listed}", place)
