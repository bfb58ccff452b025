"""The facts of a task: literals that are held, and those that rules and conditions derive."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from acting.plans.grounding import Grounding
from acting.plans.propagation import Propagation, is_pairwise
from acting.plans.task import Axiom, Facts
from acting.plans.translating import Disjunct, UnmodelledError
from kr.formulas import AtMost
from kr.records import NamedTuple
from kr.terms import Term, functor_of, negate, split_sign

_DEEPEST_INLINED = 4
# Counting k of n takes about k times n axioms.
_MOST_COUNTED = 20_000


class Guard(NamedTuple):
    needs: Facts
    unless: Facts

    def __and__(self, other: Guard) -> Guard:
        needs, unless = self.needs + other.needs, self.unless + other.unless
        return Guard(tuple(dict.fromkeys(needs)), tuple(dict.fromkeys(unless)))

    def implies(self, other: Guard) -> bool:
        return set(self.needs).issuperset(other.needs) and set(self.unless).issuperset(other.unless)

    def excludes(self, other: Guard) -> bool:
        return bool(set(self.needs) & set(other.unless) or set(self.unless) & set(other.needs))


ALWAYS = Guard((), ())


class FactTable:
    """Only what some condition reads gets a number. `held` has those that acts can add or delete.

    It is not `is_whole` if a constraint was too large to encode.
    """

    def __init__(
        self, grounding: Grounding, propagation: Propagation, basic: Iterable[Term]
    ) -> None:
        self._grounding = grounding
        self._ways = grounding.translator.axioms
        self._propagation = propagation
        self._basic = dict.fromkeys(basic)
        self._derivable = propagation.given_by(self._basic)
        self.size = 0
        self.held: dict[Term, int] = {}
        self.known: dict[Term, int | bool] = {}
        self.terms: dict[int, Term] = {}
        self.axioms: list[Axiom] = []
        self._pending: list[tuple[Term, int]] = []
        self._counters: dict[tuple[int, bool], list[list[int]]] = {}
        self.is_whole = True
        self.reads_denials = False

    def new(self) -> int:
        self.size += 1
        return self.size - 1

    def value(self, literal: Term) -> bool | None:
        """What it is in every state, if acts cannot change that."""
        lasting, theory = self._grounding.lasting, self._grounding.theory
        if lasting and (literal in lasting or negate(literal) in lasting):
            return literal in lasting
        return theory.value(literal) if theory else None

    def fact(self, term: Term) -> int | bool:
        if (fact := self.known.get(term)) is None:
            fact = self.known[term] = self._numbered(term)
            if type(fact) is int:
                self.terms[fact] = term
        return fact

    def _numbered(self, term: Term) -> int | bool:
        if term in self._ways:
            self._pending.append((term, number := self.new()))
            return number
        if (value := self.value(term)) is not None:
            return value
        if term in self._basic:
            self.held[term] = self.new()
        if term not in self._derivable:
            return self.held.get(term, False)
        self._pending.append((term, number := self.new()))
        return number

    def guard(self, way: Disjunct) -> Guard | None:
        """None if it can never hold."""
        needs, unless = self._inlined(way, _DEEPEST_INLINED) if self._ways else way
        if self._derivable and not self.reads_denials:
            read = (each for each in (*needs, *unless) if each in self._derivable)
            self.reads_denials = not all(split_sign(each)[1] for each in read)
        wanted, unwanted = self._numbers(needs, False), self._numbers(unless, True)
        if wanted is None or unwanted is None or (unwanted and set(wanted) & set(unwanted)):
            return None
        return Guard(wanted, unwanted)

    def _numbers(self, terms: Iterable[Term], fatal: bool) -> Facts | None:
        """Without the constants, or None if one has the fatal value."""
        numbers: dict[int, None] = {}
        for term in terms:
            if type(fact := self.fact(term)) is int:
                numbers[fact] = None
            elif fact is fatal:
                return None
        return tuple(numbers)

    def _inlined(self, way: Disjunct, depth: int) -> Disjunct:
        """Without the helpers that are only conjunctions, which would hide from the heuristics."""
        needs, unless = list[Term](), list[Term]()

        def add(part: Disjunct) -> None:
            inner = self._inlined(part, depth - 1)
            needs.extend(inner.needs)
            unless.extend(inner.unless)

        for term in way.needs:
            ways = self._ways.get(term, ()) if depth else ()
            if len(ways) == 1:
                add(next(iter(ways)))
            else:
                needs.append(term)
        for term in way.unless:
            ways = self._ways.get(term, ()) if depth else ()
            if ways and all(len(each.needs) + len(each.unless) == 1 for each in ways):
                for each in ways:
                    add(Disjunct(each.unless, each.needs))
            else:
                unless.append(term)
        return Disjunct(tuple(needs), tuple(unless))

    def any_of(self, guards: Iterable[Guard]) -> int:
        number = self.new()
        self.axioms += [Axiom(number, *each) for each in guards]
        return number

    def violations(self, doubtful: Iterable[Term]) -> list[Guard]:
        """The ways to break a constraint that displacing one fact by another does not prevent.

        Nothing is displaced by a `doubtful` literal.
        """
        constraints = self._propagation.constraints
        joint = [c for c in constraints if not is_pairwise(c)]
        seeds = [*doubtful, *(negate(e) for c in joint for e in self._concluded_by(c))]
        tainted = {*seeds, *self._propagation.given_by(seeds)}
        return [
            Guard(needs, ())
            for position, each in enumerate(constraints)
            if not is_pairwise(each) or not tainted.isdisjoint((*each.guards, *each.members))
            for needs in self._at_least(position, each.most + 1, None)
        ]

    def _concluded_by(self, constraint: AtMost) -> list[Term]:
        literals = (*constraint.guards, *constraint.members)
        unknowable = [each for each in literals if not self._is_knowable(each)]
        spare = len(constraint.members) - constraint.most
        return (
            list(literals) if len(unknowable) < spare else unknowable * (len(unknowable) == spare)
        )

    def _is_knowable(self, literal: Term) -> bool:
        return literal in self._basic or literal in self._derivable

    def _at_least(self, position: int, wanted: int, but: Term | None) -> list[Facts]:
        """The ways for a constraint's guards and so many members to hold, `but` for one literal."""
        constraint = self._propagation.constraints[position]
        guards = [each for each in constraint.guards if each != but]
        members = [each for each in constraint.members if self._is_knowable(each)]
        others = [each for each in members if each != but]
        if len(others) < wanted or not all(map(self._is_knowable, guards)):
            return []
        gates = tuple(map(self.fact, guards))
        if wanted in (0, len(others)):
            return [(*gates, *map(self.fact, others[:wanted]))]
        if len(members) * wanted > _MOST_COUNTED:
            self.is_whole = False
            return []
        cut = members.index(but) if but in members else len(members)
        before = self._counter(position, members, True)[cut]
        after = (
            self._counter(position, members[::-1], False)[len(others) - cut] if others[cut:] else []
        )
        return [
            (*gates, *before[:some][-1:], *after[: wanted - some][-1:])
            for some in range(max(0, wanted - len(after)), min(wanted, len(before)) + 1)
        ]

    def _counter(self, position: int, members: Sequence[Term], forwards: bool) -> list[list[int]]:
        """For each number of leading members, the facts that at least 1, 2, ... of them hold."""
        if (position, forwards) not in self._counters:
            rows = self._counters[position, forwards] = [[]]
            most = self._propagation.constraints[position].most + 1
            for member in map(self.fact, members):
                last = rows[-1]
                rows.append([self.new() for _ in range(min(len(last) + 1, most))])
                for count, number in enumerate(rows[-1]):
                    self.axioms.append(Axiom(number, (member, *last[:count][-1:]), ()))
                    self.axioms += [Axiom(number, (each,), ()) for each in last[count : count + 1]]
        return self._counters[position, forwards]

    def finish(self) -> None:
        """Give axioms to every derived fact that has been read, and to those that they read."""
        while self._pending:
            term, number = self._pending.pop()
            if term in self._ways:
                guards = filter(None, map(self.guard, self._ways[term]))
                self.axioms += [Axiom(number, *each) for each in guards]
                continue
            if term in self.held:
                self.axioms.append(Axiom(number, (self.held[term],), ()))
            denial = negate(term)
            for position in dict.fromkeys(self._propagation.occurs.get(denial, ())):
                constraint = self._propagation.constraints[position]
                wanted = constraint.most + 1 - constraint.members.count(denial)
                ways = self._at_least(position, max(wanted, 0), denial)
                self.axioms += [Axiom(number, needs, ()) for needs in ways]

    def strata(self) -> list[list[Axiom]]:
        users: dict[int, list[tuple[int, int]]] = {each.head: [] for each in self.axioms}
        for head, needs, unless in self.axioms:
            for step, facts in enumerate((needs, unless)):
                for fact in filter(users.__contains__, facts):
                    users[fact].append((head, step))
        levels = dict.fromkeys(users, 0)
        pending = [fact for fact, uses in users.items() if any(step for _, step in uses)]
        most = len({functor_of(each) for each in self._ways}) + 3
        for fact in pending:
            for head, step in users[fact]:
                if levels[head] < levels[fact] + step:
                    levels[head] = levels[fact] + step
                    pending.append(head)
                    if levels[head] > most:
                        raise UnmodelledError("a condition recurs under `unless`")
        strata: list[list[Axiom]] = [[] for _ in range(max(levels.values(), default=-1) + 1)]
        for axiom in self.axioms:
            strata[levels[axiom.head]].append(axiom)
        return strata
