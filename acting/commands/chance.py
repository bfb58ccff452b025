"""`prior`, `chance`, and the condition `Chance`."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import TYPE_CHECKING

from acting.commands.table import command, statement
from acting.condition_forms import form
from acting.events import Event, Json
from kr.chance.odds import Bounds
from kr.chance.priors import AnyPrior
from kr.errors import InputError
from kr.matching import matches, substitute
from kr.statements import Command, Prior, PriorOne, PriorTable
from kr.syntax import show
from kr.terms import GROUP, Bindings, Term, number

if TYPE_CHECKING:
    from acting.conditions import Conditions
    from acting.core import Core


@dataclass(slots=True)
class Weighed(Event):
    """The answer to `chance P`."""

    name = "chance"
    term: Term
    bounds: Bounds

    def details(self) -> Json:
        low, high = self.bounds
        return {"formula": show(self.term), "low": float(low), "high": float(high)}


def figure(chance: Fraction) -> str:
    """Four significant digits, with a near certainty told from a certainty."""
    exact = Decimal(chance.numerator) / chance.denominator
    if exact > Decimal("0.9999") and chance != 1:
        return f"1 - {figure(1 - chance)}"
    return f"{exact.normalize(Context(prec=4)):g}"


@statement(Prior, PriorOne, PriorTable)
def _prior(core: Core, prior: AnyPrior) -> None:
    core.chances.priors.declare(prior)


@command("chance")
def _chance(core: Core, chance: Command) -> None:
    core.beliefs.catch_up()
    formula = substitute(chance.terms[0], {})
    core.listeners.emit(Weighed(formula, core.chances.of(formula)))


@form("Chance", 2, 3)
def _chance_condition(
    conditions: Conditions, bindings: Bindings, formula: Term, *results: Term
) -> list[Bindings]:
    formula = substitute(formula, bindings)
    low, high = conditions.core.chances.of(formula)
    if len(results) == 1 and low != high:
        raise InputError(
            f"the priors do not settle the chance of {show(formula)}: it is from {figure(low)} "
            f"to {figure(high)}. Add a prior, or take both bounds with Chance(P, ?low, ?high)"
        )
    figures = (number(low), number(high))[: len(results)]
    return matches((GROUP, *results), (GROUP, *figures), bindings)
