"""The bound on the work of one count."""

from __future__ import annotations

from kr.errors import LimitError
from kr.limits import Limits, how_to_raise

PRODUCTS_A_CASE = 25


class TooManyCasesError(LimitError):
    """The count would pass `chance_cases`."""

    cause = ""


class CaseBudget:
    """`cause` says what makes the work large, for the refusal."""

    def __init__(self, limits: Limits, cause: str) -> None:
        self.spent = 0
        self._limit = limits.chance_cases
        self._cause = cause

    def spend(self, cases: int) -> None:
        self.foresee(cases)
        self.spent += cases

    def foresee(self, cases: int) -> None:
        if self.spent + cases > self._limit:
            advice = how_to_raise("chance_cases")
            error = TooManyCasesError(
                f"more than {self._limit} cases, since {self._cause}; {advice}"
            )
            error.cause = self._cause
            raise error
