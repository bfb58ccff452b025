"""The `cost` statements that a mind holds, and what each says of an instance."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from kr.errors import ContradictionError, InputError
from kr.formulas import atoms_in, has_quantifier
from kr.journal import Cell, Journal, Scratch, Table
from kr.matching import is_ground, substitute
from kr.schemas import is_about_acts
from kr.statements import Cost
from kr.syntax import show
from kr.terms import GROUP, Bindings, Number, Term, Var, free_variables, sort_key

Solve = Callable[[Term, Bindings], Iterable[Bindings]]


class NoModelError(ContradictionError):
    """The hypotheses conflict, in a way that only the search for solutions has brought out."""


class Costs:
    """The statements with their ages, by what they are about."""

    def __init__(self, journal: Journal) -> None:
        self._held: Table[Term, tuple[int, Cost]] = Table(journal)
        self._clock = Cell(journal, 0)
        #: Set while their ranges are being solved.
        self.in_use = Scratch(journal, False)

    def clear(self) -> None:
        self._held.empty()

    def declare(self, cost: Cost) -> None:
        """Hold a cost as the newest, in place of one that differs only in its amount."""
        check_pattern(cost.proposition)
        subject = (GROUP, cost.proposition, *([] if cost.range is None else [cost.range]))
        variables = free_variables(subject)
        for variable in free_variables(cost.amount):
            if variable not in variables:
                raise InputError(
                    f"nothing gives ?{variable.name} a value in this cost; "
                    f"bind it in the range, as in `for Price(?{variable.name})`"
                )
        if is_ground(cost.amount):
            _amount(cost, {})
        names: Bindings = {old: Var(f"#{i}") for i, old in enumerate(variables)}
        self._clock.set(self._clock.value + 1)
        self._held.put(substitute(subject, names), (self._clock.value, cost))

    def in_order(self) -> list[Cost]:
        """The statements from old to new."""
        return [cost for _, cost in sorted(self._held.values(), key=lambda entry: entry[0])]


def check_pattern(pattern: Term) -> None:
    """Refuse what is not simply true or false in a model."""
    if has_quantifier(pattern):
        raise InputError(f"a pattern cannot have a quantifier, as {show(pattern)} has; use ?x")
    for atom in atoms_in(pattern):
        if type(atom) not in (tuple, str) or is_about_acts(atom):
            raise InputError(f"{show(atom)} is not a proposition that a model makes true or false")


def narrowings(cost: Cost, solve: Solve) -> list[Bindings]:
    """The values that the range gives the proposition's variables, unless it needs them first."""
    if cost.range is None:
        return [{}]
    shared = [v for v in free_variables(cost.proposition) if v in free_variables(cost.range)]
    try:
        rows = {tuple([each[v] for v in shared]) for each in solve(cost.range, {})}
    except (InputError, KeyError):
        return [{}]
    return [dict(zip(shared, row, strict=True)) for row in sorted(rows, key=sort_key)] or [{}]


def amount_for(cost: Cost, bindings: Bindings, solve: Solve) -> Number | None:
    """What the statement charges for one instance, if that is in its range."""
    found = [bindings] if cost.range is None else solve(cost.range, bindings)
    amounts = {_amount(cost, each) for each in found}
    if len(amounts) > 1:
        instance = show(substitute(cost.proposition, bindings))
        raise InputError(f"the range gives {instance} more than one cost; add them with `sum`")
    return amounts.pop() if amounts else None


def _amount(cost: Cost, bindings: Bindings) -> Number:
    amount = substitute(cost.amount, bindings)
    if not isinstance(amount, Number) or amount < 0:
        raise InputError(
            f"a cost is a number from 0 up, and {show(amount)} is not one. "
            "To reward P, give ~P a cost"
        )
    return amount
