"""Answers to questions: believed, believed false, or unknown."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from enum import Enum
from operator import itemgetter
from typing import TYPE_CHECKING, Any, NoReturn

from acting.doing import sorted_rows
from acting.values import to_value
from kr.formulas import atoms_in, has_quantifier
from kr.matching import is_ground, substitute
from kr.syntax import show
from kr.terms import Bindings, Compound, Term, Var, free_variables, negate

if TYPE_CHECKING:
    from acting.core import Core


class Truth(Enum):
    """Three values, so it refuses to be used as a bool: compare it with `is`."""

    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"

    def __bool__(self) -> NoReturn:
        raise TypeError("a Truth has three values; compare it, as in `truth is Truth.TRUE`")


class Answer(Mapping[str, Any]):
    """One believed instance: the values of the variables by name, and `str()` for the formula."""

    __slots__ = ("_positions", "_question", "_row")

    def __init__(self, question: Term, positions: dict[str, int], row: Compound) -> None:
        self._question = question
        self._positions = positions
        self._row = row

    def __getitem__(self, name: str) -> Any:
        value = self._row[self._positions[name]]
        return value if type(value) is str or type(value) is int else to_value(value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._positions)

    def __len__(self) -> int:
        return len(self._row)

    def __bool__(self) -> bool:
        return True

    def __str__(self) -> str:
        return show(substitute(self._question, dict(zip(map(Var, self), self._row, strict=True))))

    def __repr__(self) -> str:
        return repr(dict(self))


class Answers:
    """Iterating gives the believed instances; `denied` has those believed false."""

    def __init__(self, believed: list[Answer], denied: list[Answer], truth: Truth) -> None:
        self.believed = believed
        self.denied = denied
        self.truth = truth

    def __iter__(self) -> Iterator[Answer]:
        return iter(self.believed)

    def __len__(self) -> int:
        return len(self.believed)

    def __getitem__(self, index: int) -> Answer:
        return self.believed[index]

    def __bool__(self) -> NoReturn:
        raise TypeError("an answer may be true, false or unknown; test `.truth is Truth.TRUE`")

    def __repr__(self) -> str:
        listed = ", ".join(map(str, (*self.believed, *self.denied)))
        return f"<Answers {listed or 'unknown'}>"


def find(core: Core, question: Term, positive: bool, negative: bool) -> tuple[list[Compound], ...]:
    """The values of the question's variables that make it believed, and believed false."""
    variables = free_variables(question)

    def rows(solutions: list[Bindings]) -> list[Compound]:
        try:
            columns = [list(map(itemgetter(name), solutions)) for name in variables]
        except KeyError:
            # A variable that occurs only under `unless` or the like stays a variable.
            columns = [[each.get(name, name) for each in solutions] for name in variables]
        return sorted_rows(
            dict.fromkeys(zip(*columns, strict=True) if columns else [()] * len(solutions))
        )

    def ask() -> tuple[list[Compound], ...]:
        solve = core.conditions.solve
        believed = rows(list(solve(question, {}))) if positive else []
        if not negative or (believed and not variables):
            return believed, []
        if not positive or (is_ground(question) and not has_quantifier(question)):
            return believed, rows(list(solve(negate(question), {})))
        # Where a test fails, the question is not so much denied as beside the point.
        if any(map(core.conditions.is_worked_out, atoms_in(question))):
            return believed, []
        return believed, rows(core.questions.denials(question))

    return core.asking(ask)


def answers_to(core: Core, question: Term) -> Answers:
    variables = free_variables(question)
    believed, denied = find(core, question, positive=True, negative=True)
    truth = Truth.TRUE if believed else Truth.FALSE if denied and not variables else Truth.UNKNOWN
    denial, positions = negate(question), {each.name: i for i, each in enumerate(variables)}
    return Answers(
        [Answer(question, positions, row) for row in believed],
        [Answer(denial, positions, row) for row in denied],
        truth,
    )
