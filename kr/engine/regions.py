"""The undecided part of the network around some atoms, as a problem for the solver.

In the network, an atom that a tally counts need only be true when its definition holds. A solver
that may also make it true for no reason must then prove, case by case, that the other things do
not fit under the two ceilings of an `nexists`. So the members of a long tally are given to it as
just what they stand for, which makes the ceilings one cardinality constraint on the same literals.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import inf
from operator import attrgetter
from typing import TypeVar

from kr.engine.network import Atom, Constraint, Literal
from kr.engine.problems import FEW, Problem, Row
from kr.engine.solver import SolverLimitError
from kr.engine.sums import Body, Ceiling, added, worth_adding
from kr.engine.tallies import Tally, tally_of
from kr.records import NamedTuple

T = TypeVar("T")
_atom_of, _is_false = attrgetter("atom"), attrgetter("opposite.forced")


class _Definition(NamedTuple):
    """A constraint that makes a counted atom true once the open literals of its `body` are."""

    constraint: Constraint
    body: list[Literal]


class Region:
    """The live, unforced atoms that open constraints connect to the seeds.

    The solver's literal `numbers[atom]` is true when the atom departs from its default, and row i
    comes from `constraints[i]`. Nothing outside `adjacent` bears on the region. With `whole`,
    forced atoms are left open too, which gives all that is connected whatever the hypotheses kept.
    Without `totals`, the walk does not cross a total, which makes the problem only a part of the
    truth if it `met_total`. A walk that finds more than `most` atoms stops there, and is of no use
    to the solver. A tally is long if it has more than `short` members.
    """

    def __init__(
        self,
        seeds: Iterable[Atom],
        whole: bool = False,
        most: float = inf,
        totals: bool = True,
        short: int = FEW,
    ) -> None:
        self.numbers: dict[Atom, int] = {}
        self.atoms: list[Atom] = []
        self.constraints: list[Constraint] = []
        self.adjacent: dict[Constraint, bool] = {}
        self.met_total = False
        self._whole = whole
        self._totals = totals
        self._short = short
        self._size = 0
        self._rows: list[Row] = []
        self._long: dict[Tally, list[Literal]] = {}
        self._definitions: dict[Atom, _Definition] = {}
        self._replaced: set[Constraint] = set()
        self._other_sources: dict[int, list[Constraint]] = {}
        for atom in seeds:
            if self._is_open(atom):
                self._number(atom)
        for atom in self.atoms:
            if len(self.atoms) > most:
                break
            self._walk(atom.yes, most)
            if len(self.atoms) <= most:
                self._walk(atom.no, most)
        else:
            self._add_sums()
        self.problem = Problem(self._size, tuple(self._rows))

    def _is_open(self, atom: Atom) -> bool:
        return atom.source is not None and (self._whole or atom.reason is None)

    def _capacity(self, constraint: Constraint) -> int:
        return constraint.capacity if self._whole else constraint.slack

    def _new_number(self) -> int:
        self._size += 1
        return self._size

    def _number(self, atom: Atom) -> int:
        if atom not in self.numbers:
            self.atoms.append(atom)
            if atom.relation.counted and len(tally_of(atom).members) > self._short:
                self._define(atom)
            else:
                self.numbers[atom] = self._size = self._size + 1
        return self.numbers[atom]

    def _code(self, literal: Literal) -> int:
        number = self.numbers.get(literal.atom) or self._number(literal.atom)
        return -number if literal.usual else number

    def _define(self, counted: Atom) -> None:
        """Number the atom as the one literal that makes it true, or let it imply what does."""
        definitions = []
        for each in counted.no.occurs:
            if each.needed and (body := self._open_members(each)):
                if counted.no in body:
                    body.remove(counted.no)
                definitions.append(_Definition(each, body))
        if not definitions:
            self.numbers[counted] = self._new_number()
            self._add(tally_of(counted), 0, [(counted.yes, 1)])
            return
        first, *others = definitions
        self._definitions[counted] = first
        common = first.body
        for other in others:
            common = [each for each in common if each in other.body]
        if len(first.body) == len(common) == 1 and not self._whole:
            self.numbers[counted] = self._code(common[0])
            self._replaced.update(counted.no.occurs)
            return
        number = self.numbers[counted] = self._new_number()
        for literal in common:
            self._add_row(tally_of(counted), 1, [(number, 1), (-self._code(literal), 1)])

    def _walk(self, literal: Literal, most: float) -> None:
        adjacent = self.adjacent
        for constraint, weight in literal.occurs.items():
            if weight > constraint.slack and not self._whole:
                # A wide constraint rules this literal out, whatever its other members are.
                adjacent.setdefault(constraint, False)
                self._add(constraint, 0, [(literal, 1)])
            elif not adjacent.get(constraint):
                adjacent[constraint] = True
                if constraint.needed and constraint not in self._replaced:
                    self._add_if_open(constraint)
            else:
                continue
            if len(self.atoms) > most:
                return

    def _add_if_open(self, constraint: Constraint) -> None:
        if type(constraint) is Tally and constraint.is_total:
            self.met_total = True
            if not self._totals:
                return
        if members := self._open_members(constraint):
            terms = [(each, each.occurs[constraint]) for each in members]
            self._add(constraint, self._capacity(constraint), terms)
            if type(constraint) is Tally and len(members) > FEW:
                self._long[constraint] = members

    def _open_members(self, constraint: Constraint) -> list[Literal]:
        """The constraint's open literals, if they could break it."""
        whole, members, weight = self._whole, {}, 0
        is_sifted = type(constraint) is Tally and not whole
        for each in constraint.literals:
            atom = each.atom
            is_open = atom.source is not None and (atom.reason is None or whole)
            if is_open and each not in members and (not is_sifted or self._could_count(each)):
                members[each] = True
                weight += each.occurs[constraint]
        return [*members] if weight > (constraint.capacity if whole else constraint.slack) else []

    def _could_count(self, member: Literal) -> bool:
        """False for a thing known not to be among those counted, which only bloats a region."""
        if member.guessed or member.atom in self.numbers:
            return True
        for definition in member.opposite.occurs:
            self.adjacent.setdefault(definition, False)
            if definition.needed and not any(map(_is_false, definition.literals)):
                return True
        return False

    def _add(self, constraint: Constraint, capacity: int, terms: list[tuple[Literal, int]]) -> None:
        coded = [(self._code(each), weight) for each, weight in terms]
        if constraint not in self._replaced:
            if type(constraint) is Tally:
                defining = self._defining([each for each, _ in terms])
                replaced = [each for each, _ in defining if each in self._replaced]
                self._other_sources[len(self._rows)] = replaced
            self._add_row(constraint, capacity, coded)

    def _add_row(self, source: Constraint, capacity: int, terms: list[tuple[int, int]]) -> None:
        self.constraints.append(source)
        self._rows.append((capacity, tuple(terms)))

    def _defining(self, members: Iterable[Literal]) -> list[_Definition]:
        return [*filter(None, map(self._definitions.get, map(_atom_of, members)))]

    def _add_sums(self) -> None:
        """Add up the two bounds of each `nexists`, and the totals that bear on each other."""
        long = self._long
        pairs = [each.pair for each in long if each.pair[1:] == [each] and each.pair[0] in long]
        for pair in pairs:
            things = {member.atom.row[2:] for tally in pair for member in long[tally]}
            if len(things) > sum(map(self._capacity, pair)):
                self._add_sum(pair)
        totals = [each for each in long if self._capacity(each) > FEW]
        if any(each.pair is not totals[0].pair for each in totals):
            for positions in worth_adding([*map(self._ceiling, totals)]):
                chosen = [totals[position] for position in positions]
                if chosen[0].pair is not chosen[1].pair:
                    self._add_sum(chosen)

    def _ceiling(self, tally: Tally) -> Ceiling:
        bodies = [tuple(map(self._code, each.body)) for each in self._defining(self._long[tally])]
        return Ceiling(self._capacity(tally), bodies)

    def _add_sum(self, tallies: Sequence[Tally]) -> None:
        first, *others = map(self._ceiling, tallies)
        capacity, things = added(first, others)
        if (excess := len(things) - capacity) > 0:
            terms = [(self._any_of(bodies, tallies[0]), 1) for bodies in things]
            terms += [(self._gate(tally), excess) for tally in tallies]
            self._add_row(tallies[0], capacity + excess * len(tallies), terms)

    def _gate(self, tally: Tally) -> int:
        """An atom that is true as long as the `nexists` behind the tally is kept."""
        number = self._new_number()
        sources = [each.constraint for each in self._defining(self._long[tally])] + [tally]
        self._other_sources[len(self._rows)] = sources
        self._add_row(sources[0], 0, [(-number, 1)])
        return number

    def _any_of(self, bodies: list[Body], source: Constraint) -> int:
        """A literal of the solver that is true when one of the bodies holds."""
        if len(bodies) == len(bodies[0]) == 1:
            return bodies[0][0]
        number = self._new_number()
        for body in bodies:
            self._add_row(source, len(body), [(each, 1) for each in (-number, *body)])
        return number

    def flips(self, true: Iterable[int]) -> list[Literal]:
        """The literals that a model has and the witness lacks."""
        model = frozenset(true)
        literals = (
            atom.departure if (abs(number) in model) == (number > 0) else atom.departure.opposite
            for atom, number in self.numbers.items()
        )
        return [each for each in literals if not each.guessed]

    def sources(self, rows: Iterable[int]) -> Iterator[Constraint]:
        """The constraints that the rows at these positions follow from."""
        for position in rows:
            yield self.constraints[position]
            yield from self._other_sources.get(position, ())

    def solve(self, ask: Callable[[Problem], T]) -> T:
        """Put a question to the solver, and if it takes too long say which rules made it hard."""
        try:
            return ask(self.problem)
        except SolverLimitError as error:
            sources = self.sources(range(len(self._rows)))
            origins = dict.fromkeys(each.origin for each in sources if each.origin)
            culprits = sorted(origins, key=lambda hypothesis: -hypothesis.age)[:3]
            listed = "".join(f"\n  {hypothesis}" for hypothesis in culprits)
            message = f"{error.message}\nIt was reasoning by cases from:{listed}"
            raise SolverLimitError(message, culprits[0].place if culprits else None) from None
