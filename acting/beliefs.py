"""Changing what a mind believes, and telling its policies and listeners."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from acting.causes import ActFailedError
from acting.conditions import unbound
from acting.events import Believed, Dropped, Revised
from acting.policies import Found
from kr.engine.hypothesis import Hypothesis
from kr.errors import InputError, LimitError, Place
from kr.formulas import key_of
from kr.limits import how_to_raise
from kr.matching import is_ground, is_too_big
from kr.revision.revise import Loss
from kr.schemas import is_about_acts, split_schemas
from kr.syntax import show
from kr.terms import Term, conjuncts, functor_of, parts_of, row_of, sort_key

if TYPE_CHECKING:
    from acting.core import Core


class Beliefs:
    """`given_up` remembers why the latest hypotheses were lost, so that the mind can say."""

    _LOSSES_REMEMBERED = 200

    def __init__(self, core: Core) -> None:
        self.core = core
        self.given_up: dict[Term, Loss] = {}
        self._announced = 0

    def tell(self, formula: Term, place: Place | None) -> Hypothesis:
        """Add a hypothesis quietly. Whether it fits the others is seen at `catch_up`."""
        return self.core.reasoner.add(self.hypothesis(formula, place, taken=False))

    def hypothesis(self, formula: Term, place: Place | None, taken: bool) -> Hypothesis:
        """The formula made ready to hold, if it can be."""
        hypothesis = Hypothesis(formula, place, taken, split_schemas)
        if hypothesis.fact:
            self._check_believable(hypothesis.fact[0], place)
        for rule in hypothesis.rules:
            for atom, _ in rule.antecedents:
                self._check_believable(atom, place)
                if is_about_acts(atom):
                    self._warn_of_unseen(functor_of(atom), place)
        return hypothesis

    def _check_believable(self, atom: Term, place: Place | None) -> None:
        if self.core.conditions.is_special(atom) and not _could_be_a_fact(atom):
            raise InputError(
                f"{show(atom)} is a condition, which cannot be believed, and which only an "
                "act or a rule about acts can test. For what is known to be false, write ~P",
                place,
            )

    def _warn_of_unseen(self, predicate: Term, place: Place | None) -> None:
        if not all(entry.origin and entry.origin.fact for entry in self.core.knowhow[predicate]):
            message = f"this rule sees {predicate} facts, but not what rules say of acts"
            self.core.warn(message, place)

    def catch_up(self) -> None:
        """Settle what statements have added. No policy fires."""
        core = self.core
        self.get_ready()
        if (
            not core.reasoner.settled
            or core.reasoner.news
            or self._announced != core.reasoner.version
        ):
            self._announce(core.reviser.resolve())
            core.policies.overlook()

    def get_ready(self) -> None:
        """Bring the reasoner in line with the settings and the policies."""
        core = self.core
        core.reasoner.set_distinct_variables(core.settings["uvbr"] == "on")
        if core.policies.unarmed:
            core.policies.arm()

    def tell_forward(self, formula: Term, place: Place | None) -> list[Term]:
        """Add a hypothesis and let policies fire. Gives the literals that newly follow."""
        core, reasoner = self.core, self.core.reasoner
        reasoner.watch_everything()
        self.catch_up()
        reasoner.settle(thoroughly=True)
        self._announce(())
        applied = core.policies.applications()
        hypothesis = self.tell(formula, place)
        self.get_ready()
        losses = core.reviser.resolve()
        reasoner.settle(thoroughly=True)
        gained = [each for each, is_new in reasoner.news.items() if is_new and each != formula]
        begun = [each for key, each in core.policies.applications().items() if key not in applied]
        self._publish([hypothesis], losses, begun)
        return sorted(gained, key=sort_key)

    def believe(self, formulas: Iterable[Term], place: Place | None = None) -> None:
        """Rank the formulas first. If they contradict each other, fail and change nothing."""
        self.take_on(self.prepare(formulas, place), insist=True)

    def prepare(self, formulas: Iterable[Term], place: Place | None) -> list[Hypothesis]:
        """A hypothesis for each conjunct that an act means to take on."""
        held, depth = self.core.reasoner.hypotheses, self.core.limits.term_depth
        hypotheses = []
        for formula in formulas:
            for part in conjuncts(formula):
                if tuple in map(type, parts_of(part)) and is_too_big(part, 2 * depth):
                    message = f"a belief nests more than {depth} deep; {how_to_raise('term_depth')}"
                    raise LimitError(message)
                hypothesis = held.get(part) or self.hypothesis(part, place, taken=True)
                if hypothesis.rules and not is_ground(hypothesis.logic or ()):
                    raise unbound(part, "in the belief")
                hypotheses.append(hypothesis)
        return hypotheses

    def take_on(self, hypotheses: Sequence[Hypothesis], insist: bool) -> None:
        """Hold these above all others, the later above the earlier."""
        core = self.core
        with core.journal.transaction():
            losses = core.reviser.put_first(hypotheses)
            for loss in losses if insist else ():
                if loss.hypothesis in loss.foremost:
                    listed = " and ".join(show(each.formula) for each in loss.conflict)
                    raise ActFailedError(f"I cannot believe {listed}: that is a contradiction")
        self._publish(hypotheses, losses)

    def consider(self, formula: Term, source: Term | None, place: Place | None = None) -> None:
        """Give the formula only the rank that the order gives it, so that it may lose."""
        core = self.core
        hypotheses = self.prepare([formula], place)
        sources = [("HasSource", each.formula, source) for each in hypotheses if source is not None]
        with core.journal.transaction():
            for hypothesis in (*self.prepare(sources, place), *hypotheses):
                core.reasoner.add(hypothesis)
            losses = core.reviser.revise()
        self._publish(hypotheses, losses)

    def disbelieve(self, formula: Term) -> None:
        core = self.core
        for part in dict.fromkeys([formula, *conjuncts(formula)]):
            hypothesis = core.reasoner.hypotheses.get(key_of(part))
            if hypothesis is not None:
                core.policies.refresh(hypothesis)
                core.reasoner.remove(hypothesis)
            elif not is_ground(part) and functor_of(part) not in core.knowhow:
                raise unbound(part, "in disbelieving")
        self._publish((), core.reviser.revise())

    def _publish(
        self, asserted: Sequence[Hypothesis], losses: Sequence[Loss], begun: Sequence[Found] = ()
    ) -> None:
        core = self.core
        if core.policies.unarmed or not core.reasoner.settled:
            core.policies.arm()
            core.reasoner.settle()
        news = self._announce(losses)
        if not core.policies.adopted:
            return
        lost = [loss.hypothesis.formula for loss in losses]
        if lost:
            lost += [formula for formula, gained in news.items() if not gained]
        held = core.reasoner.hypotheses
        core.policies.notice(
            [formula for formula, gained in news.items() if gained],
            [held[each.key] for each in asserted if each.key in held],
            lost,
            begun,
        )

    def _announce(self, losses: Sequence[Loss]) -> dict[Term, bool]:
        """Take the reasoner's news, and let listeners hear it."""
        listeners, reasoner = self.core.listeners, self.core.reasoner
        news = reasoner.news.take()
        self._announced = reasoner.version
        for loss in losses:
            self.given_up.pop(loss.hypothesis.key, None)
            self.given_up[loss.hypothesis.key] = loss
            if len(self.given_up) > self._LOSSES_REMEMBERED:
                del self.given_up[next(iter(self.given_up))]
        if losses and listeners.want(Revised):
            listeners.emit(Revised(losses))
        if news and (listeners.want(Believed) or listeners.want(Dropped)):
            for formula, gained in sorted(news.items(), key=lambda item: item[1]):
                listeners.emit(Believed(formula) if gained else Dropped(formula))
        return news


def _could_be_a_fact(atom: Term) -> bool:
    """`unknown(x)`, `either(x, y)` and `count(x, y, z)` may be a program's own predicates."""
    row = row_of(atom)
    return row[0] in ("unknown", "either", "count", "sum") and tuple not in map(type, row)
