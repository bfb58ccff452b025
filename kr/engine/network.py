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
from operator import attrgetter
from typing import Any, Protocol

from kr.engine.hypothesis import Hypothesis
from kr.formulas import Signature
from kr.terms import NOT, Compound, Term

# A constraint that would force more members than this leaves them undecided instead, so that
# moving the one true member of thousands does not visit the rest.
WIDE = 16
NOWHERE: dict[Constraint, int] = {}
_atom_of = attrgetter("atom")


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
    """An atom or its negation. `occurs` gives its weight in each constraint that has it.

    Most literals are in one constraint or none, so such a dictionary is shared, and never changed.
    """

    __slots__ = ("atom", "forced", "guessed", "occurs", "opposite", "usual")
    atom: Atom
    forced: bool
    guessed: bool
    occurs: dict[Constraint, int]
    opposite: Literal
    usual: bool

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
    """A ground proposition. It is *live* while `source` offers that it may leave its default.

    While it is forced, `earlier` is the literal that its reason forced just before.
    """

    __slots__ = (
        "earlier",
        "known",
        "no",
        "reason",
        "relation",
        "row",
        "source",
        "stamp",
        "term",
        "yes",
    )

    def __init__(self, term: Term, relation: Predicate) -> None:
        self.term = term
        self.row: Compound = term if type(term) is tuple else (term,)
        self.relation = relation
        # A constructor for the literals would take as long as all the rest.
        self.yes = yes = Literal()
        self.no = no = Literal()
        yes.atom = no.atom = self
        yes.opposite, no.opposite = no, yes
        yes.usual = yes.guessed = usual = relation.default
        no.usual = no.guessed = not usual
        yes.forced = no.forced = False
        yes.occurs = no.occurs = NOWHERE
        self.reason: Constraint | None = None
        self.source: Constraint | None = None
        self.known: Literal | None = None
        self.earlier: Literal | None = None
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
    Only a constraint that may be wide keeps `leaning`, its guessed literals. `forced` is the last
    literal that it forced.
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
        self.wide = wide = excess > WIDE
        self.leaning: dict[Literal, None] | None = {} if wide else None
        self.forced: Literal | None = None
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
        self._withdrawals = self._guesses = 0
        #: Reads the logs before they are cleared.
        self.reader: Callable[[], None] | None = None
        self.strained: list[Constraint] = []
        self.guesses_to_restore: dict[Atom, Literal] | None = None
        self._broken: dict[Constraint, None] = {}
        self.agenda: deque[Constraint] = deque()
        self._clock = 0

    def attach(self, constraint: Constraint) -> None:
        guards, guard_weight, weight = constraint.guards, constraint.heaviest, 1
        room, slack, alone = constraint.room, constraint.slack, {constraint: 1}
        for literal in constraint.literals:
            if guard_weight != 1:
                weight, guards = guard_weight if guards > 0 else 1, guards - 1
            occurs = literal.occurs
            if not occurs:
                literal.occurs = alone if weight == 1 else {constraint: weight}
            else:
                if len(occurs) == 1:
                    literal.occurs = occurs = occurs.copy()
                if constraint in occurs:
                    occurs[constraint] += weight
                    constraint.heaviest = max(constraint.heaviest, occurs[constraint])
                else:
                    occurs[constraint] = weight
            if literal.guessed:
                room -= weight
                if literal.forced:
                    slack -= weight
        if constraint.leaning is not None:
            constraint.leaning.update((each, None) for each in constraint.literals if each.guessed)
        constraint.room, constraint.slack, constraint.attached = room, slack, True
        self.rewired.append(constraint)
        if slack < constraint.heaviest:
            self.agenda.append(constraint)
        if room < 0:
            self.strained.append(constraint)

    def review(self, constraint: Constraint) -> None:
        """Take note of a constraint that has other members."""
        self.rewired.append(constraint)
        if constraint.slack < constraint.heaviest:
            self.agenda.append(constraint)
        if constraint.room < 0:
            self.strained.append(constraint)

    def detach(self, constraint: Constraint) -> None:
        constraint.attached = False
        self.rewired.append(constraint)
        for literal in constraint.literals:
            if constraint in (occurs := literal.occurs):
                if len(occurs) == 1:
                    literal.occurs = NOWHERE
                else:
                    del occurs[constraint]
        self.withdraw(constraint)

    def withdraw(self, constraint: Constraint) -> None:
        """Unforce all that rests on the constraint. What has another reason comes back later."""
        if constraint.forced is None:
            return
        doomed, constraint.forced = [constraint.forced], None
        agenda, withdrawn = self.agenda, self.withdrawn
        while doomed:
            literal = doomed.pop()
            atom = literal.atom
            if atom.earlier is not None:
                doomed.append(atom.earlier)
            literal.forced = False
            atom.reason = atom.earlier = None
            withdrawn.append(literal)
            for user, weight in literal.occurs.items():
                user.slack = slack = user.slack + weight
                if user.forced is not None:
                    doomed.append(user.forced)
                    user.forced = None
                if slack < user.heaviest:
                    agenda.append(user)
            for other in literal.opposite.occurs:
                if other.slack < other.heaviest:
                    agenda.append(other)

    def propagate(self) -> None:
        """Force every literal that some constraint has no slack to do without."""
        agenda, forced = self.agenda, self.forced
        while agenda:
            reason = agenda.popleft()
            slack = reason.slack
            if slack >= reason.heaviest or not reason.attached:
                continue
            if slack < 0:
                self._broken[reason] = None
                continue
            for member in _urgent(reason) if reason.wide else reason.literals:
                atom = member.atom
                if atom.reason is not None or member.occurs[reason] <= slack:
                    continue
                literal = member.opposite
                literal.forced = True
                atom.reason, atom.earlier, reason.forced = reason, reason.forced, literal
                atom.stamp = self._clock = self._clock + 1
                forced.append(literal)
                if not literal.guessed:
                    self._flip(literal)
                for user, weight in literal.occurs.items():
                    user.slack = left = user.slack - weight
                    if left < user.heaviest:
                        agenda.append(user)

    def guess(self, literal: Literal) -> None:
        """Flip the witness so that this literal is true in it."""
        self.stirred.append(literal.atom)
        self._guesses += 1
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
            constraint.room = room = constraint.room - weight
            if constraint.leaning is not None:
                constraint.leaning[literal] = None
            if room < 0:
                self.strained.append(constraint)

    def changed_atoms(self) -> list[Atom]:
        return [*map(_atom_of, self.withdrawn), *map(_atom_of, self.forced), *self.stirred]

    @property
    def version(self) -> int:
        """Grows with every change, even of a guess."""
        logged = len(self.forced) + len(self.withdrawn) + len(self.stirred) + len(self.rewired)
        return self.work + self._withdrawals + logged

    @property
    def version_of_the_forced(self) -> int:
        """Grows with every change but that of a guess."""
        return self.version - self._guesses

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
        atom = pending.pop().atom
        reason = atom.reason
        assert reason is not None
        origins[reason.origin] = None
        for each in reason.literals if reason.leaning is None else reason.leaning:
            if each.forced and each.atom.stamp < atom.stamp and each not in seen:
                seen.add(each)
                pending.append(each)
    return list(filter(None, origins))
