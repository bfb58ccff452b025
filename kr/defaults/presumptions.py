"""The defaults of a knowledge base. A second reasoner is kept for as long as there are any."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from kr.defaults.catalogue import DefaultCatalogue, Tester, opened, unnamed
from kr.engine.news import News
from kr.engine.reasoner import Reasoner
from kr.errors import InputError, Place
from kr.formulas import fact_of
from kr.journal import Journal, Scratch
from kr.schemas import is_about_acts
from kr.statements import Normally
from kr.terms import Term

if TYPE_CHECKING:
    from kr.defaults.default import Default
    from kr.defaults.presumer import Presumer

T = TypeVar("T")


class Presumptions(DefaultCatalogue):
    """While `left_out` is set, questions are answered from the hypotheses alone."""

    tester: Tester

    def __init__(self, journal: Journal, certain: Reasoner) -> None:
        super().__init__(journal, self._note_change)
        self._certain = certain
        self.left_out = Scratch(journal, False)
        #: The reasoner whose news was last announced, unless that was the certain one.
        self.last_heard: Presumer | None = None
        self.rebuild()
        journal.views.append(self)

    def rebuild(self) -> None:
        self._presumer: Presumer | None = None
        self._certain.follower = None

    def _note_change(self) -> None:
        self._certain.version += 1
        if not self.held:
            self.rebuild()
        elif self._presumer:
            self._presumer.is_behind = True

    def compiled(self, statement: Normally) -> Default:
        from kr.defaults.default import Default

        return Default(statement, self.tester)

    def is_tested(self, rule: Term) -> bool:
        """Whether it is a rule whose antecedents test the beliefs."""
        from kr.defaults.default import tests_among

        return bool(tests_among(opened(rule), self.tester))

    def withdraw(self, rule: Term) -> bool:
        """Drop the default that a told rule became, if it did."""
        is_held = bool(self.held) and unnamed(rule) in self.held and self.is_tested(rule)
        if is_held:
            self.held.put(unnamed(rule), None)
        return is_held

    def leaving_out(self, work: Callable[[], T]) -> T:
        return self.left_out.during(True, work) if self.held else work()

    def doubt_python(self) -> None:
        """Predicates from Python may answer differently from now on."""
        if self._presumer and self._presumer.testing.calls_out:
            self._presumer.testing.doubt()
            self._certain.version += 1

    def check(self) -> None:
        """See that the defaults can be held. The hypotheses must be settled and consistent."""
        if self._presumer is None or self._presumer.is_behind:
            self.presumer()
        else:
            self.vet()

    def vet(self) -> None:
        """Refuse a rule that could feed its own test. This does no reasoning."""
        if self.held:
            self._made().catch_up()

    def _made(self) -> Presumer:
        if self._presumer is None:
            from kr.defaults.presumer import Presumer

            self._presumer = Presumer(self._certain, self, self.tester)
        return self._presumer

    def presumer(self, thoroughly: bool = False) -> Presumer:
        """Settled. The hypotheses must be settled and consistent."""
        presumer = self._made()
        if presumer.testing.asked is None:
            presumer.catch_up()
            settle = partial(presumer.settle, thoroughly)
            if conflict := self.left_out.during(False, settle) if self.left_out.value else settle():
                raise _no_room(conflict[-1].place)
        return presumer

    def news(self, certain: Mapping[Term, bool]) -> tuple[dict[Term, bool], list[Term]]:
        """All that has come and gone, given what has for certain; and the presumptions lost."""
        source = self.presumer() if self.held and self._certain.is_watched else None
        literals = {each: is_new for each, is_new in certain.items() if _is_literal(each)}
        news = News(self.last_heard.news.take() if self.last_heard else literals)
        if source is not self.last_heard:
            for reasoner, is_new in ((self.last_heard, False), (source, True)):
                (reasoner or self._certain).watcher.report_all(news, is_new)
            if source:
                source.news.clear()
            self.last_heard = source
        lapsed = [each for each, is_new in news.items() if not is_new and each not in certain]
        return {each: certain[each] for each in certain if each not in literals} | news, lapsed


def _is_literal(formula: Term) -> bool:
    return fact_of(formula) is not None and not is_about_acts(formula)


def _no_room(place: Place | None) -> InputError:
    return InputError("the hypotheses leave no room for the individuals that defaults name", place)
