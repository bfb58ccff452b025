"""Joins: from some known values to all the values that patterns and tests allow.

A plan is a tree of stages, grown as it is needed. Rows follow its usual branch, chosen by what is
bound, for as long as that does not multiply them. Where it would, each row takes whichever next
stage gives it the fewest matches, so the order in which a rule was written does not matter.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple, Protocol

from kr.arithmetic import CalculationError
from kr.engine.equations import Inverse, flattened, has_value, inverse_of, sides, solvable
from kr.engine.ground import Ground
from kr.engine.indexes import FAULTY, Selection, ground_parts, picker
from kr.engine.layouts import Layout, Rows, Steps
from kr.engine.network import Atom
from kr.engine.recipes import Recipe
from kr.engine.relations import Relation, has_open_set
from kr.errors import LimitError
from kr.formulas import signature
from kr.matching import is_ground
from kr.terms import EQUAL, GROUP, Bindings, Compound, Term, Var, free_variables, row_of

# Making this many rows costs less than looking for a better way.
_FEW = 16


class Surroundings(Protocol):
    """Where a join finds its atoms, and who hears of its troubles."""

    constants: Compound

    def relation_of(self, atom: Term) -> Relation: ...
    def check_size(self, more: int) -> None: ...
    def warn(self, problem: str) -> None: ...


class Owner(Surroundings, Protocol):
    """The rule that a trigger belongs to."""

    recipe: Recipe

    def fire(self, trigger: Trigger, seeds: Rows) -> None: ...
    def make(self, solutions: Rows, needed: bool) -> None: ...


class Trigger:
    """One literal of a rule, waiting for atoms to match. Its join is planned when first needed."""

    __slots__ = ("_plan", "owner", "partners", "row")

    def __init__(self, owner: Owner, pattern: Term | None, partners: Sequence[Term]) -> None:
        self.owner = owner
        self.row = () if pattern is None else row_of(pattern)
        self.partners = partners
        self._plan: _Stage | None = None

    def solutions(self, seeds: Rows) -> Rows:
        """For each instance that has one of these as the trigger, the values of its variables."""
        owner = self.owner
        if self._plan is None:
            recipe = owner.recipe
            self._plan = _plan(owner, self.row, self.partners, recipe.tests, recipe.variables)
        constants = owner.constants
        return self._plan.run([constants + seed for seed in seeds])


class Query:
    """A join outside any rule, over live atoms. A test that never gets its values is left out."""

    def __init__(
        self,
        patterns: Sequence[Term],
        tests: Sequence[Term],
        ground: Ground,
        check_size: Callable[[int], None] = lambda _more: None,
    ) -> None:
        self.constants: Compound = ("",)
        self._ground = ground
        self.check_size = check_size
        self._patterns, self._tests = flattened(patterns, tests)
        self._plans: dict[Compound, tuple[_Stage, list[Var]]] = {}

    def relation_of(self, atom: Term) -> Relation:
        return self._ground.relation(signature(atom))

    def warn(self, problem: str) -> None:
        """A calculation with no value only means no solution here."""

    def solutions(self, bindings: Bindings) -> list[Bindings]:
        """Each way to extend the bindings to the variables that the patterns and tests bind."""
        if not self._patterns and not self._tests:
            return [bindings]
        given = tuple(bindings)
        if given not in self._plans:
            bound = (GROUP, *given, *self._patterns)
            variables = free_variables((*bound, *solvable(self._tests, set(free_variables(bound)))))
            self._plans[given] = (
                _plan(self, given, self._patterns, self._tests, variables),
                variables,
            )
        plan, variables = self._plans[given]
        rows = plan.run([(*self.constants, *bindings.values())])
        return [dict(zip(variables, row[1:], strict=True)) for row in rows]


class _Value(NamedTuple):
    """Stands in for an atom, where a value is worked out instead of looked up."""

    row: Compound


Matches = Collection[Atom | _Value]


class _Branch:
    """One way to go on. `find` gives a row's matches, or None if this way is closed to it."""

    def __init__(
        self, find: Callable[[Compound], Matches | None], make_stage: Callable[[], _Stage]
    ) -> None:
        self.find = find
        self._make_stage = make_stage

    @cached_property
    def stage(self) -> _Stage:
        return self._make_stage()


def _plan(
    setting: Surroundings,
    seed: Compound,
    partners: Sequence[Term],
    tests: Sequence[Term],
    variables: Sequence[Var],
) -> _Stage:
    checked = [i for i, part in enumerate(seed) if is_ground(part)]
    task = _Task(setting, variables, list(partners), flattened((), tests)[1])
    return _Stage(task, Layout(setting.constants), seed, checked)


class _Task(NamedTuple):
    """What is left to match and to test, on the way to values for the variables."""

    setting: Surroundings
    variables: Sequence[Var]
    partners: list[Term]
    tests: list[Term]


class _Stage:
    """Takes rows that end in a match for `taken`, and gives the solutions that they lead to."""

    def __init__(
        self, task: _Task, layout: Layout, taken: Compound, checked: Collection[int]
    ) -> None:
        self._layout = layout = layout.copy()
        self._steps = Steps(layout, task.setting.warn, task.setting.check_size)
        self._steps.take(taken, checked)
        tests = task.tests.copy()
        for test in solvable(task.tests, set(layout.slots)):
            self._steps.test(test)
            tests.remove(test)
        self._task = task._replace(tests=tests)
        self._usual = self._look_up(min(task.partners, key=self._cost)) if task.partners else None
        if not task.partners:
            values = _tuple_picker([0, *[layout.slots[each] for each in task.variables]])
            self._steps.append(lambda rows: list(map(values, rows)))

    def run(self, rows: Rows) -> Rows:
        stage = self
        while True:
            for step in stage._steps:
                rows = step(rows)
            usual = stage._usual
            if usual is None or not rows:
                return rows
            found = [usual.find(row) or () for row in rows]
            size = sum(map(len, found))
            if not size:
                return []
            if size > _FEW and size > len(rows) and stage._others:
                return stage._run_wide(usual, rows, found)
            stage, rows = usual.stage, stage._extended(rows, found)

    def _extended(self, rows: Rows, found: list[Matches]) -> Rows:
        if len(rows) > 1:
            self._task.setting.check_size(sum(map(len, found)) // 2)
        return [row + atom.row for row, atoms in zip(rows, found, strict=False) for atom in atoms]

    def _branch_out(self, usual: _Branch, rows: Rows, found: list[Matches]) -> Rows:
        shares: dict[_Branch, tuple[Rows, list[Matches]]] = {}
        for row, usually in zip(rows, found, strict=True):
            best, fewest = usual, usually
            for branch in self._others:
                if len(fewest) <= 1:
                    break
                atoms = branch.find(row)
                if atoms is not None and len(atoms) < len(fewest):
                    best, fewest = branch, atoms
            if fewest:
                share = shares.setdefault(best, ([], []))
                share[0].append(row)
                share[1].append(fewest)
        return [
            solution
            for branch, share in shares.items()
            for solution in branch.stage.run(self._extended(*share))
        ]

    @cached_property
    def _shared(self) -> Callable[[Compound], Hashable]:
        """Picks out all that the rest of the join needs of a row."""
        slots = self._layout.slots
        needed = free_variables((GROUP, *self._task.partners, *self._task.tests))
        return picker(tuple(slots[each] for each in needed if each in slots))

    def _run_wide(self, usual: _Branch, rows: Rows, found: list[Matches]) -> Rows:
        """Do the rest of the join once for all the rows that it cannot tell apart."""
        layout, key = self._layout, self._shared
        groups = {key(row): row for row in rows}
        if 2 * len(groups) > len(rows):
            return self._branch_out(usual, rows, found)
        check_size = self._task.setting.check_size
        ends: dict[Hashable, Rows] = {}
        size = 0
        for name, row in groups.items():
            ends[name] = self._branch_out(usual, [row], [usual.find(row) or ()])
            check_size((size := size + len(ends[name])) // 2)
        check_size(sum([len(ends[key(row)]) for row in rows]) // 2)
        numbered = enumerate(self._task.variables, layout.width + 1)
        values = _tuple_picker([0, *[layout.slots.get(each, slot) for slot, each in numbered]])
        return [values(row + end) for row in rows for end in ends[key(row)]]

    def _cost(self, atom: Term) -> tuple[bool, int, int]:
        """Check what is fully known first, then what shares the most variables."""
        arguments = [each for each in row_of(atom)[1:] if not is_ground(each)]
        known = sum(map(self._layout.knows, arguments))
        return known < len(arguments), -known, len(arguments)

    @cached_property
    def _others(self) -> list[_Branch]:
        """Every way on but the usual one."""
        partners = sorted(self._task.partners, key=self._cost)
        return [*self._inversions(), *map(self._look_up, partners[1:]), *self._views(partners)]

    def _after(self, partner: Term, checked: Collection[int]) -> Callable[[], _Stage]:
        partners = self._task.partners.copy()
        partners.remove(partner)
        return lambda: _Stage(
            self._task._replace(partners=partners), self._layout, row_of(partner), checked
        )

    def _look_up(self, partner: Term) -> _Branch:
        """Find a partner's atoms by the parts of it that are known."""
        layout = self._layout
        known = ground_parts(row_of(partner), layout.knows)
        buckets = self._task.setting.relation_of(partner).index(tuple(known)).buckets
        wanted = tuple(known.values())
        key = layout.builder(wanted[0]) if len(wanted) == 1 else layout.tuple_builder(wanted)
        checked = [0, *(position for position in known if isinstance(position, int))]
        return _Branch(lambda row: buckets.get(key(row), ()), self._after(partner, checked))

    def _views(self, partners: list[Term]) -> Iterator[_Branch]:
        """Find a partner's atoms by the members of their sets, or by what tests make of them."""
        slots, tests = self._layout.slots, self._task.tests
        for partner in partners:
            own: set[Term] = set(free_variables(partner))
            local = tuple(solvable(tests, own))
            variables = free_variables((GROUP, partner, *local))
            pairs: list[tuple[Term, Term]] = [(each, each) for each in variables if each in slots]
            equations = filter(None, (sides(test, slots) for test in tests if test not in local))
            joining = [pair for pair in equations if has_value(pair[1], own)]
            if local or joining or has_open_set(partner):
                yield self._view(partner, local, pairs + joining)

    def _view(
        self, partner: Term, tests: tuple[Term, ...], pairs: list[tuple[Term, Term]]
    ) -> _Branch:
        view = Selection(row_of(partner), tests, tuple(theirs for _, theirs in pairs))
        buckets = self._task.setting.relation_of(partner).index(view).buckets
        key = self._layout.tuple_builder(tuple(ours for ours, _ in pairs))

        def find(row: Compound) -> Matches | None:
            try:
                atoms = buckets.get(key(row), ())
            except (CalculationError, LimitError):
                return None
            # These fail their tests again further on, where the failure is reported.
            return [*atoms, *buckets[FAULTY]] if FAULTY in buckets else atoms

        return _Branch(find, self._after(partner, [0]))

    def _inversions(self) -> Iterator[_Branch]:
        """Solve an equation backward, as for x in `v = x + 1`."""
        for test in self._task.tests:
            if inverse := inverse_of(test, self._layout.slots):
                yield self._inversion(test, inverse)

    def _inversion(self, test: Term, inverse: Inverse) -> _Branch:
        given, rest = self._layout.tuple_builder(inverse.given), inverse.rest
        name = rest if type(rest) is Var else Var(f"=at {self._layout.width}")
        tests = [each for each in self._task.tests if each != test]
        task = self._task._replace(tests=tests if name is rest else [*tests, (EQUAL, name, rest)])

        def find(row: Compound) -> Matches | None:
            try:
                values = inverse.solve(row_of(given(row)))
            except (CalculationError, LimitError):
                return None
            return None if values is None else [_Value((each,)) for each in values]

        return _Branch(find, lambda: _Stage(task, self._layout, (name,), ()))


def _tuple_picker(slots: list[int]) -> Callable[[Compound], Compound]:
    return itemgetter(*slots) if len(slots) > 1 else lambda row: (row[slots[0]],)
