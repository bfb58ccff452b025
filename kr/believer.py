"""The half of the knowledge base that changes: telling, settling, and changing one's mind."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from typing import TypeVar

from kr.chance.priors import Priors
from kr.contexts import Contexts
from kr.defaults.presumptions import Presumptions
from kr.engine.deferring import DeferringReasoner
from kr.engine.hypothesis import Hypothesis, Occasion
from kr.engine.reasoner import Reasoner
from kr.errors import ContradictionError, InputError, LimitError, Place
from kr.excerpts import abridged, unbound
from kr.formulas import key_of
from kr.glossary import Glossary
from kr.journal import Cell, Journal, Scratch, Table
from kr.limits import Limits, how_to_raise
from kr.matching import is_ground, is_too_big
from kr.own_names import OwnNames
from kr.records import NamedTuple
from kr.revision.orders import ORDERS
from kr.revision.revise import Loss
from kr.revision.reviser import Arbiter, Reviser
from kr.schema_index import HeldSchema, SchemaIndex
from kr.schemas import (
    ABOUT_ACTS,
    FOR_PLANNING,
    POLICIES,
    concludes_about_acts,
    is_about_acts,
    is_only_schemas,
    split_schemas,
)
from kr.solutions.costs import Costs
from kr.statements import Normally
from kr.syntax import show
from kr.terms import (
    Term,
    TermList,
    conjuncts,
    functor_of,
    negate,
    parts_of,
    split_sign,
)
from kr.waking import Waking

T = TypeVar("T")

# The values that each setting can have. It starts with the first.
SETTINGS = {
    "br-mode": ("manual", "auto"),
    "br-tie-mode": ("auto", "manual"),
    "set-order": ORDERS,
    "uvbr": ("off", "on"),
    "planner": ("built-in", "fast-downward"),
}
_LOSSES_REMEMBERED = 200
_NESTED = frozenset({tuple, TermList})


class Change(NamedTuple):
    """What was asserted, what revision gave up, and the beliefs that came (True) and went.

    Those that went and were only presumed have `lapsed`.
    """

    asserted: Sequence[Hypothesis]
    losses: Sequence[Loss]
    news: Mapping[Term, bool]
    lapsed: Sequence[Term] = ()


class IncredibleError(ContradictionError):
    """Formulas that were to be believed together contradict each other."""


class Hooks:
    """What a knowledge base asks of its owner. Each does nothing until it is replaced."""

    def __init__(self) -> None:
        #: Raises if an atom is not one that can be believed.
        self.vet: Callable[[Term, Place | None], None] = lambda _atom, _place: None
        self.warn: Callable[[str, Place | None], None] = lambda _message, _place: None
        #: A hypothesis with schemas has come (True) or gone.
        self.file: Callable[[Hypothesis, bool], None] = lambda _hypothesis, _held: None
        #: The last moment to say what to `watch` in the changes that are about to be settled.
        self.prepare: Callable[[], None] = lambda: None
        #: The names that the mind `tells` have changed.
        self.give_way: Callable[[], None] = lambda: None
        self.announce: list[Callable[[Change], None]] = []
        #: The planner has looked at so many states.
        self.searching: Callable[[int], None] = lambda _states: None
        #: Changes that nobody should react to have been settled.
        self.overlook: Callable[[], None] = lambda: None


class Believer:
    """`hypotheses` and `schemas` are as they were told, and reading those settles nothing.

    `given_up` remembers why the latest hypotheses were lost, so that the mind can say.
    """

    def __init__(self, limits: Limits, journal: Journal) -> None:
        self.limits = limits
        self.hooks = Hooks()
        self._journal = journal
        reasoner = DeferringReasoner(limits, journal, is_about_acts)
        self._reasoner: Reasoner = reasoner
        reasoner.on_schemas = self._file
        reasoner.on_warning = self._warn
        journal.states.append(reasoner)
        journal.views += [reasoner, self]
        usual = {name: values[0] for name, values in SETTINGS.items()}
        self.settings = Table(journal, usual, on_change=self._apply_settings)
        self._reviser = Reviser(reasoner, self.settings)
        self.hypotheses: Mapping[Term, Hypothesis] = reasoner.hypotheses
        self.fluents = self._reviser.fluents
        self.contexts = Contexts(reasoner)
        self._own = OwnNames(journal, reasoner, lambda: self.hooks.give_way())
        self.glossary = Glossary(journal)
        self.priors = Priors(journal)
        self.costs = Costs(journal)
        self.defaults = Presumptions(journal, reasoner)
        self.given_up: Cell[dict[Term, Loss]] = Cell(journal, {}, export=_detached)
        #: That of whatever an act takes on now.
        self.occasion = Cell(journal, Occasion())
        #: While this is set, nobody is asked about a conflict, whatever the modes say.
        self.order_decides = Scratch(journal, False)
        self._is_imagining = Scratch(journal, False)
        self.is_planning = Scratch(journal, False)
        self.rebuild()

    def rebuild(self) -> None:
        self._announced = -1
        self._apply_settings()
        names = sorted(ABOUT_ACTS | FOR_PLANNING)
        self.schemas: dict[Term, SchemaIndex] = {name: SchemaIndex() for name in names}
        self._waking = Waking(self._own.awake, self.schemas, self.defaults, self._warn)
        self._may_sleep = False
        for hypothesis in self.hypotheses.values():
            self._index(hypothesis)

    def _apply_settings(self) -> None:
        self.distinct_variables = self.settings["uvbr"] == "on"
        self._reasoner.set_distinct_variables(self.distinct_variables)

    def _warn(self, message: str, place: Place | None) -> None:
        self.hooks.warn(message, place)

    def _index(self, hypothesis: Hypothesis) -> None:
        for position, schema in enumerate(hypothesis.schemas):
            self._may_sleep |= schema.head[0] in FOR_PLANNING and not hypothesis.fact
            self.schemas[schema.head[0]].add(HeldSchema(schema, hypothesis, position))

    def _file(self, hypothesis: Hypothesis, held: bool) -> None:
        if held:
            self._index(hypothesis)
        for schema in () if held else hypothesis.schemas:
            self.schemas[schema.head[0]].remove(schema, hypothesis)
        if not hypothesis.fact:
            self._waking.doubt()
        self.hooks.file(hypothesis, held)

    def appoint(self, arbiter: Arbiter | None) -> None:
        """Name who decides the conflicts that the order in force does not."""
        self._reviser.arbiter = arbiter

    # Telling, which is quiet and lazy.

    def hypothesis(self, formula: Term, place: Place | None, taken: bool = False) -> Hypothesis:
        """The formula made ready to hold, if it can be."""
        hypothesis = Hypothesis(formula, place, taken, split_schemas)
        self._own.note(hypothesis)
        if hypothesis.fact:
            self.hooks.vet(hypothesis.fact[0], place)
        rules = hypothesis.rules
        for rule in () if rules and hypothesis.schemas and is_only_schemas(formula) else rules:
            for atom, _ in rule.antecedents:
                self.hooks.vet(atom, place)
                if functor_of(atom) in POLICIES and any(self.schemas[functor_of(atom)]):
                    self._warn(f"a rule does not see the {functor_of(atom)} policies", place)
        self._waking.note(hypothesis)
        return hypothesis

    def read(self, term: Term) -> None:
        """Call before the term is asked of a prover or weighed, in case it has a `Cost` in it."""
        self._waking.read(term)
        self._waking.catch_up()

    def reserve(self, names: Iterable[Term]) -> None:
        """Name the built-ins that give way, before anything is told."""
        self._own.reserved |= frozenset(names)

    def tells(self, name: Term) -> bool:
        """Whether the mind has told, defined or attached this reserved name."""
        return name in self._own.names

    def claim(self, name: Term) -> None:
        """The mind has defined or attached this name."""
        self._own.claim(name)

    def tell(
        self, formula: Term, place: Place | None = None, taken: bool = False
    ) -> Hypothesis | None:
        """Add a hypothesis. Whether it fits the others is seen when beliefs are next read.

        A rule that tests the beliefs becomes a default instead.
        """
        try:
            hypothesis = self.hypothesis(formula, place, taken)
        except InputError:
            if not self.defaults.is_tested(formula):
                raise
        else:
            return self._reasoner.add(hypothesis)
        self.presume(Normally(place or Place("<told>", 1), formula))
        return None

    def presume(self, statement: Normally) -> None:
        if concludes_about_acts(statement.formula):
            raise InputError(
                "a default cannot conclude a plan, an effect or a policy. Let it conclude a "
                "belief, and make that an antecedent of the rule about acts",
                statement.place,
            )
        default = self.defaults.compiled(statement)
        self._own.note(default)
        self._waking.note(default)
        self._waking.read(statement.formula)
        self.defaults.declare(statement)

    def clear(self) -> None:
        """Forget the hypotheses and what was kept about them. Words and settings stay."""
        for hypothesis in list(self.hypotheses.values()):
            self._reasoner.remove(hypothesis)
        self.contexts.clear()
        self.priors.clear()
        self.costs.clear()
        self.defaults.clear()
        self._own.forget_told()
        self.given_up.set({})

    # Settling.

    def settle(self) -> None:
        """Resolve what was told as `br-mode` says, and announce it. Nobody reacts."""
        reasoner = self._reasoner
        self._prepare()
        if not reasoner.settled or reasoner.news or self._announced != reasoner.version:
            self._announce((), self._resolve())
            if not self._is_imagining.value:
                self.hooks.overlook()

    def _prepare(self) -> None:
        self._waking.catch_up()
        self.hooks.prepare()

    def _resolve(self) -> list[Loss]:
        return self._reviser.revise() if self.order_decides.value else self._reviser.resolve()

    @property
    def is_manual(self) -> bool:
        """Whether a conflict is for a person to decide, and so may not wait."""
        return self.settings["br-mode"] == "manual" and not self.order_decides.value

    def check(self) -> None:
        """See that what was told can be held. Under `br-mode auto` a conflict may wait."""
        if self.is_manual:
            self.settle()
        elif not self.is_consistent():
            return
        if self.defaults.held:
            self._current()
            self.defaults.check()

    def is_consistent(self, thoroughly: bool = False) -> bool:
        """This resolves no conflict. `thoroughly` also makes news of what takes cases."""
        self._prepare()
        is_consistent = self._reasoner.settle(thoroughly) is None
        if is_consistent and thoroughly and self.defaults.held:
            self._presuming(thoroughly)
        return is_consistent

    @property
    def is_settled(self) -> bool:
        return self._reasoner.settled

    def _current(self) -> Reasoner:
        reasoner = self._reasoner
        if self._announced != reasoner.version or not reasoner.settled:
            self.settle()
        return reasoner

    def _presuming(self, thoroughly: bool) -> None:
        """Settle the presumptions ahead of an announcement, which their tests must not set off."""
        announced, self._announced = self._announced, self._reasoner.version
        self.defaults.presumer(thoroughly)
        self._announced = announced

    def _announce(self, asserted: Sequence[Hypothesis], losses: Sequence[Loss]) -> Change:
        reasoner = self._reasoner
        self._prepare()
        if not reasoner.settled:
            reasoner.settle()
        self._announced = reasoner.version
        if self._is_imagining.value:
            return Change(asserted, losses, {})
        change = Change(asserted, losses, reasoner.news.take() if reasoner.news else {})
        if self.defaults.held or self.defaults.last_heard:
            change = Change(asserted, losses, *self.defaults.news(change.news))
        for loss in losses:
            given_up = self.given_up.edit()
            given_up.pop(loss.hypothesis.key, None)
            given_up[loss.hypothesis.key] = loss
            if len(given_up) > _LOSSES_REMEMBERED:
                del given_up[next(iter(given_up))]
        for hear in self.hooks.announce:
            hear(change)
        return change

    def watch(self, literal: Term, sponsor: object) -> None:
        """Make news of the literals like this one, even those that follow only by cases."""
        atom, positive = split_sign(literal)
        self._waking.read(atom)
        self._reasoner.watch(atom, positive)
        if is_ground(atom):
            self._reasoner.offer(atom, sponsor)

    def unwatch(self, literal: Term, sponsor: object) -> None:
        self._reasoner.withdraw_offer(split_sign(literal)[0], sponsor)

    def watch_everything(self) -> None:
        """Make news of each hypothesis, and of each literal that is forced."""
        self._reasoner.watch_everything()

    # Changing one's mind. Each gives a change that has been announced, for policies to react to.

    def prepare(
        self, formulas: Iterable[Term], place: Place | None, occasion: Occasion | None = None
    ) -> list[Hypothesis]:
        """A hypothesis for each conjunct that an act means to take on."""
        held, depth = self._current().hypotheses, self.limits.term_depth
        hypotheses = []
        for formula in formulas:
            for part in conjuncts(formula):
                is_flat = _NESTED.isdisjoint(map(type, parts_of(split_sign(part)[0])))
                if not is_flat and is_too_big(part, 2 * depth):
                    message = f"a belief nests more than {depth} deep; {how_to_raise('term_depth')}"
                    raise LimitError(message)
                if (hypothesis := held.get(part)) is None:
                    hypothesis = self.hypothesis(part, place, taken=True)
                    hypothesis.occasion = occasion or self.occasion.value
                if hypothesis.rules and not is_ground(split_schemas(part)[0] or ()):
                    raise unbound(part, "in the belief")
                hypotheses.append(hypothesis)
        return hypotheses

    def believe(
        self,
        hypotheses: Sequence[Hypothesis],
        insist: bool = True,
        dropping: Sequence[Hypothesis] = (),
    ) -> Change:
        """Hold these above all others, the later above the earlier, once `dropping` have gone.

        If they contradict each other, change nothing; or unless `insist`, keep the later.
        """

        def revise() -> list[Loss]:
            for hypothesis in dropping:
                self._reasoner.remove(hypothesis)
            losses = self._reviser.put_first(hypotheses)
            for loss in losses if insist else ():
                if loss.hypothesis in loss.foremost:
                    listed = " and ".join(show(each.formula) for each in loss.conflict)
                    raise IncredibleError(f"I cannot believe {listed}: that is a contradiction")
            return losses

        return self._announce(hypotheses, self._journal.atomically(revise))

    def consider(self, formula: Term, source: Term | None, place: Place | None) -> Change:
        """Give the formula only the rank that the order gives it, so that it may lose."""
        hypotheses = self.prepare(
            [formula], place, Occasion(self.occasion.value.step, False, source)
        )
        sources = [("HasSource", each.formula, source) for each in hypotheses if source is not None]

        def revise() -> list[Loss]:
            for hypothesis in (*self.prepare(sources, place), *hypotheses):
                self._reasoner.add(hypothesis)
            return self._reviser.revise()

        return self._announce(hypotheses, self._journal.atomically(revise))

    def stating(self, formula: Term) -> list[Hypothesis]:
        """The hypotheses that are this formula, or a conjunct of it."""
        held, found = self._current().hypotheses, {}
        for part in dict.fromkeys([formula, *conjuncts(formula)]):
            if (key := key_of(part)) in held:
                found[key] = held[key]
            elif not is_ground(part) and functor_of(part) not in self.schemas:
                raise unbound(part, "in disbelieving")
        return list(found.values())

    def stating_either(self, formula: Term) -> list[Hypothesis]:
        """The hypotheses that are this formula or its negation."""
        atom = split_sign(formula)[0]
        return [*self.stating(atom), *self.stating(negate(atom))]

    def disbelieve(self, hypotheses: Sequence[Hypothesis]) -> Change:
        def revise() -> list[Loss]:
            for hypothesis in hypotheses:
                self._reasoner.remove(hypothesis)
            return self._reviser.revise()

        return self._announce((), self._journal.atomically(revise))

    def review(self) -> None:
        """Announce all that is believed, by cases too, so that only the rest is news."""
        self.watch_everything()
        self._waking.wake(FOR_PLANNING)
        self._current()
        self.is_consistent(thoroughly=True)
        self._announce((), ())

    def tell_forward(self, formula: Term, place: Place | None) -> Change:
        """Add a hypothesis as a statement does, and make news of all that follows."""
        hypothesis = self.tell(formula, place)
        self._prepare()
        losses = self._resolve()
        self.is_consistent(thoroughly=True)
        return self._announce([hypothesis] if hypothesis else [], losses)

    def supposing(self, hypotheses: Sequence[Hypothesis], ask: Callable[[], T]) -> T:
        """What `ask` would give if these were believed. Nobody hears of it, and nothing changes."""

        def trial() -> T:
            self._reviser.put_first(hypotheses)
            self._announced = self._reasoner.version
            return ask()

        return self.imagining(trial)

    def as_if(self, evidence: Term, ask: Callable[[], T]) -> T:
        """What `ask` would give if this were told as well. It must fit the hypotheses."""

        def trial() -> T:
            told = self._reasoner.add(self.hypothesis(evidence, None))
            if conflict := self._reasoner.settle():
                others = " and ".join(abridged(e.formula) for e in conflict[:3] if e is not told)
                raise InputError(
                    f"a chance given {abridged(evidence)} is undefined: that contradicts "
                    f"{others or 'itself'}"
                )
            return ask()

        self._current()
        return self.imagining(trial)

    def imagining(self, work: Callable[[], T]) -> T:
        """Do work that may `believe` and `disbelieve`. Nobody hears of it, and it is taken back."""
        return self._journal.tentatively(lambda: self._is_imagining.during(True, work))


def _detached(given_up: dict[Term, Loss]) -> dict[Term, Loss]:
    return {key: copy(loss) for key, loss in given_up.items()}
