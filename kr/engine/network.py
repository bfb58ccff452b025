"""Ground constraints, the beliefs that counting forces from them, and why.

A constraint says that its true literals weigh at most `capacity`. A member weighs 1, and a guard
so much that the constraint cannot be broken while the guard is false.

Two assignments are kept current. The *forced* one is partial: each of its literals has the
constraint that forced it as its reason. The *guessed* one is total and extends it: while no
constraint is strained it is a model, the witness, and what is false in it is not believed.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Collection, Iterable
from itertools import islice
from typing import Any, Protocol

from kr.engine.hypothesis import Hypothesis
from kr.formulas import Signature
from kr.terms import NOT, Compound, Term

# A constraint that would force more members than this leaves them undecided instead, so that
# moving the one true member of thousands does not visit the rest.
WIDE = 16


class Predicate(Protocol):
    """A `Relation` as its atoms see it. The last four are for joins, which are built on this."""

    signature: Signature
    default: bool
    private: bool
    assumed: bool
    counted: bool
    has_sets: bool
    atoms: dict[Term, Atom]
    live: dict[Atom, None]
    departed: dict[Atom, None]
    watched: list[bool]
    awaited: list[bool]
    indexes: Any
    mentions: Any
    triggers: Any
    echoes: Any


class Literal:
    """An atom or its negation. `occurs` gives its weight in each constraint that has it."""

    __slots__ = ("atom", "forced", "guessed", "occurs", "opposite", "usual")
    opposite: Literal

    def __init__(self, atom: Atom, usual: bool) -> None:
        self.atom = atom
        self.usual = self.guessed = usual
        self.forced = False
        self.occurs: dict[Constraint, int] = {}

    @property
    def positive(self) -> bool:
        return self is self.atom.yes

    @property
    def formula(self) -> Term:
        return self.atom.term if self is self.atom.yes else (NOT, self.atom.term)

    def is_ruled_out(self) -> Constraint | None:
        """A constraint with no slack left for this literal, even if it was too wide to force."""
        return next((c for c, weight in self.occurs.items() if weight > c.slack), None)


class Atom:
    """A ground proposition. It is *live* while `source` offers that it may leave its default."""

    __slots__ = ("known", "no", "reason", "relation", "row", "source", "stamp", "term", "yes")

    def __init__(self, term: Term, relation: Predicate) -> None:
        self.term = term
        self.row: Compound = term if type(term) is tuple else (term,)
        self.relation = relation
        self.yes = yes = Literal(self, relation.default)
        self.no = no = Literal(self, not relation.default)
        yes.opposite, no.opposite = no, yes
        self.reason: Constraint | None = None
        self.source: Constraint | None = None
        self.known: Literal | None = None
        self.stamp = 0

    @property
    def departure(self) -> Literal:
        """The literal that is false by default."""
        return self.no if self.yes.usual else self.yes

    @property
    def value(self) -> Literal | None:
        """The forced literal, if there is one."""
        if self.reason is None:
            return None
        return self.yes if self.yes.forced else self.no


class Constraint:
    """`slack` is the capacity left by the forced literals, and `room` by the guessed ones.

    The first `required` literals are its triggers: it is `needed` while all their atoms are live.
    Only a constraint that may be wide keeps `leaning`, its guessed literals.
    """

    __slots__ = (
        "attached",
        "capacity",
        "forced",
        "guards",
        "heaviest",
        "leaning",
        "literals",
        "needed",
        "origin",
        "required",
        "room",
        "slack",
        "wide",
    )

    def __init__(
        self,
        literals: Collection[Literal],
        bound: int,
        origin: Hypothesis | None,
        guards: int = 0,
        required: int = 0,
    ) -> None:
        self.literals = literals
        self.origin = origin
        self.guards = guards
        self.required = required
        excess = len(literals) - guards - bound
        self.heaviest = excess if guards else 1
        self.capacity = self.slack = self.room = bound + guards * excess
        self.wide = excess > WIDE
        self.leaning: dict[Literal, None] | None = {} if self.wide else None
        self.forced: list[Literal] | None = None
        self.needed = self.attached = False

    def is_triggered_by(self, literal: Literal) -> bool:
        return literal in islice(self.literals, self.required)

    def is_echoing(self) -> bool:
        """Whether a forced literal keeps this constraint in being, though it is not needed."""
        return False

    def true_literals(self) -> list[Literal]:
        candidates = self.literals if self.leaning is None else self.leaning
        return [literal for literal in candidates if literal.forced]

    def culprits(self) -> list[Literal]:
        """Forced literals that break it: all of them, unless that is far more than it takes."""
        if self.guards or self.leaning is None or self.slack >= -WIDE:
            return self.true_literals()
        return list(islice((each for each in self.leaning if each.forced), self.capacity + 1))


class Network:
    """Changes are logged for whoever keeps more derived state: the literals `forced` and
    `withdrawn`, the atoms `stirred` in any other way, and the constraints `rewired`."""

    def __init__(self) -> None:
        self.forced: list[Literal] = []
        self.withdrawn: list[Literal] = []
        self.stirred: list[Atom] = []
        self.rewired: list[Constraint] = []
        # How far the grounder has read the first two logs.
        self.echoed = self.doubted = 0
        # How many literals have been forced, atoms stirred and constraints rewired, in all.
        self.work = 0
        self._withdrawals = 0
        #: Reads the logs before they are cleared.
        self.reader: Callable[[], None] | None = None
        self.strained: list[Constraint] = []
        self.guesses_to_restore: dict[Atom, Literal] | None = None
        self._broken: dict[Constraint, None] = {}
        self.agenda: deque[Constraint] = deque()
        self._clock = 0

    def attach(self, constraint: Constraint) -> None:
        guards, guard_weight = constraint.guards, constraint.heaviest
        for literal in constraint.literals:
            weight = guard_weight if guards > 0 else 1
            guards -= 1
            occurs = literal.occurs
            if constraint in occurs:
                occurs[constraint] += weight
                constraint.heaviest = max(constraint.heaviest, occurs[constraint])
            else:
                occurs[constraint] = weight
            if literal.guessed:
                constraint.room -= weight
                if literal.forced:
                    constraint.slack -= weight
        if constraint.leaning is not None:
            constraint.leaning.update((each, None) for each in constraint.literals if each.guessed)
        constraint.attached = True
        self.review(constraint)

    def review(self, constraint: Constraint) -> None:
        """Take note of a constraint that is new or has other members."""
        self.rewired.append(constraint)
        if constraint.slack < constraint.heaviest:
            self.agenda.append(constraint)
        if constraint.room < 0:
            self.strained.append(constraint)

    def detach(self, constraint: Constraint) -> None:
        constraint.attached = False
        self.rewired.append(constraint)
        for literal in constraint.literals:
            literal.occurs.pop(constraint, None)
        self.withdraw(constraint)

    def withdraw(self, constraint: Constraint) -> None:
        """Unforce all that rests on the constraint. What has another reason comes back later."""
        doomed, constraint.forced = constraint.forced, None
        agenda = self.agenda
        while doomed:
            literal = doomed.pop()
            literal.forced = False
            literal.atom.reason = None
            self.withdrawn.append(literal)
            for user, weight in literal.occurs.items():
                user.slack += weight
                if user.forced:
                    doomed += user.forced
                    user.forced = None
                if user.slack < user.heaviest:
                    agenda.append(user)
            for other in literal.opposite.occurs:
                if other.slack < other.heaviest:
                    agenda.append(other)

    def propagate(self) -> None:
        """Force every literal that some constraint has no slack to do without."""
        agenda = self.agenda
        while agenda:
            constraint = agenda.popleft()
            slack = constraint.slack
            if slack >= constraint.heaviest or not constraint.attached:
                continue
            if slack < 0:
                self._broken[constraint] = None
                continue
            for literal in _urgent(constraint) if constraint.wide else constraint.literals:
                if literal.atom.reason is None and literal.occurs[constraint] > slack:
                    self._force(literal.opposite, constraint)

    def _force(self, literal: Literal, reason: Constraint) -> None:
        atom = literal.atom
        literal.forced = True
        atom.reason = reason
        atom.stamp = self._clock = self._clock + 1
        if reason.forced is None:
            reason.forced = [literal]
        else:
            reason.forced.append(literal)
        self.forced.append(literal)
        if not literal.guessed:
            self._flip(literal)
        for constraint, weight in literal.occurs.items():
            constraint.slack -= weight
            if constraint.slack < constraint.heaviest:
                self.agenda.append(constraint)

    def guess(self, literal: Literal) -> None:
        """Flip the witness so that this literal is true in it."""
        self.stirred.append(literal.atom)
        self._flip(literal)

    def _flip(self, literal: Literal) -> None:
        atom, opposite = literal.atom, literal.opposite
        literal.guessed, opposite.guessed = True, False
        if literal.usual:
            del atom.relation.departed[atom]
        else:
            atom.relation.departed[atom] = None
        if self.guesses_to_restore is not None:
            self.guesses_to_restore.setdefault(atom, opposite)
        for constraint, weight in opposite.occurs.items():
            constraint.room += weight
            if constraint.leaning is not None:
                del constraint.leaning[opposite]
        for constraint, weight in literal.occurs.items():
            constraint.room -= weight
            if constraint.leaning is not None:
                constraint.leaning[literal] = None
            if constraint.room < 0:
                self.strained.append(constraint)

    def changed_atoms(self) -> list[Atom]:
        return [literal.atom for literal in self.withdrawn + self.forced] + self.stirred

    @property
    def version(self) -> int:
        """Grows with every change, even of a guess."""
        logged = len(self.forced) + len(self.withdrawn) + len(self.stirred) + len(self.rewired)
        return self.work + self._withdrawals + logged

    def clear_logs(self) -> None:
        if self.reader:
            self.reader()
        self._withdrawals += len(self.withdrawn)
        self.work += len(self.forced) + len(self.stirred) + len(self.rewired)
        self.forced, self.withdrawn, self.stirred, self.rewired = [], [], [], []
        self.echoed = self.doubted = 0

    def broken(self) -> Constraint | None:
        """A constraint that the forced literals violate."""
        while self._broken:
            constraint = next(reversed(self._broken))
            if constraint.attached and constraint.slack < 0:
                return constraint
            self._broken.popitem()
        return None

    def all_broken(self) -> list[Constraint]:
        self._broken = {each: None for each in self._broken if each.attached and each.slack < 0}
        return list(self._broken)


def _urgent(constraint: Constraint) -> list[Literal]:
    """What a wide constraint forces at once: its guards, and the members that the witness has."""
    leaning = constraint.leaning if constraint.slack == 0 and constraint.leaning else ()
    return [*islice(constraint.literals, constraint.guards), *leaning]


def premises(literal: Literal) -> list[Literal]:
    """The earlier literals that left a forced literal's reason no other choice."""
    atom = literal.atom
    assert atom.reason is not None
    return [each for each in atom.reason.true_literals() if each.atom.stamp < atom.stamp]


def support(constraints: Collection[Constraint], literals: Iterable[Literal]) -> list[Hypothesis]:
    """The hypotheses behind some constraints and forced literals."""
    origins = {constraint.origin: None for constraint in constraints} if constraints else {}
    pending = list(literals)
    seen = set(pending)
    while pending:
        literal = pending.pop()
        reason = literal.atom.reason
        assert reason is not None
        origins[reason.origin] = None
        for premise in premises(literal) if len(reason.literals) > 1 else ():
            if premise not in seen:
                seen.add(premise)
                pending.append(premise)
    return list(filter(None, origins))
