"""The `plan` command."""

from __future__ import annotations

import sys
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from thinkaloud.cli.options import JsonOption, LimitOption, limits_from
from thinkaloud.views.output import Output

if TYPE_CHECKING:
    from acting.planned import Planned


class Searcher(StrEnum):
    OURS = "built-in"
    FAST_DOWNWARD = "fast-downward"


def plan(
    domain: Annotated[str, typer.Argument(metavar="DOMAIN", help="A PDDL domain.")],
    problem: Annotated[str, typer.Argument(metavar="PROBLEM", help="A problem in that domain.")],
    optimal: Annotated[bool, typer.Option("--optimal", help="Find a cheapest plan.")] = False,
    why: Annotated[bool, typer.Option("--why", help="Say what each step is for.")] = False,
    snlog: Annotated[
        bool, typer.Option("--snlog", help="Print the problem as a program, and do not plan.")
    ] = False,
    planner: Annotated[Searcher, typer.Option(case_sensitive=False, help="What searches.")] = (
        Searcher.OURS
    ),
    as_json: JsonOption = False,
    limit: LimitOption = None,
) -> None:
    """Print a plan for a PDDL problem.

    The exit status is 1 if there is no plan, and 2 for bad input or a search that was given up.

    \b
    Examples:
      thinkaloud plan domain.pddl problem.pddl --optimal --why
      thinkaloud plan domain.pddl problem.pddl --snlog > problem.snlog
    """
    from acting.events import Warned
    from acting.mind import Mind
    from acting.planned import Searching
    from domains.pddl.model import written
    from domains.pddl.reader import open_pddl, read_pddl
    from domains.pddl.translation import Translation

    output, limits = Output(as_json), limits_from(limit)
    files = open_pddl(domain, limits), open_pddl(problem, limits)
    pddl = read_pddl(*files, limits=limits, warn=lambda *it: output.event(Warned(*it)))
    translation = Translation(pddl)
    setting = f"planner {planner}\n" * (planner is not Searcher.OURS)
    if snlog:
        text = f"{translation.program}\n{setting}plan {'best ' * optimal}{translation.goal}"
        output.json({"event": "program", "text": text}) if as_json else output.line(text)
        return
    mind = Mind(setting, limits=limits)
    mind.subscribe(output.event, Warned, *[Searching] * sys.stderr.isatty())
    translation.tell(mind)
    found = mind.plan(translation.goal, best=optimal)
    steps = [written(translation.names.action(act)) for act in found.acts or ()]
    if as_json:
        output.json(found.as_json() | ({"steps": steps} if found else {}))
    else:
        _print(found, steps, why, output)
    raise typer.Exit(0 if found else 1)


def _print(found: Planned, steps: list[str], why: bool, output: Output) -> None:
    """Standard output has only what a plan validator reads."""
    width = min(max(map(len, steps), default=0), 48)
    for step, reason, hopes in zip(steps, found.reasons, found.hopes, strict=True):
        output.line(f"{step:<{width}}  ; {reason}" if reason and (why or hopes) else step)
    if not found:
        output.line(str(found), stream=sys.stderr)
    elif any(found.hopes):
        note = "No plan is certain: this one rests on hopes. `thinkaloud play pddl` acts on them."
        output.line(note, "yellow", sys.stderr)
    if not found.proven:
        output.line("I gave up looking for a cheaper plan.", "yellow", sys.stderr)
