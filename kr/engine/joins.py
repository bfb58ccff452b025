"""Joins: from some known values to all the values that patterns and tests allow.

A plan is a tree of stages, grown as it is needed. Rows follow its usual branch, chosen by what is
bound, for as long as that does not multiply them. Where it would, each row takes whichever next
stage gives it the fewest matches, so the order in which a rule was written does not matter.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import repeat
from typing import Any, Generic, Protocol, TypeVar

from kr.arithmetic import CalculationError
from kr.engine.equations import Inverse, flattened, has_value, inverse_of, sides, solvable
from kr.engine.indexes import FAULTY, Filing, Position, Selection, ground_parts, picker
from kr.engine.layouts import Builder, Layout, Overseer, Rows, Steps
from kr.engine.relations import has_open_set
from kr.errors import LimitError
from kr.formulas import Signature, signature
from kr.matching import is_ground
from kr.records import NamedTuple
from kr.terms import (
    EQUAL,
    GROUP,
    Bindings,
    Compound,
    Term,
    Var,
    free_variables,
    row_of,
    tuple_picker,
)

# Making this many rows costs less than looking for a better way.
_FEW = 16


# The rows that match, each under whatever it is the row of.
Matches = Mapping[Any, Compound]
Find = Callable[[Compound], Matches | None]
_NONE: Matches = {}
OwnerT = TypeVar("OwnerT")


class Filed(Protocol):
    """Where a join finds its rows."""

    def filed(self, predicate: Signature, filing: Filing) -> Mapping[Hashable, Matches]: ...


class Surroundings(Overseer, Protocol):
    @property
    def ground(self) -> Filed: ...


class JoinPlan:
    """From atoms that match `row` to the values of the variables. It is planned when first needed,
    and holds nothing of any mind, so all those with the same rule share it."""

    __slots__ = ("_constants", "_first", "_task", "positions", "row")

    def __init__(
        self,
        row: Compound,
        partners: Sequence[Term],
        tests: Sequence[Term],
        variables: Sequence[Var],
        constants: Compound = ("",),
    ) -> None:
        self.row = row
        self.positions = tuple(ground_parts(row)) if row else ()
        self._constants = constants
        self._task = variables, partners, tests
        self._first: _Stage | None = None

    def solutions(self, seeds: Rows, setting: Surroundings, constants: Compound = ()) -> Rows:
        """For each solution that begins with one of these, a filler and then the values.

        Other `constants` may stand in for those that it was planned with.
        """
        if self._first is None:
            variables, partners, tests = self._task
            task = _Task(variables, list(partners), flattened((), tests)[1] if tests else [])
            checked = [i for i, part in enumerate(self.row) if is_ground(part)]
            self._first = _Stage(task, Layout(self._constants), self.row, checked)
        return self._first.run([*map((constants or self._constants).__add__, seeds)], setting)


class Trigger(Generic[OwnerT]):
    """One literal of a rule, waiting for atoms to match."""

    __slots__ = ("join", "owner", "positions", "row")

    def __init__(self, owner: OwnerT, join: JoinPlan) -> None:
        self.owner = owner
        self.join = join
        self.row, self.positions = join.row, join.positions


class Query:
    """A join outside any rule, over live atoms. A test that never gets its values is left out."""

    def __init__(
        self,
        patterns: Sequence[Term],
        tests: Sequence[Term],
        ground: Filed,
        check_size: Callable[[int], None] = lambda _more: None,
    ) -> None:
        self.ground = ground
        self.check_size = check_size
        self._patterns, self._tests = flattened(patterns, tests)
        self._joins: dict[Compound, tuple[JoinPlan, list[Var]]] = {}

    def warn(self, problem: str) -> None:
        """A calculation with no value only means no solution here."""

    def solutions(self, bindings: Bindings) -> list[Bindings]:
        """Each way to extend the bindings to the variables that the patterns and tests bind."""
        if not self._patterns and not self._tests:
            return [bindings]
        given = tuple(bindings)
        if given not in self._joins:
            bound = (GROUP, *given, *self._patterns)
            variables = free_variables((*bound, *solvable(self._tests, set(free_variables(bound)))))
            self._joins[given] = JoinPlan(given, self._patterns, self._tests, variables), variables
        join, variables = self._joins[given]
        rows = join.solutions([tuple(bindings.values())], self)
        return [dict(zip(variables, row[1:], strict=True)) for row in rows]


class _Branch:
    """One way to go on. The function that `finder` makes for a mind's atoms gives a row's matches,
    or None if this way is closed to it."""

    def __init__(self, finder: Callable[[Filed], Find], make_stage: Callable[[], _Stage]) -> None:
        self.finder = finder
        self._make_stage = make_stage

    @cached_property
    def stage(self) -> _Stage:
        return self._make_stage()


class _LookUp(_Branch):
    """Finds a partner's atoms by the parts of it that are known."""

    def __init__(
        self, partner: Term, known: dict[Position, Term], key: Builder, after: Callable[[], _Stage]
    ) -> None:
        super().__init__(self._finder, after)
        self._predicate, self._positions, self.key = signature(partner), tuple(known), key

    def buckets(self, ground: Filed) -> Mapping[Hashable, Matches]:
        return ground.filed(self._predicate, self._positions)

    def _finder(self, ground: Filed) -> Find:
        buckets, key = self.buckets(ground), self.key
        return lambda row: buckets.get(key(row), _NONE)


class _Task(NamedTuple):
    """What is left to match and to test, on the way to values for the variables."""

    variables: Sequence[Var]
    partners: list[Term]
    tests: list[Term]


class _Stage:
    """Takes rows that end in a match for `taken`, and gives the solutions that they lead to."""

    def __init__(
        self, task: _Task, layout: Layout, taken: Compound, checked: Collection[int]
    ) -> None:
        self._layout = layout = layout.copy()
        self._steps = Steps(layout)
        self._steps.take(taken, checked)
        if task.tests:
            tests = task.tests.copy()
            for test in solvable(task.tests, set(layout.slots)):
                self._steps.test(test)
                tests.remove(test)
            task = _Task(task.variables, task.partners, tests)
        self._task = task
        self._usual = self._look_up(min(task.partners, key=self._cost)) if task.partners else None
        if not task.partners:
            self._values = tuple_picker([0, *map(layout.slots.__getitem__, task.variables)])

    def run(self, rows: Rows, setting: Surroundings) -> Rows:
        stage = self
        while True:
            for step in stage._steps:
                rows = step(rows, setting)
            usual = stage._usual
            if usual is None:
                return [*map(stage._values, rows)]
            if not rows or not (buckets := usual.buckets(setting.ground)):
                return []
            found: list[Matches] = [*map(buckets.get, map(usual.key, rows), repeat(_NONE))]
            size = sum(map(len, found))
            if not size:
                return []
            if size > _FEW and size > len(rows) and stage._others:
                return stage._run_wide(usual, rows, found, setting)
            stage, rows = usual.stage, _extended(rows, found, setting)

    def _branch_out(
        self,
        ways: dict[_Branch, Find],
        usual: _Branch,
        rows: Rows,
        found: list[Matches],
        setting: Surroundings,
    ) -> Rows:
        shares: dict[_Branch, tuple[Rows, list[Matches]]] = {}
        for row, usually in zip(rows, found, strict=True):
            best, fewest = usual, usually
            for branch, find in ways.items():
                if len(fewest) <= 1:
                    break
                atoms = find(row)
                if atoms is not None and len(atoms) < len(fewest):
                    best, fewest = branch, atoms
            if fewest:
                share = shares.setdefault(best, ([], []))
                share[0].append(row)
                share[1].append(fewest)
        return [
            solution
            for branch, share in shares.items()
            for solution in branch.stage.run(_extended(*share, setting), setting)
        ]

    @cached_property
    def _shared(self) -> Callable[[Compound], Hashable]:
        """Picks out all that the rest of the join needs of a row."""
        slots = self._layout.slots
        needed = free_variables((GROUP, *self._task.partners, *self._task.tests))
        return picker(tuple(slots[each] for each in needed if each in slots))

    def _run_wide(
        self, usual: _Branch, rows: Rows, found: list[Matches], setting: Surroundings
    ) -> Rows:
        """Do the rest of the join once for all the rows that it cannot tell apart."""
        layout, key = self._layout, self._shared
        ways = {branch: branch.finder(setting.ground) for branch in self._others}
        groups = {key(row): row for row in rows}
        if 2 * len(groups) > len(rows):
            return self._branch_out(ways, usual, rows, found, setting)
        check_size, find = setting.check_size, usual.finder(setting.ground)
        ends: dict[Hashable, Rows] = {}
        size = 0
        for name, row in groups.items():
            ends[name] = self._branch_out(ways, usual, [row], [find(row) or _NONE], setting)
            check_size((size := size + len(ends[name])) // 2)
        check_size(sum([len(ends[key(row)]) for row in rows]) // 2)
        numbered = enumerate(self._task.variables, layout.width + 1)
        values = tuple_picker([0, *[layout.slots.get(each, slot) for slot, each in numbered]])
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

    def _look_up(self, partner: Term) -> _LookUp:
        layout = self._layout
        known = ground_parts(row_of(partner), layout.knows)
        wanted = tuple(known.values())
        key = layout.builder(wanted[0]) if len(wanted) == 1 else layout.tuple_builder(wanted)
        checked = [0, *(position for position in known if isinstance(position, int))]
        return _LookUp(partner, known, key, self._after(partner, checked))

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
        key = self._layout.tuple_builder(tuple(ours for ours, _ in pairs))

        def finder(ground: Filed) -> Find:
            return partial(find, ground.filed(signature(partner), view))

        def find(buckets: Mapping[Hashable, Matches], row: Compound) -> Matches | None:
            try:
                atoms = buckets.get(key(row), _NONE)
            except (CalculationError, LimitError):
                return None
            # These fail their tests again further on, where the failure is reported.
            return {**atoms, **buckets[FAULTY]} if FAULTY in buckets else atoms

        return _Branch(finder, self._after(partner, [0]))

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
            return None if values is None else {each: (each,) for each in values}

        return _Branch(lambda _ground: find, lambda: _Stage(task, self._layout, (name,), ()))


def _extended(rows: Rows, found: list[Matches], overseer: Overseer) -> Rows:
    if len(rows) > 1:
        overseer.check_size(sum(map(len, found)) // 2)
    extended = []
    for row, atoms in zip(rows, found, strict=False):
        for match in atoms.values():
            extended.append(row + match)
    return extended
