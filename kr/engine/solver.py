"""The one module that talks to clingo.

A problem is a number of freely chosen atoms, counted from 1, and rows. A row `(capacity, terms)`
says that the weights of its true `(literal, weight)` terms add up to at most the capacity; a
negative literal is a negated atom.

>>> find_model(Problem(2, ((1, ((-1, 1), (-2, 1))), (0, ((1, 1),)))), seconds=1)
(2,)
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from functools import lru_cache, wraps
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from kr.errors import LimitError
from kr.limits import how_to_raise

if TYPE_CHECKING:
    import clingo

Row = tuple[int, tuple[tuple[int, int], ...]]
F = TypeVar("F", bound=Callable[..., Any])

# A problem of at most this many atoms cannot take long, so it needs no thread to interrupt it.
_INSTANT_ATOMS = 20
_REMEMBERED_ROWS = 60
# clingo keeps a heuristic level in 16 bits.
_MOST_LEVELS = 30_000


class Problem(NamedTuple):
    atoms: int
    rows: tuple[Row, ...]


class SolverTimeoutError(LimitError):
    """clingo had not finished in the time allowed, so nothing is known of the answer."""


def _remembered(solve: F) -> F:
    """Small problems recur with other names for their atoms, as from room to room."""
    cached = lru_cache(maxsize=2048)(solve)

    @wraps(solve)
    def either(problem: Problem, *args: Any, **options: Any) -> Any:
        return (cached if len(problem.rows) <= _REMEMBERED_ROWS else solve)(
            problem, *args, **options
        )

    return cast(F, either)


class Search:
    """A problem loaded into clingo. A row in group g > 0 applies only while atom g is true."""

    def __init__(
        self, problem: Problem, seconds: float, options: Sequence[str], groups: Sequence[int] = ()
    ) -> None:
        import clingo

        self.control = clingo.Control(["--warn=none", *options])
        self._instant = problem.atoms <= _INSTANT_ATOMS
        self._seconds = seconds
        self._deadline = time.monotonic() + seconds
        with self.control.backend() as backend:
            backend.add_rule([backend.add_atom() for _ in range(problem.atoms)], choice=True)
            for position, (capacity, terms) in enumerate(problem.rows):
                selector = [groups[position]] if groups and groups[position] else []
                excess = sum(weight for _, weight in terms) - capacity
                if excess == 1:
                    backend.add_rule([], [literal for literal, _ in terms] + selector)
                elif excess > 1:
                    body = [*terms, *((each, excess) for each in selector)]
                    backend.add_weight_rule([], capacity + 1 + excess * len(selector), body)

    def solve(
        self,
        assumptions: Sequence[int] = (),
        on_last: Callable[[clingo.Model], None] | None = None,
        on_core: Callable[[Sequence[int]], None] | None = None,
    ) -> bool:
        """Whether there is a model. Waiting in short spells lets Ctrl-C and the limit through."""
        if self._instant:
            return bool(
                self.control.solve(assumptions, on_last=on_last, on_core=on_core).satisfiable
            )
        with self.control.solve(assumptions, async_=True) as handle:
            while not handle.wait(0.05):
                self.check_time()
            if not handle.get().satisfiable:
                if on_core:
                    on_core(handle.core())
                return False
            if on_last and (model := handle.last()) is not None:
                on_last(model)
            return True

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise SolverTimeoutError(
                f"the solver had not finished after {self._seconds:g} seconds; "
                + how_to_raise("solver_seconds")
            )

    def model(
        self, atoms: Sequence[int], assumptions: Sequence[int] = ()
    ) -> tuple[int, ...] | None:
        """Which of these atoms are true in the first model, if there is one."""
        true: list[int] = []

        def read(model: clingo.Model) -> None:
            true.extend(filter(model.is_true, atoms))

        return tuple(true) if self.solve(assumptions, on_last=read) else None

    def core(self, assumptions: Sequence[int]) -> list[int] | None:
        """Some of the assumptions that no model has together, in their order; None if one does."""
        blamed: set[int] = set()
        if self.solve(assumptions, on_core=blamed.update):
            return None
        return [each for each in assumptions if each in blamed]


@_remembered
def find_model(problem: Problem, seconds: float) -> tuple[int, ...] | None:
    """The true atoms of a model that has few of them."""
    return Search(problem, seconds, ["--sign-def=neg"]).model(range(1, problem.atoms + 1))


@_remembered
def consequences(problem: Problem, value: bool, seconds: float) -> tuple[int, ...]:
    """The atoms that have this value in every model."""
    import clingo

    sign = "--sign-def=neg" if value else "--sign-def=pos"
    search = Search(problem, seconds, ["--enum-mode=cautious", "--models=0", sign])
    with search.control.backend() as backend:
        for atom in range(1, problem.atoms + 1):
            shown = backend.add_atom(clingo.Function("v", [clingo.Number(atom)]))
            backend.add_rule([shown], [atom if value else -atom])
    found: list[int] = []

    def read(model: clingo.Model) -> None:
        found[:] = [symbol.arguments[0].number for symbol in model.symbols(shown=True)]

    search.solve(on_last=read)
    return tuple(sorted(found))


def _with_selectors(
    problem: Problem, groups: Sequence[int], seconds: float, options: Sequence[str] = ()
) -> tuple[Search, range]:
    """A search with one more atom for each group, which switches that group's rows on."""
    selectors = range(problem.atoms + 1, problem.atoms + max(groups, default=0) + 1)
    shifted = [group and problem.atoms + group for group in groups]
    return Search(problem._replace(atoms=selectors.stop - 1), seconds, options, shifted), selectors


@_remembered
def conflict(
    problem: Problem, groups: tuple[int, ...], minimal: bool, seconds: float
) -> tuple[int, ...] | None:
    """Groups whose rows, with those of group 0, have no model. Earlier groups are spared first."""
    search, selectors = _with_selectors(problem, groups, seconds)
    untried = search.core(selectors)
    if untried is None:
        return None
    needed = [] if minimal else untried
    while minimal and untried:
        search.check_time()
        smaller = search.core(needed + untried[1:])
        if smaller is None:
            needed.append(untried.pop(0))
        else:
            untried = smaller[len(set(smaller).intersection(needed)) :]
    return tuple(selector - problem.atoms for selector in needed)


def kept_groups(problem: Problem, groups: Sequence[int], seconds: float) -> set[int]:
    """Each group, from 1 upward, that has a model together with those kept before it."""
    import clingo

    kept: list[int] = []
    for start in range(0, max(groups, default=0), _MOST_LEVELS):
        search, selectors = _with_selectors(problem, groups, seconds, ["--heuristic=Domain"])
        batch = selectors[start : start + _MOST_LEVELS]
        with search.control.backend() as backend:
            for level, selector in enumerate(reversed(batch), start=1):
                backend.add_heuristic(selector, clingo.HeuristicType.True_, level, 0, [])
        kept += search.model(batch, assumptions=kept) or ()
    return {selector - problem.atoms for selector in kept}
