"""A condition taken apart once, into the goals that tabling runs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from acting.conditions.aggregates import Aggregate, own_variables
from acting.conditions.lexicon import Lexicon
from acting.conditions.unifying import is_pattern
from acting.form import Form
from kr.formulas import atoms_in
from kr.matching import bindable_variables
from kr.records import dataclass
from kr.schemas import is_about_acts
from kr.terms import (
    ANDOR,
    EQUAL,
    NOT,
    TESTS,
    Compound,
    Term,
    TermSet,
    Var,
    disjunction,
    functor_of,
    members_of,
    parts_of,
    row_of,
    split_sign,
)


@dataclass(slots=True, eq=False)
class Goal:
    """One that needs no tabling, unless it is of a kind below."""

    term: Term


class Lookup(Goal):
    """A belief or a predicate from Python. Where it holds, its variables have values."""

    __slots__ = ()


class Belief(Goal):
    """The members of an `or` that hold only as a believed disjunction."""

    __slots__ = ()


class TestGoal(Goal):
    """It may wait until a later goal has bound its variables."""

    __slots__ = ()


class BindingTest(TestGoal):
    """`member` or its like, or the denial of one."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class Equation(TestGoal):
    left: Term
    right: Term
    is_of_patterns: bool


@dataclass(slots=True, eq=False)
class Call(Goal):
    """Of a named condition."""

    key: Compound


class Indirect(Goal):
    """A variable stands for it, or for its predicate."""

    __slots__ = ()


@dataclass(slots=True, eq=False)
class AllOf(Goal):
    """`tested` are the variables that a test could bind, were they not used before it."""

    members: tuple[Goal, ...]
    tested: tuple[Var, ...]
    tested_beliefs: list[Term] | None = None


@dataclass(slots=True, eq=False)
class AnyOf(Goal):
    members: tuple[Goal, ...]


@dataclass(slots=True, eq=False)
class Probe(Goal):
    """It keeps the solutions of `inner` to itself. `verdict` makes a result of them all, or says
    whether there should be one."""

    inner: Goal
    verdict: Aggregate | bool
    hidden: Compound = ()


def goal_of(term: Term, lexicon: Lexicon) -> Goal:
    def goals(terms: Sequence[Term]) -> tuple[Goal, ...]:
        return tuple([goal_of(each, lexicon) for each in terms])

    row, (atom, affirmed) = row_of(term), split_sign(term)
    if type(term) is TermSet:
        return _all_of(term, goals(term.members))
    if row[0] is EQUAL:
        return Equation(term, row[1], row[2], is_pattern(row[1]) and is_pattern(row[2]))
    if functor_of(atom) in TESTS:
        return TestGoal(term)
    if lexicon.is_binding_test(atom):
        return BindingTest(term)
    if type(row[0]) is Var or type(atom) is Var:
        return Indirect(term)
    if row[0] is NOT and lexicon.is_worked_out(atom):
        return Probe(term, goal_of(atom, lexicon), affirmed)
    if row[0] is ANDOR and row[1] == len(row) - 3:
        return _all_of(term, goals(row[3:]))
    if row[0] is ANDOR and row[1:3] == (1, len(row) - 3):
        apart = [each for each in row[3:] if any(map(lexicon.is_worked_out, atoms_in(each)))]
        beliefs = [each for each in row[3:] if each not in apart]
        together = [Belief(disjunction(beliefs) if beliefs[1:] else beliefs[0])] if beliefs else []
        return AnyOf(term, (*goals(apart), *together))
    if form := lexicon.form_of(term):
        return _form_goal(form, row, goals)
    key = (row[0], len(row))
    if key in lexicon.named:
        return Call(term, key)
    return Lookup(term) if type(row[0]) is str and not is_about_acts(term) else Goal(term)


def _all_of(term: Term, members: tuple[Goal, ...]) -> AllOf:
    used: set[Var] = set()
    tested: dict[Var, None] = {}
    for member in members:
        variables = bindable_variables(member.term)
        if not is_all_tests(member):
            used.update(variables)
        elif type(member) is not TestGoal:
            tested |= dict.fromkeys(each for each in variables if each in used)
    return AllOf(term, members, tuple(tested))


def is_all_tests(goal: Goal) -> bool:
    return all(isinstance(each, TestGoal | AllOf | AnyOf) for each in goals_in(goal))


def _form_goal(
    form: Form, term: Compound, goals: Callable[[Sequence[Term]], tuple[Goal, ...]]
) -> Goal:
    if form.name == "either":
        return AnyOf(term, goals([case for part in term[1:] for case in members_of(part)]))
    if isinstance(form.run, Aggregate):
        return Probe(term, goals([term[2]])[0], form.run, own_variables(term[1]))
    if form.name in ("unless", "unknown"):
        (inner,) = goals(parts_of(term)[1:])
        # A named condition is never believed false.
        if form.name == "unless" or type(inner) is Call:
            return Probe(term, inner, False)
    return Goal(term)


def goals_in(goal: Goal) -> Iterator[Goal]:
    yield goal
    if isinstance(goal, AllOf | AnyOf):
        for member in goal.members:
            yield from goals_in(member)
    elif isinstance(goal, Probe):
        yield from goals_in(goal.inner)
