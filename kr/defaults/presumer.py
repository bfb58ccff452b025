"""The reasoner that holds the defaults as well, and so believes what is presumed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable

from kr.defaults.catalogue import DefaultCatalogue, Tester
from kr.defaults.conflicts import Conflicts
from kr.defaults.default import Default, shape_of
from kr.defaults.preferences import Preferences
from kr.defaults.search import ConflictSearch
from kr.defaults.strata import Strata
from kr.defaults.testing import Testing
from kr.engine.hypothesis import Hypothesis
from kr.engine.news import News
from kr.engine.questions import Questions
from kr.engine.reasoner import Reasoner
from kr.schemas import is_about_acts
from kr.terms import Term


class _SharedNews(News):
    def __init__(self, hear: Callable[[Term], None]) -> None:
        self._hear = hear

    def record(self, formula: Term, gained: bool) -> None:
        super().record(formula, gained)
        self._hear(formula)


class Presumer(Reasoner):
    """It follows the reasoner of what is `certain`, which must be settled and consistent first.

    Its news is of literals only.
    """

    def __init__(self, certain: Reasoner, catalogue: DefaultCatalogue, tester: Tester) -> None:
        self.certain = certain
        self.defaults: dict[Term, Default] = {}
        self.preferences = Preferences(self, certain)
        self.testing = Testing(self, tester)
        self._catalogue = catalogue
        self._tester = tester
        self._is_asked = Questions(certain).backward.alone_concludes
        self._setting: object = None
        self.is_behind = self._has_new_rules = True
        super().__init__(certain.limits, None, is_about_acts, _SharedNews(self.testing.hear))
        self.questions = Questions(self)
        certain.lead(self)

    def _build(self) -> None:
        super()._build()
        self.conflicts = Conflicts(self.ground, self.preferences)
        self._search = ConflictSearch(
            self.grounder.network, self.cases, self.conflicts, self.limits
        )
        self.grounder.network.reader = self._notice
        self.testing.doubt(everything=True)

    def _notice(self) -> None:
        self._search.notice()
        self.testing.notice(self.grounder.network.stirred)

    def _report_rule(self, hypothesis: Hypothesis, gained: bool) -> None:
        pass

    def restore(self, key: Term, entry: tuple[Hypothesis, int] | None) -> None:
        old = self.hypotheses.get(key)
        super().restore(key, entry)
        if (old and old.rules) or (entry and entry[0].rules):
            self._has_new_rules = True

    def catch_up(self) -> None:
        """Take in the catalogue as it is. A rule that could feed its own test is refused here."""
        if self._setting != (setting := self._tester.setting()):
            self._setting, self.is_behind = setting, True
            self.testing.doubt(everything=True)
        if self.is_behind or (self._has_new_rules and self.certain.grounder.on_demand):
            self._take_in_defaults()
            self.is_behind, self._has_new_rules = False, True
        if self._has_new_rules:
            self._rank_defaults()
            self._has_new_rules = self.settled = False

    def _take_in_defaults(self) -> None:
        held = self._catalogue.held
        for key, old in list(self.defaults.items()):
            is_same = key in held and held[key][1] is old.statement
            if not is_same or old.shape != shape_of(old.body, self._tester, self._is_asked):
                self.remove(self.defaults.pop(key))
        for key, (age, statement) in sorted(held.items(), key=lambda entry: entry[1][0]):
            if key not in self.defaults:
                default = self.defaults[key] = Default(statement, self._tester, self._is_asked)
                self.restore(default.key, (default, age))

    def _rank_defaults(self) -> None:
        strata = Strata(self.with_rules)
        stated: dict[Default, list[Default]] = {}
        for better, worse in self._catalogue.preferences:
            stated.setdefault(self.defaults[better], []).append(self.defaults[worse])
        for fed, feeders in strata.feeders.items():
            for feeder in feeders:
                stated.setdefault(feeder, []).append(fed)
        self.preferences.forget()
        self.preferences.stated, self.testing.strata = stated, strata.levels

    def settle(self, thoroughly: bool = False) -> list[Hypothesis] | None:
        conflict, reversals = super().settle(thoroughly), Counter[Term]()
        if self.testing.asked is None and not self._is_supposing():
            while conflict is None and self.testing.advance(reversals):
                conflict = super().settle(thoroughly)
        return conflict

    def exceptions_to(self, question: Term) -> list[Term]:
        if Questions(self.certain).believes(question):
            return []
        individuals = self.grounder.individuals
        if any(each.test for each in self.defaults.values()):
            return [*individuals.named_in(question), *individuals.known()]
        values = (value for each in self.conflicts.doubted() for value in each.row[1:])
        return individuals.named_in(("of", *values))

    def _is_supposing(self) -> bool:
        """What a question supposes is tried against the presumptions, and does not change them."""
        return any(guest.fact or guest.rules for guest in self._guests)

    def _settle(self, thoroughly: bool) -> list[Hypothesis] | None:
        self._is_starting = True
        if not self._spoiled:
            self._search.forget(self._leaving)
            self.conflicts.commit()
        return super()._settle(thoroughly)

    def _make_exceptions(self) -> bool:
        if self._is_supposing():
            return False
        self._read_logs()
        if self._is_starting:
            self._is_starting = False
            self._search.forget_the_vanished()
            if self.preferences.have_changed():
                self.conflicts.rank_again()
            if self.conflicts.commit():
                return True
        has_learnt = self._search.learn()
        self.conflicts.commit()
        return has_learnt
