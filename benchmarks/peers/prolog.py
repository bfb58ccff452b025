"""ProbLog, with the knowledge compiler that it picks itself."""

from __future__ import annotations

from problog import get_evaluatable
from problog.program import PrologString

from benchmarks import models
from benchmarks.table import Figures
from benchmarks.timing import timed

WEATHER = r"""
0.5::rain(0).
0.7::rain(T) :- T > 0, S is T - 1, rain(S).
0.3::rain(T) :- T > 0, S is T - 1, \+rain(S).
0.9::umbrella(T) :- rain(T).
0.2::umbrella(T) :- \+rain(T).
"""


def _answers(program: str) -> list[float]:
    return list(get_evaluatable().create_from(PrologString(program)).evaluate().values())


def _weather(days: int) -> str:
    seen = enumerate(models.umbrellas(days), 1)
    evidence = "".join(f"evidence(umbrella({t}), {str(up).lower()}).\n" for t, up in seen)
    return f"{WEATHER}{evidence}query(rain({days}))."


def chain(days: int) -> Figures:
    program = _weather(days)
    _answers(_weather(2))
    return timed(lambda: models.require_rain(days, *_answers(program)))


def network() -> Figures:
    lines = []
    for node, (parents, table) in enumerate(models.network()):
        for case, chance in table.items():
            signs = ("" if is_on else "\\+" for is_on in case)
            body = ", ".join(f"{sign}on({p})" for sign, p in zip(signs, parents, strict=True))
            lines.append(f"{chance}::on({node}){body and ' :- '}{body}.")
    lines += [f"evidence(on({n}), {str(is_on).lower()})." for n, is_on in models.SEEN.items()]
    program = "\n".join([*lines, "query(on(0))."])
    _answers(_weather(2))
    return timed(lambda: models.require_marginals(_answers(program)))
