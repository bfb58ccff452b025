"""The executive and revision, in loops written in the language."""

from __future__ import annotations

from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind, Truth

TIMES = 20_000


def flips() -> Figures:
    mind = Mind("""
        andor(1, 1){Facing(north), Facing(east), Facing(south), Facing(west)}.
        Facing(north).
        all(n)(n > 0 => ActPlan(spin(n), snsequence(
          believe(Facing(east)), believe(Facing(south)), believe(Facing(west)),
          believe(Facing(north)), spin(n - 1)))).
        ActPlan(spin(0), noop()).
    """)
    figures = timed(lambda: mind.perform("spin(?n)", n=TIMES // 4), TIMES)
    require(mind.ask("Facing(west)").truth, Truth.FALSE)
    return figures


def calls() -> Figures:
    mind = Mind("all(n)(n > 0 => ActPlan(loop(n), loop(n - 1))). ActPlan(loop(0), believe(Done)).")
    figures = timed(lambda: mind.perform("loop(?n)", n=TIMES), TIMES)
    require(mind.ask("Done").truth, Truth.TRUE)
    return figures


def stream() -> Figures:
    """Each step brings a value never seen before, which a rule and a policy work on."""
    mind = Mind("""
        nexists(_, 1, _)(t)(Reading(t): Reading(t)).
        nexists(_, 1, _)(t)(Logged(t): Logged(t)).
        all(t)({Reading(t), Alarm()} &=> Urgent(at(t))).
        wheneverdo(Urgent(?when), believe(Logged(?when))).
        ActPlan(main(), snsequence(wait(), main())).
    """)
    mind.external("wait")
    run = mind.begin("main()")

    def steps(first: int, last: int) -> None:
        for step in range(first, last):
            run.advance()
            mind.perceive([("Reading", step), "Alarm()" if step % 2 else "~Alarm()"])

    steps(0, 100)
    early = timed(lambda: steps(100, 300), 200)
    steps(300, 19_900)
    late = timed(lambda: steps(19_900, 20_100), 200)
    require([str(each) for each in mind.ask("Logged(?when)")], ["Logged(at(20097))"])
    return late | {f"baseline {name}": value for name, value in early.items()}
