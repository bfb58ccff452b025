"""What a run would refuse on reaching it, found by handing it to the run's own code.

Each part is tried alone in an empty mind, so nothing follows from the program and nothing is done.
"""

from __future__ import annotations

from collections.abc import Callable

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
from kr.terms import NEXISTS, Term, Var, free_variables, functor_of, members_of, parts_of, subterms


class Trials:
    """Each method gives the refusal, if there is one. The program has been rehearsed in `mind`.

    A term `is_closed` if nothing round it gives its variables values.
    """

    def __init__(self, mind: Interpreter) -> None:
        self._mind = mind
        self._empty = assemble(0, mind.kb.limits).runtime
        self._empty.kb.hooks.vet = mind.kb.hooks.vet

    def question(self, formula: Term, is_closed: bool) -> str | None:
        """Only the priors can say whether a chance is settled."""
        parts = set(subterms(formula))
        if self._is_held(formula) or "Chance" in parts:
            return None
        if has_quantifier(formula) and not any(map(_wants_numbers, parts)):
            # Only an instance shows that an `all` is negated, so each variable is its own name.
            formula = substitute(formula, {each: each.name for each in free_variables(formula)})
        elif not is_closed:
            return None
        return self._refusal(lambda: list(self._empty.conditions.solve(formula, {})))

    def chance(self, formula: Term) -> str | None:
        def weigh() -> None:
            self._mind.conditions.vet_chance(formula, may_be_open=True)
            self._empty.conditions.chances(formula)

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
            if any(not is_ground(part) and self._is_held(part) for part in subterms(act)):
                return None  # It can be disbelieved, variables and all.
            context = ActContext(self._empty, act, {}, None)
            return self._refusal(lambda: form.run(context, *arguments))
        return None

    def _is_held(self, formula: Term) -> bool:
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
