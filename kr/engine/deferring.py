"""A reasoner that builds its network only when something needs it.

Until then its beliefs are the rows of a least model. It keeps each change, and the network is
taken through them in turn, so its reasons are those that it would have had all along.
"""

from __future__ import annotations

from typing import Any

from kr.engine.definite import BeyondRowsError
from kr.engine.hypothesis import Hypothesis
from kr.engine.least_model import LeastModel
from kr.engine.reasoner import Reasoner

# Past so many lost rows, as when a large file is taken back, the network gets only what stayed.
_WORTH_REPLAYING = 10_000
# The hypotheses that left, and those that arrived.
_Change = tuple[list[Hypothesis], list[Hypothesis]]


class _PartOfTheNetwork:
    """Stands behind an attribute, and so is reached only while the reasoner lacks it."""

    def __set_name__(self, _owner: type, name: str) -> None:
        self._name = name

    def __get__(self, reasoner: DeferringReasoner, _owner: type) -> Any:
        reasoner.take_up_network()
        return vars(reasoner)[self._name]


class DeferringReasoner(Reasoner):
    grounder: Any = _PartOfTheNetwork()
    ground: Any = _PartOfTheNetwork()
    cases: Any = _PartOfTheNetwork()
    watcher: Any = _PartOfTheNetwork()

    def _build(self) -> None:
        self._history: list[_Change] = []
        is_attended = self.is_watched or self._offers or self._guests
        if is_attended or self.distinct_variables or self._true_by_default:
            self.rows = None
            super()._build()
            return
        self._let_go()
        self.rows = LeastModel(self.limits, self.is_opaque)
        self._start_over()

    def _let_go(self) -> None:
        self.rows, self._history = None, []
        for name in ("grounder", "ground", "cases", "watcher"):
            vars(self).pop(name, None)

    def _settle(self, thoroughly: bool) -> list[Hypothesis] | None:
        if self._spoiled:
            self._begin_again()
        if self.rows is not None:
            if self._change_rows(self.rows):
                return None
            self.take_up_network()
        return super()._settle(thoroughly)

    def _change_rows(self, rows: LeastModel) -> bool:
        # The network is the better at change, and the history must not outgrow the mind.
        if rows.lost > rows.size or len(self._history) > 2 * len(self.hypotheses) + 100:
            return False
        if self._leaving or self._arriving:
            try:
                rows.change(self._leaving, self._arriving)
            except BeyondRowsError:
                return False
            self._history.append((self._leaving, [*self._arriving]))
            self._leaving, self._arriving = [], {}
        return True

    def take_up_network(self) -> None:
        """Bring a new network to where the rows were. What has not been settled still waits."""
        history = [] if self._spoiled else self._worth_replaying()
        waiting = self._leaving, self._arriving, self.settled
        try:
            self._let_go()
            self.builds += 1
            self._new_network()
            for leaving, arriving in history:
                self._leaving, self._arriving = leaving, dict.fromkeys(arriving)
                self.settled = False
                self.settle()
            self._leaving, self._arriving, self.settled = waiting
        except BaseException:
            self._spoil()
            raise

    def _worth_replaying(self) -> list[_Change]:
        if self.rows is None or self.rows.lost <= max(self.rows.size, _WORTH_REPLAYING):
            return self._history
        held: dict[Hypothesis, None] = {}
        for leaving, arriving in self._history:
            for hypothesis in leaving:
                del held[hypothesis]
            held.update(dict.fromkeys(arriving))
        return [([], [*held])]

    def _largest_rule(self) -> Hypothesis | None:
        return super()._largest_rule() if self.rows is None else self.rows.largest_rule()
