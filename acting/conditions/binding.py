"""The tests that bind, such as `member` and `between`, as conditions."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from acting.conditions.solver import Conditions
from acting.form import Form, Kind, Slot
from kr.binding_tests import is_meant_as_test, solve
from kr.computed import COMPUTATIONS
from kr.terms import Bindings, Term


def form(usage: str, help: str) -> Form:
    """The entry of one in the table of forms."""
    name = usage.partition("(")[0]
    computation = COMPUTATIONS[name]
    slots = [Slot.VALUE] * len(computation.inputs)
    if computation.output is not None:
        slots.insert(computation.output - 1, Slot.RESULT)
    run = partial(_run, name)
    return Form(
        usage, Kind.CONDITION, tuple(slots), run, help, gives_way=True, shape=is_meant_as_test
    )


def _run(name: str, conditions: Conditions, bindings: Bindings, *args: Term) -> Iterable[Bindings]:
    found = solve((name, *args), bindings, conditions.limits.answers)
    return conditions.ask((name, *args), bindings) if found is None else found
