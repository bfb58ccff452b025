"""Solving conditions that recur: each distinct call is worked out once, with no Python recursion.

The search is depth first and lazy. A call asks its table for one answer at a time, and the table's
producer runs only until it has that. So answers come in the order of a plain search wherever that
would end. Where it would loop, a call wants more from a producer that is already running. Then the
producers in between become one, and the call is suspended until there is another answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Protocol

from acting.conditions.aggregates import Aggregate, without
from acting.conditions.arranging import arranged, narrowing
from acting.conditions.definitions import CompiledClause, Definitions
from acting.conditions.goals import (
    AllOf,
    AnyOf,
    Belief,
    BindingTest,
    Call,
    Equation,
    Goal,
    Indirect,
    Probe,
    TestGoal,
    goal_of,
)
from acting.conditions.tables import (
    Activation,
    Alternatives,
    CallTable,
    Consumer,
    GoalTable,
    Producer,
    QueryTable,
    Rest,
    Resumption,
    Verdict,
)
from acting.conditions.unifying import Values, extended, is_pattern, matched, resolved, unified
from acting.conditions.variants import (
    as_written,
    fresh_variables,
    renamed,
    standard_variables,
    variant_of,
)
from kr.errors import InputError, LimitError, StackError, ThinkaloudError
from kr.excerpts import abridged
from kr.formulas import unify
from kr.knowledge import KnowledgeBase
from kr.limits import how_to_raise
from kr.lists import is_list
from kr.matching import is_ground, matches, solve_test, substitute
from kr.records import dataclass
from kr.syntax import show
from kr.terms import (
    GROUP,
    Bindings,
    Compound,
    Term,
    TermSet,
    Var,
    free_variables,
    parts_of,
    row_of,
    split_sign,
)

# A last call that comes up again gets a table of its own, if it can have no more answers than this.
_FEW = 16
_TAKEN = Var("$taken")

#: Hears of each way that a clause holds: its values, and each choice made as a whole and its case.
Witness = Callable[[CompiledClause, Bindings, Compound], None]


class Solver(Protocol):
    """Solves what needs no tabling."""

    kb: KnowledgeBase

    def solve(self, condition: Term, bindings: Bindings) -> Iterable[Bindings]: ...

    def ask(self, formula: Term, bindings: Bindings) -> list[Bindings]: ...

    def is_waiting(self, literal: Term, bindings: Bindings) -> bool: ...

    def keeps_apart(self, formulas: Compound, bindings: Bindings) -> bool: ...

    def too_many(self, condition: Term) -> LimitError: ...


@dataclass(slots=True)
class _Match(Goal):
    """The part of a call that could not be matched with the head beforehand."""

    value: Term


@dataclass(slots=True)
class _Apart(Goal):
    """The end of a conjunction, under `uvbr on`."""


class Tabling:
    """The tables stand for one state of the beliefs, and are of no use after an error."""

    def __init__(
        self, solver: Solver, definitions: Definitions, witness: Witness | None = None
    ) -> None:
        self._solver = solver
        self._definitions = definitions
        self._witness = witness
        self._limits = solver.kb.limits
        self._tables: dict[Compound, CallTable] = {}
        self._passed_to: dict[Compound, CallTable] = {}
        self._entries = 0
        self._running: list[Producer] = []
        self._fresh = fresh_variables()

    def solve(self, condition: Term, bindings: Bindings) -> Iterator[Bindings]:
        query, table = self._definitions.query(condition), QueryTable(condition)
        frame = Activation(table, None, (), 0, query.is_eager)
        task = Resumption(frame, *extended(bindings, {}, {}), ((query.goal,), None), 0)
        table.producer().agenda.append(task)
        while self._run(table):
            known, partial = table.solutions.pop()
            taken = set(free_variables((GROUP, condition, *bindings.values())) if partial else ())
            yield as_written(known, partial, taken)

    # Scheduling.

    def _run(self, query: QueryTable) -> bool:
        """Work until the query has another solution, or can have none."""
        running = self._running
        self._start(query)
        while running:
            agenda = running[-1].agenda
            if not agenda:
                running.pop().position = None
                continue
            task = agenda.pop()
            try:
                if not task.frame.table.is_done:
                    self._resume(task, agenda)
            except RecursionError:
                message = (
                    "this condition calls itself too deeply, through a form that is not tabled"
                )
                raise self._located(StackError(message), task.frame) from None
            except (InputError, LimitError) as error:
                raise self._located(error, task.frame) from None
        return bool(query.solutions)

    def _located(self, error: ThinkaloudError, frame: Activation) -> ThinkaloudError:
        return error.at(frame.clause.source.place if frame.clause else None)

    def _start(self, table: GoalTable) -> None:
        producer = table.producer()
        producer.wanted, producer.position = table, len(self._running)
        self._running.append(producer)

    def _resume(self, task: Resumption, agenda: list[Resumption]) -> None:
        known, partial = task.known, task.partial
        if type(task) is Consumer:
            self._consume(task, agenda)
        elif type(task) is Alternatives:
            if (found := next(task.solutions, None)) is not None:
                agenda.append(task)
                self._go_on(task, *_updated(found, partial), task.height)
        elif type(task) is Verdict:
            for found in _verdict(task.table, known, partial):
                self._go_on(task, *_updated(found, partial), task.height)
        else:
            self._go_on(task, known, partial, task.height)

    def _consume(self, consumer: Consumer, agenda: list[Resumption]) -> None:
        table = consumer.table
        if consumer.taken < len(table.answers):
            values, is_open, height = table.answers[consumer.taken]
            consumer.taken += 1
            if consumer.taken < len(table.answers) or not table.is_done:
                agenda.append(consumer)
            known, partial = consumer.known, consumer.partial
            if is_open:
                new = renamed(values, consumer.variables, self._fresh)
                known, partial = extended(new, known, partial)
            elif values:
                known = known.copy()
                known.update(zip(consumer.variables, values, strict=True))
                known, partial = _updated(known, partial)
            self._go_on(consumer, known, partial, max(height, consumer.height))
        elif not table.is_complete():
            if (position := table.producer().position) is None:
                agenda.append(consumer)
                self._start(table)
            else:
                self._merge_down_to(position, table)
                table.suspended.append(consumer)

    def _merge_down_to(self, position: int, table: CallTable) -> None:
        running = self._running
        while len(running) > position + 1:
            producer = running.pop()
            if isinstance(producer.wanted, QueryTable) and (probe := producer.wanted.probe):
                raise InputError(
                    f"{abridged(_readable(table.call))} depends on itself through "
                    f"{abridged(probe.term)}, which needs all its answers first. A condition "
                    "may recur there only for other arguments, with no cycle"
                )
            running[position].absorb(producer)

    # Going through a body.

    def _go_on(self, task: Resumption, known: Bindings, partial: Bindings, height: int) -> None:
        """Follow one line of the search, until it fails, branches, waits or gives an answer."""
        frame, rest, agenda = task.frame, task.rest, self._running[-1].agenda
        while rest is not None:
            goals, after = rest
            position, ways = 0, None
            if isinstance(goals[0], TestGoal):
                position, ways = self._first_ready(goals, known, partial, frame.is_eager)
            if position + 1 < len(goals) and (head := self._recurring(goals[position], frame)):
                position += narrowing(head, goals[position:], known, self._solver.kb)
            goal, others = goals[position], goals[:position] + goals[position + 1 :]
            rest = (others, after) if others else after
            if ways is None:
                if type(goal) is AllOf:
                    rest = self._entering(goal, known, frame.is_eager, rest)
                    continue
                ways = self._begin(goal, Resumption(frame, known, partial, rest, height), agenda)
            if not ways:
                return
            known, partial = ways[0]
            if len(ways) > 1:
                agenda += [Resumption(frame, *way, rest, height) for way in ways[:0:-1]]
        self._conclude(frame, known, partial, height)

    def _recurring(self, goal: Goal, frame: Activation) -> Compound | None:
        """The head of the clause, if the goal calls that and the order of goals is free."""
        if type(goal) is not Call or not frame.clause or goal.key in self._definitions.sequential:
            return None
        head = frame.clause.head
        return head if goal.key == (head[0], len(head)) else None

    def _entering(self, goal: AllOf, known: Bindings, is_eager: bool, rest: Rest) -> Rest:
        kb, members = self._solver.kb, goal.members
        if kb.distinct_variables:
            rest = ((_Apart(tuple([member.term for member in members])),), rest)
        if goal.tested:
            members = arranged(goal, known, self._definitions, kb, is_eager)
        return (members, rest) if members else rest

    def _first_ready(
        self, goals: Sequence[Goal], known: Bindings, partial: Bindings, is_eager: bool
    ) -> tuple[int, list[Values] | None]:
        """The first goal that need not wait, and the ways that it holds if it is a test."""
        for position, goal in enumerate(goals):
            if not isinstance(goal, TestGoal):
                return position, None
            if type(goal) is BindingTest:
                if not self._solver.is_waiting(goal.term, known):
                    return position, None
            elif (ways := _tested(goal, known, partial, is_eager)) is not None:
                return position, ways
        for position, goal in enumerate(() if is_eager else goals):
            if type(goal) is Equation and (ways := _tested(goal, known, partial, True)) is not None:
                return position, ways
        return len(goals) - 1, None

    def _begin(self, goal: Goal, task: Resumption, agenda: list[Resumption]) -> list[Values]:
        """The ways that a goal holds, unless it leaves tasks to find them."""
        known, partial = task.known, task.partial
        if type(goal) is Call and goal.key in self._definitions.tabled:
            self._call(goal, task, agenda)
        elif type(goal) is AnyOf:
            for case in reversed(goal.members):
                if self._witness:
                    choices = (*parts_of(task.known.get(_TAKEN, ())), (goal.term, case.term))
                    known = task.known | {_TAKEN: choices}
                agenda.append(
                    Resumption(task.frame, known, partial, ((case,), task.rest), task.height)
                )
        elif type(goal) is Probe:
            self._probe(goal, task, agenda)
        elif type(goal) is Indirect and (meant := self._meant(goal.term, known, partial)):
            task.rest = ((meant,), task.rest)
            agenda.append(task)
        elif type(goal) is _Match:
            return matched(goal.term, goal.value, known, partial)
        elif type(goal) is _Apart:
            is_apart = self._solver.keeps_apart(row_of(goal.term), known | partial)
            return [(known, partial)] if is_apart else []
        else:
            solve = self._solver.ask if type(goal) is Belief else self._solver.solve
            found = solve(substitute(goal.term, partial) if partial else goal.term, known)
            if type(found) is list and len(found) < 2:
                return [_updated(each, partial) for each in found]
            agenda.append(
                Alternatives(task.frame, known, partial, task.rest, task.height, iter(found))
            )
        return []

    def _meant(self, term: Term, known: Bindings, partial: Bindings) -> Goal | None:
        """What a goal is, now that its variable has a value."""
        if type(split_sign(term)[0]) is not Var:
            functor, *arguments = row_of(term)
            name, lexicon = known.get(functor), self._definitions.lexicon
            return goal_of((name, *arguments), lexicon) if type(name) is str else None
        value = resolved(term, known, partial)
        if type(split_sign(value)[0]) is Var:
            return None
        inner = goal_of(value, self._definitions.lexicon)
        return Probe(value, inner, True) if is_ground(value) else inner

    def _probe(self, probe: Probe, task: Resumption, agenda: list[Resumption]) -> None:
        table, outer, known, partial = (
            QueryTable(probe.inner.term, probe),
            task.frame,
            task.known,
            task.partial,
        )
        agenda.append(Verdict(outer, known, partial, task.rest, task.height, table))
        if probe.hidden:
            known, partial = without(known, probe.hidden), without(partial, probe.hidden)
        frame = Activation(table, outer.clause, (), outer.depth, outer.is_eager)
        table.producer().agenda.append(Resumption(frame, known, partial, ((probe.inner,), None), 0))
        self._start(table)

    # Calls and answers.

    def _call(self, goal: Call, task: Resumption, agenda: list[Resumption]) -> None:
        frame, known, partial, rest = task.frame, task.known, task.partial, task.rest
        written = row_of(resolved(goal.term, known, partial))
        call, variables, entries = variant_of(written, self._limits)
        if variables and (general := self._generalised(written, goal.key)) is not None:
            rest = ((_Match(written, general),), rest)
            call, variables, entries = variant_of(general, self._limits)
        # The query's own calls are finite, so it may start afresh instead of being refused.
        if len(self._running) == 1 and 2 * self._entries > self._limits.condition_entries:
            self._tables, self._passed_to, self._entries = {}, {}, 0
        table = self._tables.get(call)
        if table is None:
            if rest is None and variables and self._passes_on(call, variables, entries, task):
                return
            table = self._tables[call] = CallTable(call)
            self._expand(call, len(variables), entries, table, frame.depth, 0)
        agenda.append(Consumer(frame, known, partial, rest, task.height, table, variables))

    def _generalised(self, call: Compound, key: Compound) -> Compound | None:
        """The call with a new variable for each argument that can only be matched afterwards."""
        definitions = self._definitions
        has_sets, is_eager = key in definitions.with_sets, key in definitions.eager
        general: list[Term] = []
        for part in call:
            if type(part) is Var:
                is_passed = not has_sets and (is_eager or part not in general)
            else:
                is_passed = is_ground(part) or ((is_eager or is_list(part)) and is_pattern(part))
            general.append(part if is_passed else next(self._fresh))
        return None if tuple(general) == call else tuple(general)

    def _passes_on(
        self, call: Compound, variables: Compound, entries: int, task: Resumption
    ) -> bool:
        """Solve a last call within its caller's table, if the two have the very same answers.

        A table for each step of a chain would copy every answer into all those before it.
        """
        frame, table = task.frame, task.frame.table
        if self._witness or not isinstance(table, CallTable):
            return False
        if (
            tuple([resolved(part, task.known, task.partial) for part in frame.template])
            != variables
        ):
            return False
        if table.passed_on is None:
            table.passed_on = set()
        if call not in table.passed_on:
            earlier = self._passed_to.get(call)
            if earlier and len(earlier.answers) <= _FEW and earlier.is_complete():
                return False
            table.passed_on.add(call)
            self._passed_to[call] = table
            self._expand(call, len(variables), entries, table, frame.depth, task.height)
        return True

    def _expand(
        self, call: Compound, width: int, entries: int, table: CallTable, depth: int, height: int
    ) -> None:
        """Put a task for each clause on the table's agenda."""
        key = (call[0], len(call))
        self._spend(entries, depth, call)
        is_eager, agenda = key in self._definitions.eager, table.producer().agenda
        opened = [i for i, part in enumerate(call) if not is_ground(part)] if width else []
        is_general = len(opened) == width and all(type(call[i]) is Var for i in opened)
        for clause in reversed(self._definitions.clauses[key]):
            head = clause.head
            ways: list[Values] = [(given, {}) for given in unify(head, call)]
            late = [i for i in clause.late if i not in opened]
            if TermSet in map(type, call):
                late += [i for i, part in enumerate(call) if type(part) is TermSet]
            if is_general:
                template = tuple([head[i] for i in opened])
            else:
                template = standard_variables(width)
                late += [i for i in opened if not is_pattern(head[i])]
                for i in (i for i in opened if i not in late):
                    ways = [new for old in ways for new in unified(head[i], call[i], *old) or ()]
            checks = tuple([_Match(call[i], head[i]) for i in late])
            rest: Rest = ((clause.body,), (checks, None) if checks else None)
            frame = Activation(table, clause, template, depth + 1, is_eager)
            agenda += [Resumption(frame, *way, rest, height) for way in reversed(ways)]

    def _conclude(self, frame: Activation, known: Bindings, partial: Bindings, height: int) -> None:
        table, producer = frame.table, self._running[-1]
        frame.solutions += 1
        if isinstance(table, QueryTable):
            probe = table.probe
            if frame.solutions > self._limits.answers:
                raise self._solver.too_many(table.condition)
            table.solutions.append((known, partial))
            if probe is None or type(probe.verdict) is bool:
                self._running.pop().position = None
            return
        assert isinstance(table, CallTable)
        assert frame.clause
        if frame.solutions > self._limits.answers:
            raise self._solver.too_many(frame.clause.body.term)
        values = known | partial if partial else known
        row = tuple([substitute(part, values) for part in frame.template])
        answer, variables, entries = variant_of(row, self._limits)
        if answer in table.seen:
            return
        self._spend(entries, height, table.call)
        if self._witness:
            choices = parts_of(known.get(_TAKEN, ()))
            self._witness(frame.clause, as_written(known, partial, set()), choices)
        table.seen.add(answer)
        table.answers.append((answer, bool(variables), height + 1))
        if table.suspended:
            producer.agenda += table.suspended
            table.suspended = []
        if not answer:
            table.is_done = True
            if not producer.is_shared:
                producer.agenda.clear()
        if table is producer.wanted:
            self._running.pop().position = None

    def _spend(self, entries: int, depth: int, call: Compound) -> None:
        limits = self._limits
        self._entries += entries
        if depth >= limits.condition_depth:
            raise LimitError(
                f"the condition {show(call[0])} recurs more than {limits.condition_depth:,} deep, "
                f"at {abridged(_readable(call))}. If it should end, "
                f"{how_to_raise('condition_depth')}"
            )
        if self._entries > limits.condition_entries:
            raise LimitError(
                f"the calls and answers of {show(call[0])} take more than "
                f"{limits.condition_entries:,} entries, at {abridged(_readable(call))}. "
                f"Give more of its arguments values, or {how_to_raise('condition_entries')}"
            )


def _updated(known: Bindings, partial: Bindings) -> Values:
    """After more has come to be known."""
    if not partial:
        return known, partial
    known = known.copy()
    still_partial: Bindings = {}
    for name, old in partial.items():
        value = substitute(old, known)
        (known if is_ground(value) else still_partial)[name] = value
    return known, still_partial


def _tested(test: Goal, known: Bindings, partial: Bindings, unifies: bool) -> list[Values] | None:
    """The ways that a test holds, or None while it waits."""
    if type(test) is Equation and not partial:
        left, right = test.left, test.right
        if type(right) is Var and right in known:
            left, right = right, left
        if test.is_of_patterns and type(left) is Var and left in known:
            return [(each, partial) for each in matches(right, known[left], known)]
        if type(left) is Var and left not in known:
            value = substitute(right, known)
            if is_ground(value) and type(value) is not TermSet:
                return [(known | {left: value}, partial)]
    found = solve_test(substitute(test.term, partial) if partial else test.term, known)
    if found is not None:
        return [_updated(each, partial) for each in found]
    if unifies and type(test) is Equation:
        return unified(test.left, test.right, known, partial)
    return None


def _verdict(table: QueryTable, known: Bindings, partial: Bindings) -> list[Bindings]:
    probe = table.probe
    assert probe
    if not isinstance(probe.verdict, Aggregate):
        return [known] if bool(table.solutions) == probe.verdict else []
    *arguments, result = parts_of(probe.term)[1:]
    solutions = (ground | others for ground, others in table.solutions)
    return probe.verdict.reduce(solutions, known, *arguments, substitute(result, partial))


def _readable(call: Compound) -> Term:
    blanks: Bindings = {old: Var(f"_{n}") for n, old in enumerate(free_variables(call), 1)}
    return substitute(call, blanks) if call[1:] else call[0]
