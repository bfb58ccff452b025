"""python-agentspeak. It is under the GPL, so only this process of its own ever imports it."""

from __future__ import annotations

import io

import agentspeak.runtime
import agentspeak.stdlib

from benchmarks.table import Figures
from benchmarks.timing import require, timed

TIMES = 20_000


def _run(program: str, beliefs_at_end: int) -> Figures:
    source = io.StringIO(program)
    source.name = "benchmark"
    environment = agentspeak.runtime.Environment()
    agent = environment.build_agent(source, agentspeak.stdlib.actions)
    figures = timed(lambda: environment.run_agent(agent), TIMES)
    require(sum(map(len, agent.beliefs.values())), beliefs_at_end)
    return figures


# Both loops recur with `!!`, which keeps no stack and is the faster of its two ways.
def flips() -> Figures:
    turns = "".join(f"-facing(_); +facing({way}); " for way in ("east", "south", "west", "north"))
    loop = f"+!spin(N) : N > 0 <- {turns} !!spin(N - 1). +!spin(0)."
    return _run(f"facing(north). !spin({TIMES // 4}). {loop}", 1)


def calls() -> Figures:
    return _run(f"!loop({TIMES}). +!loop(N) : N > 0 <- !!loop(N - 1). +!loop(0) <- +done.", 1)
