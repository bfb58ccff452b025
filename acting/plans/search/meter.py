"""Work is counted, not timed, so that a search comes out the same on any machine."""

from __future__ import annotations

from acting.plans.task import Effort

#: A tick is about one turn of an inner loop. This many take a second on a usual machine.
SECOND = 20_000_000
# So a million states come to about a minute.
_TICKS_IN_A_STATE = 60 * SECOND // 1_000_000
_A_WEEK = 7 * 24 * 3600


def seconds_for(states: int) -> float:
    """The time that a limit on states stands for, where states cannot be counted."""
    return min(max(1.0, states * _TICKS_IN_A_STATE / SECOND), _A_WEEK)


class Meter:
    def __init__(self) -> None:
        self.ticks = 0
        self._paid = 0

    def pay(self, effort: Effort) -> None:
        """Spend for one more state that is kept, or for the work since the last if that is more."""
        states, left_over = divmod(self.ticks - self._paid, _TICKS_IN_A_STATE)
        self._paid = self.ticks - (left_over if states else 0)
        effort.spend(max(states, 1))
