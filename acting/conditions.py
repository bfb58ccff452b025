"""Conditions: formulas tested from left to right, and the forms that only conditions may use."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from acting.condition_forms import FORMS
from acting.knowhow import Entry
from kr.arithmetic import passes
from kr.errors import InputError, LimitError
from kr.formulas import Schema, atoms_in, unify
from kr.journal import Table
from kr.matching import canonical, is_ground, matches, solve_test, substitute
from kr.schemas import ABOUT_ACTS, is_about_acts
from kr.statements import NamedCondition
from kr.syntax import show
from kr.terms import (
    ANDOR,
    CONNECTIVES,
    GROUP,
    NOT,
    TESTS,
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    conjunction,
    disjunction,
    free_variables,
    functor_of,
    row_of,
    split_sign,
)

if TYPE_CHECKING:
    from acting.core import Core

# Given the arguments, some perhaps with variables, gives the rows of values that it holds of.
Attached = Callable[["Core", Compound], Iterable[Sequence[Term]]]

_TRUE, _FALSE = conjunction(()), (ANDOR, 1, 0)


def unbound(term: Term, doing: str) -> InputError:
    variable = free_variables(term)[0]
    return InputError(
        f"?{variable.name} has no value {doing} {show(term)}; "
        "bind it first, in a condition or with withsome"
    )


class Conditions:
    """`on_asked` hears of each proposition that is asked, while an `ifdo` might answer it."""

    def __init__(self, core: Core) -> None:
        self.core = core
        self.named: Table[Compound, tuple[NamedCondition, ...]] = Table(core.journal)
        self.attached: dict[Term, Attached] = {}
        self.on_asked: Callable[[Term], None] | None = None

    def define(self, definition: NamedCondition) -> None:
        row = row_of(definition.head)
        key, head = (row[0], len(row)), canonical(definition.head)
        others = [old for old in self.named.get(key, ()) if canonical(old.head) != head]
        self.named.put(key, (*others, definition))

    def holds(self, condition: Term, bindings: Bindings) -> bool:
        for _ in self.solve(condition, bindings):
            return True
        return False

    def solve(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]:
        """Each way to extend the bindings so that the condition holds, found as it is needed."""
        if type(condition) is not tuple:
            return self._solve_bare(condition, bindings)
        functor = condition[0]
        if functor in TESTS:
            return self._solve_test(condition, bindings)
        if functor in CONNECTIVES:
            return self._solve_connective(condition, bindings)
        if type(functor) is Var and type(bindings.get(functor)) is str:
            return self.solve((bindings[functor], *condition[1:]), bindings)
        if functor in FORMS and FORMS[functor].fits(condition):
            return FORMS[functor].solve(self, bindings, *condition[1:])
        if self.named and (definitions := self.named.get((functor, len(condition)))):
            return self._solve_named(definitions, substitute(condition, bindings), bindings)
        if functor in self.attached:
            return self._solve_attached(condition, bindings)
        if functor in ABOUT_ACTS and is_about_acts(condition):
            return self._solve_about_acts(condition, bindings)
        return self._ask(condition, bindings)

    def is_special(self, atom: Term) -> bool:
        """Whether this is a condition form, a named condition or an attached predicate."""
        row = row_of(atom)
        if row[0] in FORMS and FORMS[row[0]].fits(row):
            return True
        return (row[0], len(row)) in self.named or row[0] in self.attached

    def _ask(self, formula: Term, bindings: Bindings) -> list[Bindings]:
        if self.on_asked is not None:
            self.on_asked(substitute(formula, bindings))
        found = self.core.questions.solutions(formula, bindings)
        if self.core.reasoner.distinct_variables:
            return [each for each in found if self._keeps_apart((formula,), each)]
        return found

    def _keeps_apart(self, formulas: Compound, bindings: Bindings) -> bool:
        """Whether the variables that beliefs have bound all differ, as `uvbr on` demands."""
        atoms = [atom for atom in atoms_in((GROUP, *formulas)) if not self.is_worked_out(atom)]
        values = [bindings.get(name, name) for name in free_variables((GROUP, *atoms))]
        return len(set(values)) == len(values)

    def is_worked_out(self, atom: Term) -> bool:
        """Whether this is a test or is special, and so holds or fails but is never believed."""
        return functor_of(atom) in TESTS or self.is_special(atom)

    def _solve_bare(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]:
        if type(condition) is TermSet:
            return self._solve_all(condition.members, bindings)
        if type(condition) is Var and condition in bindings:
            return [bindings] if self.holds(bindings[condition], {}) else []
        if definitions := self.named.get((condition, 1)):
            return self._solve_named(definitions, condition, bindings)
        return self._ask(condition, bindings)

    def _solve_test(self, test: Compound, bindings: Bindings) -> list[Bindings]:
        left, right = bindings.get(test[1], test[1]), bindings.get(test[2], test[2])
        if type(left) is int and type(right) is int:
            return [bindings] if passes((test[0], left, right)) else []
        found = solve_test(test, bindings)
        if found is None:
            raise unbound(substitute(test, bindings), "in the test")
        return found

    def _solve_connective(self, formula: Compound, bindings: Bindings) -> Iterable[Bindings]:
        if formula[0] is ANDOR and formula[1] == len(formula) - 3:
            return self._solve_all(formula[3:], bindings)
        if formula[0] is NOT:
            if type(formula[1]) is Var and formula[1] in bindings:
                return [bindings] if self.holds(substitute(formula, bindings), {}) else []
            if self.is_worked_out(formula[1]):
                return [] if self.holds(formula[1], bindings) else [bindings]
            if functor_of(formula[1]) not in CONNECTIVES:
                return self._ask(formula, bindings)
        if formula[0] is ANDOR and formula[1:3] == (1, len(formula) - 3):
            return self._solve_or(formula[3:], bindings)
        return self._ask(self._worked_out(formula, bindings), bindings)

    def _solve_all(self, members: Compound, bindings: Bindings) -> Iterator[Bindings]:
        """Depth first, with a stack of its own so that a long `and` needs no recursion."""
        stack = [(iter([bindings]), members)]
        while stack:
            solutions, rest = stack[-1]
            found = next(solutions, None)
            if found is None:
                stack.pop()
            elif rest:
                stack.append(self._next_member(rest, found))
            elif not self.core.reasoner.distinct_variables or self._keeps_apart(members, found):
                yield found

    def _next_member(
        self, members: Compound, found: Bindings
    ) -> tuple[Iterator[Bindings], Compound]:
        """Start the first member, letting a test wait until a later one has bound its variables."""
        for i, member in enumerate(members):
            if i + 1 < len(members) and functor_of(split_sign(member)[0]) in TESTS:
                solutions: Iterable[Bindings] | None = solve_test(member, found)
            else:
                solutions = self.solve(member, found)
            if solutions is not None:
                break
        return iter(solutions or ()), members[:i] + members[i + 1 :]

    def _solve_or(self, members: Compound, bindings: Bindings) -> Iterator[Bindings]:
        """Members that are worked out hold one by one; the rest hold as a believed disjunction."""
        beliefs = []
        for member in members:
            if any(map(self.is_worked_out, atoms_in(member))):
                yield from self.solve(member, bindings)
            else:
                beliefs.append(member)
        if beliefs:
            yield from self._ask(disjunction(beliefs) if beliefs[1:] else beliefs[0], bindings)

    def _worked_out(self, formula: Term, bindings: Bindings) -> Term:
        """The formula with truth or falsehood in place of each part that is worked out."""
        if type(formula) is tuple and (formula[0] in CONNECTIVES or formula[0] is GROUP):
            return tuple([self._worked_out(part, bindings) for part in formula])
        if self.is_special(formula):
            return _TRUE if self.holds(formula, bindings) else _FALSE
        return formula

    def _solve_named(
        self, definitions: Sequence[NamedCondition], call: Term, bindings: Bindings
    ) -> Iterator[Bindings]:
        seen: set[Term] = set()
        try:
            for definition in definitions:
                for given in unify(definition.head, call):
                    for found in self.solve(definition.body, given):
                        result = substitute(definition.head, found)
                        if result == call and is_ground(call):
                            yield bindings
                            return
                        if result not in seen:
                            seen.add(result)
                            yield from _results(call, result, bindings)
        except RecursionError:
            message = f"the condition {show(definitions[0].head)} calls itself too deeply"
            raise LimitError(message, definitions[0].place) from None
        except InputError as error:
            raise error.at(definitions[0].place) from None

    def _solve_attached(self, call: Compound, bindings: Bindings) -> Iterator[Bindings]:
        arguments = tuple([substitute(argument, bindings) for argument in call[1:]])
        for row in self.attached[call[0]](self.core, arguments):
            yield from _results((GROUP, *arguments), (GROUP, *row), bindings)

    def _solve_about_acts(self, question: Compound, bindings: Bindings) -> Iterator[Bindings]:
        asked = tuple([substitute(part, bindings) for part in question])
        shelf = self.core.knowhow[asked[0]]
        heads = [
            substitute(entry.head, found)
            for entry in (shelf.about(asked[1]) if is_ground(asked[1]) else shelf)
            if len(entry.head) == len(asked)
            for given in unify(entry.head, asked)
            for found in (
                [given] if entry.condition is None else self.solve(entry.condition, given)
            )
        ]
        heads += [substitute(asked, each) for each in self.core.questions.solutions(asked, {})]
        for head in dict.fromkeys(heads):
            yield from matches(asked, head, bindings)

    def about(self, predicate: str, subject: Term) -> list[tuple[Entry, Bindings]]:
        """The believed plans, preconditions or effects of an act, or the plans for a goal."""
        shelf = self.core.knowhow[predicate]
        found, distinct = [], self.core.reasoner.distinct_variables
        for entry in shelf.about(subject):
            for given in matches(entry.head[1], subject, {}):
                if distinct and len(set(given.values())) < len(given):
                    continue
                if entry.condition is None:
                    found.append((entry, given))
                else:
                    found += [(entry, each) for each in self.solve(entry.condition, given)]
        if self.core.reasoner.grounder.has_opaque_rules:
            found += self._concluded(predicate, subject, [entry.head for entry, _ in found])
        return found

    def _concluded(
        self, predicate: str, subject: Term, known: list[Compound]
    ) -> list[tuple[Entry, Bindings]]:
        """Beliefs about acts that follow like any other, as from `A or ActPlan(...)` and `~A`."""
        question = (predicate, subject, Var("what"))
        heads = [
            (*question[:2], *each.values()) for each in self.core.questions.solutions(question, {})
        ]
        return [(Entry(Schema(head, ()), None), {}) for head in heads if head not in known]


def _results(call: Term, result: Term, bindings: Bindings) -> list[Bindings]:
    """The caller's bindings after an answer, which may have left some variables without a value."""
    return [
        {variable: value for variable, value in found.items() if type(value) is not Var}
        for found in matches(call, result, bindings)
    ]
