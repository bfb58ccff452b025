"""Planning for a PDDL problem, and printing the plan."""

from __future__ import annotations

import sys

from acting.events import Warned
from acting.mind import Mind
from acting.planned import Planned, Searching
from domains.pddl.model import written
from domains.pddl.reader import open_pddl, read_pddl
from domains.pddl.translation import Translation
from kr.limits import Limits
from thinkaloud.views.output import Output


def plan_files(
    domain: str,
    problem: str,
    limits: Limits,
    *,
    optimal: bool = False,
    why: bool = False,
    snlog: bool = False,
    planner: str = "built-in",
    as_json: bool = False,
) -> int:
    """Gives the exit status."""
    output = Output(as_json)
    files = open_pddl(domain, limits), open_pddl(problem, limits)
    pddl = read_pddl(*files, limits=limits, warn=lambda *it: output.event(Warned(*it)))
    translation = Translation(pddl)
    setting = f"planner {planner}\n" * (planner != "built-in")
    if snlog:
        text = f"{translation.program}\n{setting}plan {'best ' * optimal}{translation.goal}"
        output.json({"event": "program", "text": text}) if as_json else output.line(text)
        return 0
    mind = Mind(setting, limits=limits)
    mind.subscribe(output.event, Warned, *[Searching] * sys.stderr.isatty())
    translation.tell(mind)
    found = mind.plan(translation.goal, best=optimal)
    steps = [written(translation.names.action(act)) for act in found.acts or ()]
    if as_json:
        output.json(found.as_json() | ({"steps": steps} if found else {}))
    else:
        _print(found, steps, why, output)
    return 0 if found else 1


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
