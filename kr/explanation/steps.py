"""Proofs as data: steps that name their premises, so that shared parts are kept once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Set
from enum import Enum

from kr.engine.hypothesis import Hypothesis, Occasion
from kr.errors import Place
from kr.records import NamedTuple
from kr.terms import Term, Var

# The standing of an instance that is against another, and has lost to some third.
OVERRULED = "overruled"


class By(Enum):
    """How a step is justified."""

    TOLD = "told"
    TAKEN = "taken"
    RULE = "rule"
    PARTS = "parts"
    SET = "set"
    CASES = "cases"
    SUPPOSITION = "supposition"
    DEFINITION = "definition"
    CHECK = "check"
    MEMORY = "memory"
    DEFAULT = "default"


class Side(NamedTuple):
    """A default with the antecedents of one instance, or a hypothesis.

    Its `standing` is how it was decided: "more specific", "preferred", "certain", "tied" or
    `OVERRULED`.
    If the antecedents are not believed, or do not tell which it is, the `instance` is spelled out.
    """

    formula: Term
    place: Place | None
    name: str | None
    given: tuple[Term, ...]
    standing: str
    instance: Term | None = None


class Dispute(NamedTuple):
    """The instance on one `side` would give the `claim`."""

    claim: Term
    side: Side
    against: tuple[Side, ...]
    is_tie: bool


class Step(NamedTuple):
    """`formula` follows from `premises` through the hypotheses and defaults in `rules`.

    `values` are those of the first rule's variables, where they are known.
    """

    formula: Term
    by: By
    premises: tuple[Term, ...] = ()
    rules: tuple[Term, ...] = ()
    place: Place | None = None
    beats: tuple[Side, ...] = ()
    values: tuple[tuple[Var, Term], ...] = ()
    occasion: Occasion | None = None

    def is_like(self, other: Step) -> bool:
        """Whether both are the same step of a proof, however they came to be taken."""
        return self._replace(values=other.values, occasion=other.occasion) == other

    def is_presumed(self, presumed: Set[Term]) -> bool:
        """Whether it rests on a default, given the earlier steps that do."""
        return self.by is By.DEFAULT or not presumed.isdisjoint(self.grounds)

    @property
    def grounds(self) -> tuple[Term, ...]:
        return self.premises + self.rules

    @property
    def is_hypothesis(self) -> bool:
        return self.by is By.TOLD or self.by is By.TAKEN


def held(hypothesis: Hypothesis) -> Step:
    by = By.TAKEN if hypothesis.taken else By.TOLD
    return Step(hypothesis.formula, by, place=hypothesis.place, occasion=hypothesis.occasion)


class Proof:
    """`steps` has the goals and all that they rest on, each after its grounds.

    Those that rest on a default are `presumed`.
    """

    def __init__(self, goals: Iterable[Term], step_for: Callable[[Term], Step]) -> None:
        self.goals = tuple(dict.fromkeys(goals))
        self.steps: dict[Term, Step] = {}
        self.presumed: set[Term] = set()
        begun: dict[Term, Step] = {}
        pending = [(goal, False) for goal in reversed(self.goals)]
        while pending:
            formula, is_grounded = pending.pop()
            if is_grounded:
                step = self.steps[formula] = begun[formula]
                if step.is_presumed(self.presumed):
                    self.presumed.add(formula)
            elif formula not in begun:
                step = begun[formula] = step_for(formula)
                pending.append((formula, True))
                pending += [(ground, False) for ground in reversed(step.grounds)]

    @property
    def hypotheses(self) -> list[Term]:
        return [formula for formula, step in self.steps.items() if step.is_hypothesis]

    @property
    def defaults(self) -> list[Term]:
        return [formula for formula, step in self.steps.items() if step.by is By.DEFAULT]
