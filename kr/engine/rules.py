"""What formulas compile to: "when these guards hold, at most so many of these members do"."""

from __future__ import annotations

from kr.records import NamedTuple, dataclass, field
from kr.terms import NOT, Private, Term, Var

# (QUOTED, formula) is the atom that stands for an `all` or `nexists` in an antecedent.
QUOTED = Private("quoted")
ABSURD = (Private("absurd"),)


class Signed(NamedTuple):
    """An atom, perhaps with variables, or its negation."""

    atom: Term
    positive: bool

    @property
    def formula(self) -> Term:
        return self.atom if self.positive else (NOT, self.atom)


class Assumed(Private):
    """A predicate whose atoms are each held false, until that is waived."""

    __slots__ = ()


class Nested(Private):
    """The predicate of the atom that stands for a nested formula, over its free variables."""

    __slots__ = ("formula", "variables")

    def __init__(self, formula: Term, variables: tuple[Var, ...]) -> None:
        super().__init__("nested")
        self.formula = formula
        self.variables = variables


class Counted(Nested):
    """The predicate of the things that one bound of an `nexists` counts.

    Its atoms are `(self, bound, *variables)`. Those that agree on the first `shared` variables
    are counted together, and at most `bound` of them are true. The second bound of an `nexists`
    has the first as its `twin`.
    """

    __slots__ = ("shared", "twin")

    def __init__(
        self, formula: Term, shared: list[Var], counted: tuple[Var, ...], twin: Counted | None
    ) -> None:
        super().__init__(formula, (*shared, *counted))
        self.label = "counted"
        self.shared = len(shared)
        self.twin = twin


@dataclass(slots=True, eq=False)
class Rule:
    """For all values of the variables that pass the tests: if every guard holds, then at most
    `bound` members do. `antecedents` are the guards that were written as antecedents.

    If it was made from one that it is `like`, that has the first symbols where it has the second.
    """

    variables: tuple[Var, ...]
    tests: tuple[Term, ...]
    guards: tuple[Signed, ...]
    antecedents: tuple[Signed, ...]
    members: tuple[Signed, ...]
    bound: int
    like: tuple[Rule, list[str], list[str]] | None = field(default=None, init=False, repr=False)

    @property
    def literals(self) -> tuple[Signed, ...]:
        return self.guards + self.members

    @property
    def is_clause(self) -> bool:
        """Whether it only forbids all of its literals holding together."""
        return self.bound == len(self.members) - 1
