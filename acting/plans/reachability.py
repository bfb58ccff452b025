"""A Datalog engine, to find what could ever hold if nothing were deleted.

Rules are joined semi-naively, a set of rows at a time. A row is the values of the variables that
are bound so far. A condition that no act can change is solved by the mind, once for each input.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from operator import itemgetter

from kr.arithmetic import CalculationError, is_arithmetic
from kr.matching import is_ground, matches, substitute
from kr.records import NamedTuple
from kr.terms import (
    GROUP,
    NOT,
    Bindings,
    Compound,
    Term,
    Var,
    free_variables,
    replaced,
    row_of,
    split_sign,
)

Solve = Callable[[Term, Bindings], Iterable[Bindings]]
Builder = Callable[[Compound], Term]


class Reached(NamedTuple):
    """A literal that must have been reached. Unless it is `of_state`, it only guides the search."""

    literal: Term
    of_state: bool = True


class Fixed(NamedTuple):
    """A condition that no act changes. It waits for what it `needs`, and `binds` more."""

    condition: Term
    needs: frozenset[Var]
    binds: tuple[Var, ...]


Item = Reached | Fixed


def _relation(literal: Term) -> Hashable:
    atom, positive = split_sign(literal)
    row = row_of(atom)
    return row[0], len(row), positive


def _picker(positions: Sequence[int]) -> Callable[[Compound], Compound]:
    if len(positions) > 1:
        return itemgetter(*positions)
    return itemgetter(slice(positions[0], positions[0] + 1) if positions else slice(0))


def builder(term: Term, variables: Sequence[Var]) -> Builder:
    """Gives the term with the values of a row in place of the variables."""
    if is_ground(term):
        value = substitute(term, {})
        return lambda _row: value
    if type(term) is tuple and term[0] is NOT:
        inner = builder(term[1], variables)
        return lambda row: (NOT, inner(row))
    if type(term) is tuple and all(each in variables or type(each) is not tuple for each in term):
        constants = tuple(each for each in term if type(each) is not Var)
        if all(map(is_ground, constants)) and type(term[0]) is not Var and not is_arithmetic(term):
            pick = _picker([[*variables, *constants].index(each) for each in term])
            return lambda row: pick(row + constants)
    return lambda row: substitute(term, dict(zip(variables, row, strict=True)))


class _Pattern:
    """The values of a literal's variables in each fact that matches it, with indexes on them."""

    def __init__(self, literal: Term) -> None:
        self.atom = split_sign(literal)[0]
        self.variables = free_variables(self.atom)
        self.is_plain = list(row_of(self.atom)[1:]) == self.variables
        self.rows: list[Compound] = []
        self.triggered: list[tuple[Join, int]] = []
        self._indexes: dict[tuple[int, ...], dict[Compound, list[Compound]]] = {}

    def take(self, atoms: list[Term]) -> list[Compound]:
        if self.is_plain:
            rows = [row_of(each)[1:] for each in atoms]
        else:
            found = (each for atom in atoms for each in matches(self.atom, atom, {}))
            rows = [tuple([each[name] for name in self.variables]) for each in found]
        self.rows += rows
        for positions, index in self._indexes.items():
            self._file(rows, positions, index)
        return rows

    def index(self, positions: tuple[int, ...]) -> dict[Compound, list[Compound]]:
        if positions not in self._indexes:
            self._file(self.rows, positions, self._indexes.setdefault(positions, {}))
        return self._indexes[positions]

    def _file(
        self, rows: list[Compound], known: tuple[int, ...], index: dict[Compound, list[Compound]]
    ) -> None:
        key = _picker(known)
        rest = _picker([i for i in range(len(self.variables)) if i not in known])
        for row in rows:
            index.setdefault(key(row), []).append(rest(row))


class _Solved(dict[Compound, list[Compound]]):
    def __init__(self, condition: Term, given: list[Var], new: list[Var], solve: Solve) -> None:
        self._question = condition, given, new, solve

    def __missing__(self, key: Compound) -> list[Compound]:
        condition, given, new, solve = self._question
        rows: dict[Compound, None] = {}
        # Facts that could never hold together may give a calculation what it cannot take.
        with suppress(CalculationError):
            for found in solve(condition, dict(zip(given, key, strict=True))):
                rows[tuple([found.get(each, each) for each in new])] = None
                if not new:
                    break
        self[key] = list(rows)
        return self[key]


_Step = tuple[Callable[[Compound], Compound], dict[Compound, list[Compound]]]


class Join:
    """`fire` is given the rows of values for the `variables`, each once."""

    def __init__(self, items: Sequence[Item]) -> None:
        self.items = items
        bound = ((GROUP, *each.binds) if isinstance(each, Fixed) else each[0] for each in items)
        self.variables = free_variables((GROUP, *bound))
        self.fire: Callable[[list[Compound]], None] = lambda _rows: None
        self.patterns: dict[int, _Pattern] = {}
        self.plans: dict[int, tuple[list[_Step], Callable[[Compound], Compound]]] = {}
        self.seen: set[Compound] = set()


class Reachability:
    """`spend` hears how many rows each step of a join has made, and may raise."""

    def __init__(self, solve: Solve, spend: Callable[[int], None]) -> None:
        self._solve = solve
        self._spend = spend
        self.reached: dict[Term, None] = {}
        self.new: list[Term] = []
        self._patterns: dict[Term, _Pattern] = {}
        self._general: dict[Hashable, list[_Pattern]] = {}
        self._solved: dict[Term, _Solved] = {}
        self._unconditional: list[Join] = []

    def add_clause(self, clause: Join) -> None:
        """All come before the first round."""
        for position, item in enumerate(clause.items):
            if isinstance(item, Reached):
                key = _standard(item.literal)
                if key not in self._patterns:
                    self._patterns[key] = _Pattern(key)
                    if not is_ground(key):
                        self._general.setdefault(_relation(key), []).append(self._patterns[key])
                clause.patterns[position] = self._patterns[key]
                self._patterns[key].triggered.append((clause, position))
        if not clause.patterns:
            self._unconditional.append(clause)

    def add(self, literals: Iterable[Term]) -> None:
        for literal in literals:
            if literal not in self.reached:
                self.reached[literal] = None
                self.new.append(literal)

    def advance(self) -> None:
        """One round: join what is new with all that has been reached."""
        new, self.new = self.new, []
        atoms: dict[_Pattern, list[Term]] = {}
        for literal in new:
            exact = self._patterns.get(literal)
            for pattern in (*self._general.get(_relation(literal), ()), *filter(None, [exact])):
                atoms.setdefault(pattern, []).append(split_sign(literal)[0])
        fresh = {pattern: pattern.take(listed) for pattern, listed in atoms.items()}
        while self._unconditional:
            self._join(self._unconditional.pop(), -1, [()])
        for pattern, rows in fresh.items():
            for clause, position in pattern.triggered if rows else ():
                if all(each.rows for each in clause.patterns.values()):
                    self._join(clause, position, rows)

    def _join(self, clause: Join, first: int, rows: list[Compound]) -> None:
        if first not in clause.plans:
            clause.plans[first] = self._plan(clause, first)
        steps, in_order = clause.plans[first]
        for key, index in steps:
            if isinstance(index, _Solved):
                found = [index[key(row)] for row in rows]
            else:
                found = [index.get(key(row), []) for row in rows]
            # Paid for first: one step of a join can outgrow the memory.
            self._spend(sum(map(len, found)))
            rows = [row + more for row, rest in zip(rows, found, strict=True) for more in rest]
        rows = [row for row in dict.fromkeys(map(in_order, rows)) if row not in clause.seen]
        clause.seen.update(rows)
        if rows:
            clause.fire(rows)

    def _plan(self, clause: Join, first: int) -> tuple[list[_Step], Callable[[Compound], Compound]]:
        """Checks first, and then what shares a variable and brings the fewest new ones."""
        uses = {i: free_variables(item[0]) for i, item in enumerate(clause.items)}
        bound, steps = uses.pop(first, []), list[_Step]()

        def brought(i: int) -> list[Var]:
            item = clause.items[i]
            gives = item.binds if isinstance(item, Fixed) else uses[i]
            return [each for each in gives if each not in bound]

        def promise(i: int) -> tuple[bool, bool, bool, int]:
            item, new = clause.items[i], brought(i)
            waits = isinstance(item, Fixed) and not item.needs.issubset(bound)
            return waits, bool(new), len(new) == len(uses[i]) == _width(item), len(new)

        ground = [i for i in reversed(uses) if not uses[i]]
        while uses:
            i = ground.pop() if ground else min(uses, key=promise)
            item, new = clause.items[i], brought(i)
            given = [each for each in uses[i] if each in bound]
            if isinstance(item, Fixed):
                key = _standard((GROUP, item.condition, (GROUP, *given), (GROUP, *new)))
                solved = _Solved(item.condition, given, new, self._solve)
                index: dict[Compound, list[Compound]] = self._solved.setdefault(key, solved)
            else:
                index = clause.patterns[i].index(tuple(map(uses[i].index, given)))
            steps.append((_picker([bound.index(each) for each in given]), index))
            bound += new
            del uses[i]
        return steps, _picker([bound.index(each) for each in clause.variables])


def _width(item: Item) -> int:
    """How many variables it would have if no argument were a constant."""
    return max(len(row_of(split_sign(item[0])[0])) - 1, len(free_variables(item[0])))


def _standard(term: Term) -> Term:
    return replaced(term, {old: Var(f"#{i}") for i, old in enumerate(free_variables(term))})
