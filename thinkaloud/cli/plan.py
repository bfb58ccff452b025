"""The `plan` command."""

from __future__ import annotations

from enum import StrEnum
from typing import Annotated

import typer

from thinkaloud.cli.options import JsonOption, LimitOption, limits_from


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
    from thinkaloud.views.planning import plan_files

    flags = {"optimal": optimal, "why": why, "snlog": snlog, "as_json": as_json}
    raise typer.Exit(plan_files(domain, problem, limits_from(limit), planner=planner, **flags))
