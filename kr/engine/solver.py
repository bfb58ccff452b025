"""The one module that talks to clingo.

>>> find_model(Problem(2, ((1, ((-1, 1), (-2, 1))), (0, ((1, 1),)))), Limits())
(2,)
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache, wraps
from itertools import pairwise
from math import ceil, inf, sqrt
from operator import itemgetter
from typing import TYPE_CHECKING, Any, TypeVar, cast

from kr.engine.problems import Lumped, Problem, alternatives
from kr.errors import LimitError
from kr.limits import USUAL_LIMITS, Limits, how_to_raise

if TYPE_CHECKING:
    import clingo

F = TypeVar("F", bound=Callable[..., Any])

# A problem of at most this many atoms cannot take long, so it needs no limit and no thread.
_INSTANT_ATOMS = 20
_REMEMBERED_ROWS = 60
# clingo keeps a heuristic level in 16 bits, and a limit in 32.
_MOST_LEVELS = 30_000
_MOST_CONFLICTS = 2**32 - 1
MOST_WEIGHT = 2**31 - 1
# Past this many terms, the time for a conflict grows about as the square root of their number.
_ORDINARY_TERMS = 1000
_literal_of, _weight_of = itemgetter(0), itemgetter(1)


class SolverLimitError(LimitError):
    """clingo had not finished within the limits, so nothing is known of the answer."""


def _remembered(solve: F) -> F:
    """Small problems recur with other names for their atoms, as from room to room."""
    cached = lru_cache(maxsize=2048)(solve)

    @wraps(solve)
    def either(problem: Problem, *args: Any, **options: Any) -> Any:
        return (cached if len(problem.rows) <= _REMEMBERED_ROWS else solve)(
            problem, *args, **options
        )

    return cast(F, either)


class Allowance:
    """What one question may still spend, over all its solves.

    Conflicts, the dead ends of the search, come out the same on any machine. The clock is a
    backstop, unless it is the only one of the two limits that was set.
    """

    def __init__(self, problem: Problem, limits: Limits) -> None:
        self._limits = limits
        self._unpaid: clingo.Control | None = None
        self.restart_clock()
        size = sum([len(terms) for _, terms in problem.rows])
        self.conflicts = limits.solver_conflicts / sqrt(max(1, size / _ORDINARY_TERMS))
        if (
            limits.solver_seconds != USUAL_LIMITS.solver_seconds
            and limits.solver_conflicts == USUAL_LIMITS.solver_conflicts
        ):
            self.conflicts = inf

    def left_for(self, control: clingo.Control) -> float:
        """The conflicts for one more solve. To read the last one's count is slow, so that waits."""
        if self._unpaid is not None:
            self.conflicts -= self._unpaid.statistics["solving"]["solvers"]["conflicts"]
        if self.conflicts <= 0:
            raise self.spent()
        self._unpaid = control
        return self.conflicts

    def restart_clock(self) -> None:
        self._deadline = time.monotonic() + self._limits.solver_seconds

    def check_time(self) -> None:
        if time.monotonic() > self._deadline:
            raise self._refusal(f"{self._limits.solver_seconds:g} seconds", "solver_seconds")

    def spent(self) -> SolverLimitError:
        return self._refusal(f"{self._limits.solver_conflicts} conflicts", "solver_conflicts")

    def _refusal(self, amount: str, name: str) -> SolverLimitError:
        return SolverLimitError(f"the solver had not finished after {amount}; {how_to_raise(name)}")


class Search:
    """A problem loaded into clingo. A row in group g > 0 applies only while atom g is true.

    The `late` atoms are chosen after all the others.
    """

    def __init__(
        self,
        problem: Problem,
        allowance: Allowance,
        options: Sequence[str],
        groups: Sequence[int] = (),
        late: Sequence[int] = (),
    ) -> None:
        import clingo

        heuristic = ["--heuristic=Domain"] if late else []
        self.control = clingo.Control(["--warn=none", *heuristic, *options])
        self._instant = problem.atoms <= _INSTANT_ATOMS
        self._allowance = allowance
        with self.control.backend() as backend:
            backend.add_rule([backend.add_atom() for _ in range(problem.atoms)], choice=True)
            for position, (capacity, terms) in enumerate(problem.rows):
                selector = [groups[position]] if groups and groups[position] else []
                excess = sum(map(_weight_of, terms)) - capacity
                if excess == 1:
                    backend.add_rule([], [*map(_literal_of, terms), *selector])
                elif excess > 1:
                    body = [*terms, *((each, excess) for each in selector)]
                    backend.add_weight_rule([], capacity + 1 + excess * len(selector), body)
            for atom in late:
                backend.add_heuristic(atom, clingo.HeuristicType.Level, -1, 0, [])

    def solve(
        self,
        assumptions: Sequence[int] = (),
        on_last: Callable[[clingo.Model], None] | None = None,
        on_core: Callable[[Sequence[int]], None] | None = None,
        to_the_end: bool = False,
    ) -> bool:
        """Whether there is a model. A search for consequences must go `to_the_end`."""
        control, allowance = self.control, self._allowance
        if self._instant:
            return bool(control.solve(assumptions, on_last=on_last, on_core=on_core).satisfiable)

        def read(handle: clingo.SolveHandle) -> clingo.SolveResult:
            result = handle.get()
            if result.unsatisfiable and on_core:
                on_core(handle.core())
            if result.satisfiable and on_last and (model := handle.last()) is not None:
                on_last(model)
            return result

        result = self._run(allowance.left_for(control), assumptions, read)
        if result.unknown or (to_the_end and not result.exhausted):
            raise allowance.spent()
        return bool(result.satisfiable)

    def _run(
        self,
        conflicts: float,
        assumptions: Sequence[int],
        read: Callable[[clingo.SolveHandle], clingo.SolveResult],
        on_model: Callable[[clingo.Model], bool] | None = None,
    ) -> clingo.SolveResult:
        """Waiting in short spells lets Ctrl-C and the clock through.

        The solver's thread must not outlast the call: it would abort the process as Python exits.
        """
        self._allowance.check_time()
        from threading import Event

        control, finished = self.control, Event()
        settings: Any = control.configuration.solve
        settings.solve_limit = str(ceil(min(conflicts, _MOST_CONFLICTS)))
        try:
            with control.solve(
                assumptions, on_model=on_model, on_finish=lambda _: finished.set(), async_=True
            ) as handle:
                while not handle.wait(0.05):
                    self._allowance.check_time()
                return read(handle)
        except KeyboardInterrupt:
            # It may have come after the search began, but before there was a handle to close.
            control.interrupt()
            finished.wait(1)
            raise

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
def find_model(problem: Problem, limits: Limits) -> tuple[int, ...] | None:
    """The true atoms of a model that has few of them."""
    lumped = Lumped(problem)
    problem = lumped.problem
    search = Search(
        problem, Allowance(problem, limits), ["--sign-def=neg"], late=lumped.large_digits
    )
    true = search.model(range(1, problem.atoms + 1))
    return None if true is None else lumped.atoms_for(true)


@_remembered
def consequences(problem: Problem, value: bool, limits: Limits) -> tuple[int, ...]:
    """The atoms that have this value in every model."""
    lumped = Lumped(problem)
    problem = lumped.problem
    sign = "neg" if value else "pos"
    options = ["--enum-mode=cautious", "--project=project", "--models=0", f"--sign-def={sign}"]
    if not lumped.large_digits and any(len(terms) > _ORDINARY_TERMS for _, terms in problem.rows):
        # Under a total, each model would differ from the last in one place, and rule out one atom.
        options += ["--rand-freq=0.5", "--save-progress=0", "--restart-on-model"]
    search = Search(problem, Allowance(problem, limits), options, late=lumped.large_digits)
    witnesses: dict[int, list[int]] = {}
    with search.control.backend() as backend:
        for atoms, digits in lumped.lumps:
            if value and len(digits) == 1:
                (witness,) = digits
            else:
                witness = backend.add_atom()
                backend.add_rule([witness], [digit if value else -digit for digit in digits])
            witnesses[witness] = atoms
        backend.add_project([*witnesses])
    found: list[int] = []

    def read(model: clingo.Model) -> None:
        # The last model leaves open just those that no model has ruled out.
        found[:] = [each for each in witnesses if model.is_consequence(each) is not False]

    search.solve(on_last=read, to_the_end=True)
    return tuple([atom for witness in found for atom in witnesses[witness]])


def _with_selectors(
    problem: Problem, groups: Sequence[int], allowance: Allowance, options: Sequence[str] = ()
) -> tuple[Search, range]:
    """A search with one more atom for each group, which switches that group's rows on."""
    selectors = range(problem.atoms + 1, problem.atoms + max(groups, default=0) + 1)
    shifted = [group and problem.atoms + group for group in groups]
    problem = problem._replace(atoms=selectors.stop - 1)
    return Search(problem, allowance, options, shifted), selectors


@_remembered
def conflict(
    problem: Problem, groups: tuple[int, ...], minimal: bool, limits: Limits
) -> tuple[int, ...] | None:
    """Groups whose rows, with those of group 0, have no model. Earlier groups are spared first."""
    problem = Lumped(problem).problem
    search, selectors = _with_selectors(problem, groups, Allowance(problem, limits))
    untried = search.core(selectors)
    if untried is None:
        return None
    needed = [] if minimal else untried
    while minimal and untried:
        smaller = search.core(needed + untried[1:])
        if smaller is None:
            needed.append(untried.pop(0))
        else:
            untried = smaller[len(set(smaller).intersection(needed)) :]
    return tuple(selector - problem.atoms for selector in needed)


def kept_groups(problem: Problem, groups: Sequence[int], limits: Limits) -> set[int]:
    """Each group, from 1 upward, that has a model together with those kept before it."""
    import clingo

    problem = Lumped(problem).problem
    allowance = Allowance(problem, limits)
    kept: list[int] = []
    for start in range(0, max(groups, default=0), _MOST_LEVELS):
        search, selectors = _with_selectors(problem, groups, allowance, ["--heuristic=Domain"])
        batch = selectors[start : start + _MOST_LEVELS]
        with search.control.backend() as backend:
            for level, selector in enumerate(reversed(batch), start=1):
                backend.add_heuristic(selector, clingo.HeuristicType.True_, level, 0, [])
        kept += search.model(batch, assumptions=kept) or ()
    return {selector - problem.atoms for selector in kept}


class Projection(Search):
    """A search whose models are read as those of the `shown` atoms that are true.

    With `weights` it optimises. Without, it makes the shown atoms false before it chooses anything
    else, and so finds each set of them that is minimal, once.
    """

    def __init__(
        self,
        problem: Problem,
        allowance: Allowance,
        shown: Sequence[int],
        weights: Mapping[int, int] | None = None,
    ) -> None:
        import clingo

        minimal = ["--heuristic=Domain", "--enum-mode=domRec"]
        options = minimal if weights is None else ["--opt-usc-shrink=bin"]
        super().__init__(problem, allowance, ["--models=0", *options])
        self._shown = {clingo.Function("v", [clingo.Number(atom)]): atom for atom in shown}
        with self.control.backend() as backend:
            for symbol, atom in self._shown.items():
                backend.add_rule([backend.add_atom(symbol)], [atom])
            if weights is None:
                # If no shown atom were left to choose, clingo would list whole models instead.
                backend.add_rule([spare := backend.add_atom()], choice=True)
                for atom in (*shown, spare):
                    backend.add_heuristic(atom, clingo.HeuristicType.False_, 1, 0, [])
                return
            for atoms in alternatives(problem, weights):
                backend.add_minimize(0, _ladder(backend, {atom: weights[atom] for atom in atoms}))

    def aim(self, by_cores: bool = False, most: int | None = None) -> None:
        """Optimise by cores, or else by branch and bound, among models of at `most` this weight."""
        settings: Any = self.control.configuration
        settings.solver.opt_strategy = "usc,oll,disjoint,succinct" if by_cores else "bb,lin"
        settings.solve.opt_mode = "opt" if most is None else f"opt,{most}"

    def stop_restarting(self) -> None:
        """Restarts help to find a rare model, but slow the listing of plentiful ones."""
        settings: Any = self.control.configuration
        settings.solver.restarts = "no"

    def visit(
        self, conflicts: float, take: Callable[[list[int], int], bool], false: Iterable[int] = ()
    ) -> bool:
        """Give `take` each model and its weight while it wants more. True if none is left."""

        def on_model(model: clingo.Model) -> bool:
            return take([self._shown[each] for each in model.symbols(shown=True)], sum(model.cost))

        assumptions = [-atom for atom in false]
        return self._run(conflicts, assumptions, lambda handle: handle.get(), on_model).exhausted

    def forbid(self, sets: Iterable[Sequence[int]]) -> None:
        """From now on, no model has all the atoms of any of these."""
        with self.control.backend() as backend:
            for atoms in sets:
                backend.add_rule([], atoms)


def _ladder(backend: clingo.Backend, weights: Mapping[int, int]) -> list[tuple[int, int]]:
    """The weights of alternatives, as steps that each mean "at least this much".

    With this order encoding, one learnt clause can rule out all the cheap ones together.
    """
    if len(weights) == 1:
        return list(weights.items())
    steps = {weight: backend.add_atom() for weight in sorted(set(weights.values()))}
    for atom, weight in weights.items():
        backend.add_rule([steps[weight]], [atom])
    for lower, higher in pairwise(steps.values()):
        backend.add_rule([lower], [higher])
    return [(steps[weight], weight - below) for below, weight in pairwise([0, *steps])]
