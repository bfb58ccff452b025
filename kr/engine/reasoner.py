"""A set of hypotheses, and the network that keeps their consequences current.

`add` and `remove` are cheap and lazy. `settle` brings the network up to date and says whether the
hypotheses are consistent; everything that reads the network expects that they are.
"""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from typing import TYPE_CHECKING

from kr.engine.hypothesis import Hypothesis, mention
from kr.engine.individuals import Opaque
from kr.engine.least_model import LeastModel
from kr.engine.network import Constraint, Literal, support
from kr.engine.news import News, Watcher
from kr.errors import LimitError, Place
from kr.excerpts import abridged
from kr.formulas import Signature, signature
from kr.journal import Journal
from kr.limits import Limits
from kr.terms import Term

if TYPE_CHECKING:
    from kr.engine.cases import Blame


class Onlooker:
    """A sponsor whose offers make no individual known."""

    __slots__ = ()


class Reasoner:
    """`version` grows with every change of the hypotheses, and `builds` with each fresh start.

    A `follower` is given the same hypotheses, settings, watches and offers, and may have more.
    A reasoner that has yet to build its network has `rows`, which answer plain questions.
    """

    def __init__(
        self,
        limits: Limits,
        journal: Journal | None = None,
        is_opaque: Opaque = lambda _atom: False,
        news: News | None = None,
    ) -> None:
        self.limits = limits
        self.is_opaque = is_opaque
        self.journal = journal or Journal()
        self.hypotheses: dict[Term, Hypothesis] = {}
        self.with_rules: dict[Hypothesis, None] = {}
        self.news = News() if news is None else news
        self.version = self.builds = 0
        self.distinct_variables = False
        self._own_names: frozenset[Term] = frozenset()
        self.on_schemas: Callable[[Hypothesis, bool], None] = lambda _hypothesis, _held: None
        self.on_warning: Callable[[str, Place | None], None] = lambda _message, _place: None
        self.follower: Reasoner | None = None
        self._clock = 0
        self._true_by_default: set[Signature] = set()
        self._false_by_default: set[Signature] = set()
        self._watched: dict[tuple[Signature, bool], None] = {}
        self._watches_everything = False
        self._offers: dict[tuple[Term, object], Constraint | None] = {}
        self._warned: set[Term] = set()
        self._guests: list[Hypothesis] = []
        self.rows: LeastModel | None = None
        self._build()

    def _new_network(self) -> None:
        # Here and below, a program that needs none of this starts without it.
        from kr.engine.cases import Cases
        from kr.engine.grounder import Grounder

        defaults = frozenset(self._true_by_default)
        self.grounder = Grounder(self.limits, self.distinct_variables, defaults, self.is_opaque)
        self.ground = self.grounder.ground
        self.cases = Cases(self.grounder.network, self.limits)
        self.watcher = Watcher(self.ground, self.cases, self.news)

    def _build(self) -> None:
        self._new_network()
        if self._watches_everything:
            self.watcher.watch_everything()
        for predicate, positive in self._watched:
            self.watcher.watch(predicate, positive)
        self._offers = {key: self._make_offer(*key) for key in self._offers}
        self._start_over()

    def _begin_again(self) -> None:
        if self.rows is None:
            self.watcher.report_all(self.news, gained=False)
        self._build()

    def _start_over(self) -> None:
        self.builds += 1
        self._arriving = dict.fromkeys([*self.in_order(), *self._guests])
        self._leaving: list[Hypothesis] = []
        # Held by cases before the guest that is leaving came, and so in no doubt.
        self._trusted: dict[Literal, None] = {}
        self._spoiled = self.settled = self._has_lost = False

    def apart(self, hypotheses: Iterable[Hypothesis]) -> Reasoner:
        """Another reasoner with this one's settings, and only these hypotheses."""
        other = Reasoner(self.limits, is_opaque=self.is_opaque)
        self._pass_on(other, hypotheses)
        return other

    def _pass_on(self, other: Reasoner, hypotheses: Iterable[Hypothesis]) -> None:
        other.set_distinct_variables(self.distinct_variables)
        other.set_own_names(self._own_names)
        for hypothesis in hypotheses:
            other.put_back(hypothesis)

    def lead(self, follower: Reasoner) -> None:
        """Bring a new reasoner to where this one is, and keep it there."""
        follower.on_warning, follower._warned = self.on_warning, self._warned
        self._pass_on(follower, self.in_order())
        if self._watches_everything:
            follower.watch_everything()
        for predicate, positive in self._watched:
            follower.watch_predicate(predicate, positive)
        for atom, sponsor in self._offers:
            follower.offer(atom, sponsor)
        self.follower = follower

    def in_order(self) -> list[Hypothesis]:
        """The hypotheses from old to new."""
        return sorted(self.hypotheses.values(), key=lambda hypothesis: hypothesis.age)

    def add(self, hypothesis: Hypothesis) -> Hypothesis:
        """Hold a hypothesis as the newest. If it is held already, give the one that is."""
        held = self.hypotheses.get(hypothesis.key)
        if held is not None and (hypothesis.taken or not held.taken or held.fact):
            hypothesis = held
        self.restore(hypothesis.key, (hypothesis, self._clock + 1))
        return hypothesis

    def remove(self, hypothesis: Hypothesis) -> None:
        self.restore(hypothesis.key, None)

    def put_back(self, hypothesis: Hypothesis) -> None:
        """Hold a hypothesis again, with the age that it had."""
        self.restore(hypothesis.key, (hypothesis, hypothesis.age))

    def restore(self, key: Term, entry: tuple[Hypothesis, int] | None) -> None:
        """Set the hypothesis under a key and its age: the one place where hypotheses change."""
        old = self.hypotheses.get(key)
        self.journal.note(self, key, old and (old, old.age))
        new = None
        if entry is not None:
            new = entry[0]
            new.age = entry[1]
            if new.age > self._clock:
                self._clock = new.age
        if new is old:
            return
        if self.follower:
            self.follower.restore(key, entry)
        self.version += 1
        if self._watches_everything:
            for each, gained in ((old, False), (new, True)):
                if each is not None and each.fact is None:
                    self._report_rule(each, gained)
        self.settled = False
        if old is not None:
            del self.hypotheses[key]
            self._depart(old)
            if old.rules:
                del self.with_rules[old]
                self._warned.discard(key)
            if old.schemas:
                self.on_schemas(old, False)
        if new is not None:
            self.hypotheses[key] = new
            self._arriving[new] = None
            if new.tests or new.schemas:
                new.adapt(self._own_names)
            if new.rules:
                self.with_rules[new] = None
            if new.schemas:
                self.on_schemas(new, True)

    def _report_rule(self, hypothesis: Hypothesis, gained: bool) -> None:
        self.news.record(hypothesis.formula, gained)

    def entry(self, key: Term) -> tuple[Hypothesis, int] | None:
        held = self.hypotheses.get(key)
        return None if held is None else (held, held.age)

    def entries(self) -> dict[Term, tuple[Hypothesis, int]]:
        """For another reasoner to `restore`. Each has its own hypotheses, since ages change."""
        return {each.key: (copy(each), each.age) for each in self.in_order()}

    def rebuild(self) -> None:
        """Trust nothing but the hypotheses, as after an interruption at any point."""
        self.follower = None
        self._adapt()
        self._offers, self._guests = {}, []
        self._arriving, self._leaving = {}, []
        self.version += 1
        self._spoil()

    def _adapt(self) -> None:
        for hypothesis in self.hypotheses.values():
            hypothesis.adapt(self._own_names)
        self.with_rules = {each: None for each in self.hypotheses.values() if each.rules}

    def set_own_names(self, names: frozenset[Term]) -> None:
        """Which of the tests that bind, such as `member`, are ordinary predicates instead; and
        which predicates of schemas are."""
        changed, self._own_names = names ^ self._own_names, names
        if self.follower:
            self.follower.set_own_names(names)
        if changed and any(each.depends_on(changed) for each in self.hypotheses.values()):
            self._adapt()
            self.version += 1
            self._spoil()

    def _depart(self, hypothesis: Hypothesis) -> None:
        if hypothesis in self._arriving:
            del self._arriving[hypothesis]
        else:
            self._leaving.append(hypothesis)

    def set_distinct_variables(self, distinct: bool) -> None:
        """Whether two variables of a rule must take different values."""
        if distinct != self.distinct_variables:
            self.distinct_variables = distinct
            self._spoil()
            if self.follower:
                self.follower.set_distinct_variables(distinct)

    def watch(self, atom: Term, positive: bool) -> None:
        """Put changes of the literals with this atom's predicate and this sign in the news."""
        self.watch_predicate(signature(atom), positive)

    def watch_predicate(self, predicate: Signature, positive: bool) -> None:
        if (predicate, positive) not in self._watched:
            if self.follower:
                self.follower.watch_predicate(predicate, positive)
            self._watched[predicate, positive] = None
            self._keep_false(predicate)
            self.watcher.watch(predicate, positive)
            self.settled = False

    def watch_everything(self) -> None:
        """Put every change of a forced literal in the news."""
        if not self._watches_everything:
            self._watches_everything = True
            self.watcher.watch_everything()
            self.settled = False
            if self.follower:
                self.follower.watch_everything()

    @property
    def is_watched(self) -> bool:
        """Whether anyone waits for news."""
        return self._watches_everything or bool(self._watched)

    def offer(self, atom: Term, sponsor: object = None) -> None:
        """Keep a ground atom live, so that all that bears on it has instances."""
        if (atom, sponsor) not in self._offers:
            self._offers[atom, sponsor] = None if self._spoiled else self._make_offer(atom, sponsor)
            self.settled = False
            if self.follower:
                self.follower.offer(atom, sponsor)

    def _make_offer(self, atom: Term, sponsor: object) -> Constraint:
        return self.grounder.offer(atom, is_naming=not isinstance(sponsor, Onlooker))

    def withdraw_offer(self, atom: Term, sponsor: object = None) -> None:
        if self.follower:
            self.follower.withdraw_offer(atom, sponsor)
        offer = self._offers.pop((atom, sponsor), None)
        if offer is not None and not self._spoiled:
            self.grounder.withdraw_offer(offer)
            self._has_lost, self.settled = True, False

    def _keep_false(self, predicate: Signature) -> None:
        self._false_by_default.add(predicate)
        if predicate in self._true_by_default:
            self._true_by_default.remove(predicate)
            self._spoil()

    def _spoil(self) -> None:
        """The network can no longer be trusted: make it anew before it is next used."""
        self._spoiled, self.settled = True, False

    def settle(self, thoroughly: bool = False) -> list[Hypothesis] | None:
        """Catch up with the changes. Give hypotheses that conflict, if some do.

        `thoroughly` also puts in the news what follows only by cases, watched or not.
        """
        if self.settled and not thoroughly:
            return None
        try:
            conflict = self._settle(thoroughly)
        except MemoryError:
            # Reported below, once the traceback has let go of the network.
            pass
        except BaseException:
            self._spoil()
            raise
        else:
            self.settled = conflict is None
            if self.settled and self.rows is None and self.grounder.warnings:
                self._warn()
            return conflict
        raise self._out_of_memory()

    def _out_of_memory(self) -> LimitError:
        """Give the network's memory back, and name the rule that took most of it."""
        culprit = self._largest_rule()
        self._let_go()
        self._offers = dict.fromkeys(self._offers)
        gc.collect()
        self._build()
        if culprit is None:
            return LimitError("out of memory")
        message = f"out of memory, most of it for the rule {abridged(culprit.formula)}"
        return LimitError(message, culprit.place)

    def _largest_rule(self) -> Hypothesis | None:
        self.grounder.network.clear_logs()
        largest = max(self.grounder.rules, key=lambda rule: len(rule.instances), default=None)
        return largest.origin if largest else None

    def _let_go(self) -> None:
        del self.grounder, self.ground, self.cases, self.watcher

    def _settle(self, thoroughly: bool) -> list[Hypothesis] | None:
        while True:
            self._ground_changes()
            rounds = self.grounder.rounds
            if rounds.has_builders and (self._take_back() or self._count_on()):
                continue
            if self._make_exceptions():
                continue
            conflict = self.cases.find_conflict()
            if conflict is not None:
                return conflict
            self._read_logs()
            if self.watcher.is_watching and self.watcher.look(thoroughly):
                continue
            if not (rounds.cycles and rounds.advance(after_cases=True)):
                return None

    def _make_exceptions(self) -> bool:
        """Waive assumptions that cannot stand, and say if the network has changed."""
        return False

    def exceptions_to(self, question: Term) -> list[Term]:
        """The individuals of whom less may be assumed than of a stranger."""
        return []

    def _take_back(self) -> bool:
        """Take a step in dropping instances that have lost their ground, before they conflict."""
        grounder, watcher = self.grounder, self.watcher
        if grounder.network.withdrawn and watcher.retract(grounder.network.withdrawn):
            return True
        if self._has_lost and watcher.by_cases:
            self._read_logs()
            if watcher.doubt_cases(self._trusted):
                return True
        self._has_lost, self._trusted = False, {}
        return bool(grounder.rounds.cycles) and grounder.rounds.clear()

    def _count_on(self) -> bool:
        """Take a step that needs no reasoning by cases, so that a long chain seldom pays for it."""
        network = self.grounder.network
        if not self.grounder.rounds.cycles or network.broken():
            return False
        forced = network.forced
        self._read_logs()
        return self.watcher.glance(forced) or self.grounder.rounds.advance(after_cases=False)

    def _read_logs(self) -> None:
        network = self.grounder.network
        if self.watcher.is_watching or self.cases.remembers:
            changed = network.changed_atoms()
            self.watcher.notice(changed + self.cases.forget(changed, network.rewired))
        network.clear_logs()

    def _ground_changes(self) -> None:
        while True:
            if self._spoiled:
                self._begin_again()
            grounder = self.grounder
            if is_changing := bool(self._leaving or self._arriving):
                self._has_lost |= bool(self._leaving)
                grounder.change(self._leaving, self._arriving)
                self._leaving.clear()
                self._arriving.clear()
            if grounder.individuals.tracked and not self._prepare_to_range():
                continue
            grounder.settle()
            if not grounder.rounds.has_builders:
                return
            grounder.rounds.review(may_forget=is_changing)
            if not (grounder.awaited or grounder.rounds.freed):
                return
            while grounder.awaited:
                predicate, positive = grounder.awaited.pop()
                self._keep_false(predicate)
                self.watcher.watch(predicate, positive, for_a_rule=True)

    def _prepare_to_range(self) -> bool:
        """False if a predicate had better be true by default, which takes a new network."""
        from kr.engine.places import Places
        from kr.engine.polarity import better_default

        grounder = self.grounder
        if grounder.ranging_rules and (better := better_default(grounder, self._false_by_default)):
            self._true_by_default.add(better)
            self._spoil()
            return False
        if grounder.has_other_rules:
            grounder.name_wanted_terms(Places(grounder).is_open_to_strangers)
        return True

    def _warn(self) -> None:
        warnings, self.grounder.warnings = self.grounder.warnings, {}
        for hypothesis, message in warnings.items():
            if hypothesis.key not in self._warned:
                self._warned.add(hypothesis.key)
                self.on_warning(message, hypothesis.place)

    def foreseen_conflict(self, hypothesis: Hypothesis) -> list[Hypothesis] | None:
        """A conflict that a fact about to be added is sure to be in, being believed false."""
        fact = hypothesis.fact
        if not (self.settled and fact) or (fact[1] and self.rows):
            return None
        if atom := self.ground.find(fact[0]):
            denial = atom.no if fact[1] else atom.yes
            if denial.forced:
                return [hypothesis, *support((), [denial])]
        return None

    def conflict_with(
        self, supposed: Hypothesis, explain: Blame | None = support
    ) -> list[Hypothesis] | None:
        """What `settle` would give with one more hypothesis, which is not kept."""
        grounder, network = self.grounder, self.grounder.network
        guesses = network.guesses_to_restore = {}
        try:
            grounder.suppose(supposed)
            conflict = self.cases.find_conflict(explain)
            grounder.unsuppose(supposed)
            network.guesses_to_restore = None
            for atom, literal in guesses.items():
                if not literal.guessed and atom.reason is None:
                    network.guess(literal)
            self.cases.find_conflict()
            # Every value is as it was, so only constraints that have stayed can be news.
            self.watcher.notice(self.cases.forget([], network.rewired))
            network.clear_logs()
        except BaseException:
            self._spoil()
            raise
        if grounder.warnings and self.settled:
            self._warn()
        return conflict

    @contextmanager
    def meeting(self, formula: Term) -> Iterator[None]:
        """Count the formula's terms among the known individuals for a while."""
        if self.grounder.ranging_rules and self.grounder.individuals.are_new_in(formula):
            # Hypotheses that leave no room for another individual say nothing of it.
            with self.supposing(mention(formula)):
                yield
        else:
            yield

    @contextmanager
    def supposing(self, guest: Hypothesis) -> Iterator[bool]:
        """Hold one more hypothesis for a while, if the others allow it, and say if they do."""
        self.settle()
        rounds, trusted = self.grounder.rounds, self.watcher.by_cases.copy()

        def see_out() -> None:
            if guest in self._guests:
                self._guests.remove(guest)
                self._depart(guest)
                self.settled = False
                if rounds is self.grounder.rounds and not self._spoiled:
                    rounds.take_back_visit()
                    self._trusted = trusted

        rounds.begin_visit(is_brief=False)
        self.welcome(guest)
        try:
            if not (allowed := self.settle() is None):
                see_out()
                self.settle()
            yield allowed
            see_out()
            self.settle()
        finally:
            see_out()
            self._trusted = {}
            rounds.end_visit()
            self.settled &= not rounds.cycles
        self.settle()

    @property
    def has_guests(self) -> bool:
        return bool(self._guests)

    def welcome(self, guest: Hypothesis) -> None:
        """Reason with a hypothesis that is not one of those held."""
        self._guests.append(guest)
        self._arriving[guest] = None
        self.settled = False
