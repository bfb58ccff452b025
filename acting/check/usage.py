"""The uses of acts and propositions in a whole program."""

from __future__ import annotations

from collections.abc import Callable

from acting.check.findings import Finding
from acting.check.sites import Site
from acting.check.trials import Trials
from acting.check.uses import Role, Use
from acting.check.walking import StatementWalk
from acting.statements.interpreter import Interpreter
from kr.statements import (
    ChangeContext,
    Draw,
    NamedCondition,
    Normally,
    Taken,
    Tell,
)
from kr.terms import (
    Term,
)

_FOR_LATER = frozenset({Tell, Taken, Normally, ChangeContext, NamedCondition, Draw})


class Usage:
    """The uses in a mind's statements, and the faults that show on the way through them.

    A statement is walked when the mind is as it would be on running it, and a belief or a named
    condition once the last statement has been added, since what it says is for later.
    `setting` gives all of the mind that the walk through a site turns on.
    """

    def __init__(
        self, mind: Interpreter, trials: Trials, setting: Callable[[Site], object]
    ) -> None:
        self.sites: list[Site] = []
        # The rest is known once it is finished.
        self.walks: list[StatementWalk] = []
        self.uses: dict[Role, list[Use]] = {role: [] for role in Role}
        self.findings: list[Finding] = []
        self.primitives: list[str] = []
        self.operators: list[Term] = []
        self.acts_with_effects: list[Term] = []
        self.is_planning = False
        #: The names of the built-in conditions that have not given way.
        self.built_in: frozenset[Term] = frozenset()
        self._mind, self._trials, self._setting = mind, trials, setting
        self._early: dict[Site, StatementWalk] = {}

    def add(self, site: Site) -> None:
        self.sites.append(site)
        if type(site.statement) not in _FOR_LATER:
            self._early[site] = self._walk(site)

    def finish(self) -> None:
        self.built_in = frozenset(self._mind.conditions.forms)
        for site in self.sites[len(self.walks) :]:
            self.walks.append(walk := self._early.get(site) or self._walk(site))
            for role, use in walk.uses:
                self.uses[role].append(use)
            self.findings += walk.findings
            self.primitives += walk.primitives
            self.operators += walk.operators
            self.acts_with_effects += walk.acts_with_effects
            self.is_planning |= walk.is_planning

    def _walk(self, site: Site) -> StatementWalk:
        trials, looks = self._trials, self._trials.looks
        walk = site.kept(StatementWalk, self._setting(site), self._mind, trials)
        if trials.looks != looks:
            site.forget(StatementWalk)
        return walk
