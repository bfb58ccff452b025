"""How the solver is set to list minimal models, and to find a lightest one, within the limits."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count

from kr.engine.problems import Problem
from kr.engine.solver import Allowance, Projection, SolverLimitError
from kr.limits import Limits

_PLENTY, _LARGEST_BATCH = 32, 4096
# The conflicts of an optimiser's first turn. One that needs a second shows its progress.
_FIRST_TURN = 2000
_CONFLICTS_FOR_A_MODEL = 50


def minimal_models(problem: Problem, shown: Sequence[int], limits: Limits) -> Iterator[list[int]]:
    """They are found in ever larger batches. The limits are on the search for one more."""
    allowance, size = Allowance(problem, limits), 1
    search = Projection(problem, allowance, shown)
    found: list[list[int]] = []

    def take(true: list[int], _weight: int) -> bool:
        found.append(true)
        allowance.restart_clock()
        return len(found) < size

    while True:
        allowance.restart_clock()
        try:
            is_exhausted = search.visit(allowance.conflicts, take)
        except SolverLimitError:
            yield from found
            raise
        yield from found
        if is_exhausted:
            return
        if not found:
            raise allowance.spent()
        search.forbid(found)
        if len(found) >= _PLENTY:
            search.stop_restarting()
        found, size = [], min(_PLENTY * size, _LARGEST_BATCH)


class Optimiser:
    """`best` has the shown atoms of the lightest model so far, and what that weighs.

    Branch and bound soon finds good models, and the search by cores is far better at proving one
    the best. They take turns, of ever more conflicts.
    """

    def __init__(
        self, problem: Problem, shown: Sequence[int], weights: Mapping[int, int], limits: Limits
    ) -> None:
        self.best: tuple[list[int], int] | None = None
        self._shown = shown
        self._allowance = Allowance(problem, limits)
        self._search = Projection(problem, self._allowance, shown, weights)

    def run(self, on_progress: Callable[[int], None]) -> BaseException | None:
        """Give the limit or the Ctrl-C that cut the search short, if it had found a model."""
        conflicts = self._allowance.conflicts
        try:
            try:
                self._descend(on_progress)
            except SolverLimitError:
                self._shrink(conflicts)
                raise
            self._shrink(conflicts)
        except (SolverLimitError, KeyboardInterrupt) as error:
            if self.best is None:
                raise
            return error
        return None

    def _descend(self, on_progress: Callable[[int], None]) -> None:
        allowance, turn, reported = self._allowance, _FIRST_TURN, None
        while True:
            for by_cores, share in ((False, 1), (True, 4)):
                conflicts = min(turn * share, allowance.conflicts)
                self._search.aim(by_cores, self.best[1] - 1 if self.best and not by_cores else None)
                is_exhausted = self._take_turn(conflicts)
                if is_exhausted or (self.best and self.best[1] == 0):
                    return
                allowance.conflicts -= conflicts
                if allowance.conflicts <= 0:
                    raise allowance.spent()
                if turn > _FIRST_TURN and self.best and self.best is not reported:
                    reported = self.best
                    on_progress(reported[1])
            turn *= 4

    def _take_turn(self, conflicts: float) -> bool:
        """Models count too, since a descent by tiny steps may meet no conflict at all."""
        models = count(1)

        def take(true: list[int], weight: int) -> bool:
            if self.best is None or weight < self.best[1]:
                self.best = true, weight
            return weight > 0 and next(models) * _CONFLICTS_FOR_A_MODEL < conflicts

        return self._search.visit(conflicts, take)

    def _shrink(self, conflicts: float) -> None:
        """Leave out the shown atoms that a model of this weight can do without."""

        def take(true: list[int], weight: int) -> bool:
            self.best = true, weight
            return False

        self._allowance.restart_clock()
        while (before := self.best) and before[0]:
            true, weight = before
            self._search.aim(most=weight)
            self._search.forbid([true])
            is_exhausted = self._search.visit(conflicts, take, sorted({*self._shown} - {*true}))
            if self.best is before:
                if not is_exhausted:
                    raise self._allowance.spent()
                return
