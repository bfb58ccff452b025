"""Handing a task to Fast Downward. It is under the GPL, so it runs only as a process of its own."""

from __future__ import annotations

import os
import subprocess
import tempfile
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from acting.plans.search.meter import seconds_for
from acting.plans.search.relaxation import effects
from acting.plans.task import Effort, Facts, GaveUpError, Operator, Task
from kr.errors import InputError, LimitError, ThinkaloudError
from kr.extras import missing_extra
from kr.limits import how_to_raise

# The settings of lama-first.
_GREEDY = (
    "let(marks, eval_modify_costs(landmark_sum(lm_reasonable_orders_hps(lm_rhw())), cost_type=one),"
    "let(relaxed, eval_modify_costs(ff(), cost_type=one),"
    "lazy_greedy([relaxed, marks], preferred=[relaxed, marks], cost_type=one)))"
)
_NO_PLAN, _OUT_OF_MEMORY = (11, 12), 22
# Its sums are of 32 bits.
_DEAREST = 1_000_000


def executable() -> Path:
    package = find_spec("up_fast_downward")
    if package is not None and package.origin is not None:
        name = "downward.exe" if os.name == "nt" else "downward"
        program = Path(package.origin).parent / "downward" / "builds" / "release" / "bin" / name
        if program.is_file():
            return program
    raise InputError(missing_extra("fast-downward", "planning with Fast Downward"))


def downward_plan(task: Task, effort: Effort, optimal: bool) -> list[int] | None:
    """A plan for a task whose goal does not hold at the start, or None if there is none."""
    if not task.operators or _values(task.goal, task.goal_unless) is None:
        return None
    if optimal and max(operator.cost for operator in task.operators) > _DEAREST:
        raise LimitError(f"Fast Downward cannot weigh costs that are over {_DEAREST:,} units")
    # Its LM-cut takes neither axioms nor conditional effects.
    is_strips = not task.strata and not any(operator.outcomes for operator in task.operators)
    search = f"astar({'lmcut' if is_strips else 'blind'}())" if optimal else _GREEDY
    seconds = seconds_for(effort.limits.plan_states - effort.spent)
    with tempfile.TemporaryDirectory() as folder:
        try:
            run = subprocess.run(
                [executable(), "--search", search, "--internal-plan-file", "plan"],
                input="\n".join(map(str, _sas(task, optimal))) + "\n",
                capture_output=True,
                text=True,
                cwd=folder,
                timeout=seconds,
            )
        except subprocess.TimeoutExpired:
            raise GaveUpError(
                f"I gave up after Fast Downward had searched for {seconds:,.0f} s, "
                f"so there may yet be a plan; {how_to_raise('plan_states')}"
            ) from None
        except OSError as error:
            raise ThinkaloudError(f"Fast Downward could not be run: {error}") from None
        if run.returncode == 0:
            lines = Path(folder, "plan").read_text().splitlines()
            return [int(line.strip("( )")) for line in lines if line.startswith("(")]
    if run.returncode in _NO_PLAN:
        return None
    if run.returncode == _OUT_OF_MEMORY:
        raise GaveUpError("I gave up when Fast Downward ran out of memory; there may yet be a plan")
    raise ThinkaloudError(f"Fast Downward failed with status {run.returncode}\n{run.stderr[-500:]}")


def _values(needs: Facts, unless: Facts) -> list[str] | None:
    """A condition as variables with their values. None if it contradicts itself."""
    if not set(needs).isdisjoint(unless):
        return None
    return [f"{fact} {int(fact in needs)}" for fact in sorted({*needs, *unless})]


def _sas(task: Task, with_costs: bool) -> Iterator[object]:
    """The lines of Fast Downward's own format, with a variable of two values for each fact."""
    layers = {axiom.head: layer for layer, stratum in enumerate(task.strata) for axiom in stratum}
    yield from ("begin_version", 3, "end_version", "begin_metric", int(with_costs), "end_metric")
    yield task.size
    for fact in range(task.size):
        yield from ("begin_variable", f"var{fact}", layers.get(fact, -1), 2)
        yield from (f"NegatedAtom f{fact}()", f"Atom f{fact}()", "end_variable")
    initial = set(task.initial)
    yield from (0, "begin_state", *(int(fact in initial) for fact in range(task.size)), "end_state")
    goal = _values(task.goal, task.goal_unless) or []
    yield from ("begin_goal", len(goal), *goal, "end_goal")
    operators = [
        (number, *parts, operator.cost if with_costs else 1)
        for number, operator in enumerate(task.operators)
        if (parts := _operator(operator))
    ]
    yield len(operators)
    for number, kept, changes, cost in operators:
        yield from ("begin_operator", number, len(kept), *kept, len(changes), *changes)
        yield from (cost, "end_operator")
    rules = [
        (axiom.head, body)
        for stratum in task.strata
        for axiom in stratum
        if axiom.head not in axiom.needs
        and (body := _values(axiom.needs, axiom.unless)) is not None
    ]
    yield len(rules)
    for head, body in rules:
        yield from ("begin_rule", len(body), *body, f"{head} 0 1", "end_rule")


def _operator(operator: Operator) -> tuple[list[str], list[str]] | None:
    """The conditions on what it leaves alone, and its effects. A later effect wins."""
    needs, unless = set(operator.needs), set(operator.unless)
    deletes: list[str] = []
    adds: list[str] = []
    changed: set[int] = set()
    for effect in effects(operator):
        if not needs.union(effect.needs).isdisjoint(unless.union(effect.unless)):
            continue
        also = _values(tuple(set(effect.needs) - needs), tuple(set(effect.unless) - unless)) or []
        lost = set(effect.deletes).difference(effect.adds, operator.adds)
        for value, facts, lines in ((0, lost, deletes), (1, set(effect.adds), adds)):
            for fact in sorted(facts):
                before = 1 if fact in needs else 0 if fact in unless else -1
                lines.append(" ".join([str(len(also)), *also, f"{fact} {before} {value}"]))
            changed |= facts
    kept = _values(tuple(needs - changed), tuple(unless - changed)) or []
    return (kept, deletes + adds) if changed else None
