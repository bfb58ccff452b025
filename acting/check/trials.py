"""What a run would refuse on reaching it, found by handing it to the run's own code.

Each part is tried alone in an empty mind, so nothing follows from the program and nothing is done.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import islice
from typing import Any

from acting.conditions.builtins import hiding
from acting.executive.context import ActContext
from acting.executive.controls import split_branches
from acting.form import Form, Kind, Slot
from acting.statements.interpreter import Interpreter
from acting.wiring import assemble
from kr.arithmetic import is_arithmetic
from kr.errors import InputError, ThinkaloudError
from kr.formulas import has_quantifier, key_of
from kr.matching import is_ground, substitute
from kr.terms import (
    NEXISTS,
    Bindings,
    Term,
    Var,
    free_variables,
    functor_of,
    members_of,
    parts_of,
    subterms,
)

# A fault of shape shows at once. Work past this is the program's own, and is left to the run.
_ENOUGH = 2_000
_BRIEF: dict[str, Any] = {
    **dict.fromkeys(("answers", "instances", "candidates", "solver_conflicts"), _ENOUGH),
    "solver_seconds": 1.0,
}


class Trials:
    """Each method gives the refusal, if there is one. The program has been rehearsed in `mind`.

    A term `is_closed` if nothing round it gives its variables values. `looks` counts the times
    that a verdict has turned on the hypotheses, which `catch_up` first brings up to date.
    """

    def __init__(self, mind: Interpreter, catch_up: Callable[[], None]) -> None:
        self._mind, self._catch_up = mind, catch_up
        self.looks = 0
        self._empty = assemble(0, replace(mind.kb.limits, **_BRIEF)).runtime
        self._empty.kb.hooks.vet = mind.kb.hooks.vet

    def question(self, formula: Term, is_closed: bool) -> str | None:
        """Only the priors can say whether a chance is settled."""
        parts = set(subterms(formula))
        if "Chance" in parts:
            return None
        refusal = None
        if has_quantifier(formula) and not any(map(_wants_numbers, parts)):
            # Only an instance shows that an `all` is negated, so each variable is its own name.
            names: Bindings = {each: each.name for each in free_variables(formula)}
            refusal = self._asking(substitute(formula, names))
        if is_closed and not refusal:
            refusal = self._asking(formula)
        return None if refusal and self._is_held(formula) else refusal

    def chance(self, formula: Term) -> str | None:
        def weigh() -> None:
            self._mind.conditions.chances.vet(formula, may_be_open=True)
            self._empty.conditions.chances.of_each(formula)

        return self._refusal(weigh)

    def act(self, act: Term, form: Form, is_closed: bool) -> str | None:
        arguments, slot = parts_of(act)[1:], form.slot(0) if form.slots else None
        if slot is Slot.NAMES:
            return self._refusal(lambda: hiding(arguments[0], {}))
        if slot is Slot.BRANCH:
            branches = [
                each for some in arguments for each in members_of(some) if type(each) is not Var
            ]
            return self._refusal(lambda: split_branches(act, branches))
        if (form.kind is Kind.MENTAL or Slot.VALUE in form.slots[1:]) and is_closed:
            context = ActContext(self._empty, act, {}, None)
            refusal = self._refusal(lambda: form.run(context, *arguments))
            # What is held can be disbelieved, variables and all.
            if refusal and not any(not is_ground(e) and self._is_held(e) for e in subterms(act)):
                return refusal
        return None

    def _asking(self, formula: Term) -> str | None:
        return self._refusal(lambda: [*islice(self._empty.conditions.solve(formula, {}), _ENOUGH)])

    def _is_held(self, formula: Term) -> bool:
        self.looks += 1
        self._catch_up()
        return key_of(formula) in self._mind.kb.hypotheses

    def _refusal(self, work: Callable[[], object]) -> str | None:
        def trial() -> None:
            for name in self._empty.conditions.forms.keys() - self._mind.conditions.forms.keys():
                self._empty.kb.claim(name)
            work()

        try:
            self._empty.journal.tentatively(trial)
        except InputError as error:
            return error.message
        except ThinkaloudError:
            pass  # To fail, or to pass a limit, is no matter of shape.
        return None


def _wants_numbers(term: Term) -> bool:
    has_open_bound = functor_of(term) is NEXISTS and Var in map(type, parts_of(term))
    return has_open_bound or is_arithmetic(term)
