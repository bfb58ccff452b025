"""Named conditions that recur, and aggregates over them. Only the question is timed."""

from __future__ import annotations

from benchmarks.inference import warm_up
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind

_DEFINITIONS = """
condition Left(?x, ?y) := either(Edge(?x, ?y), Left(?x, ?z) and Edge(?z, ?y))
condition Right(?x, ?y) := either(Edge(?x, ?y), Edge(?x, ?z) and Right(?z, ?y))
condition Sum(?n, ?s) := either(?n = 0 and ?s = 0, ?n > 0 and Sum(?n - 1, ?r) and ?s = ?r + ?n)
condition Append(?a, ?b, ?c) :=
  either(?a = [] and ?b = ?c, ?a = [?h | ?t] and ?c = [?h | ?rest] and Append(?t, ?b, ?rest))
"""


def _asking(ring: int, question: str, expected: int) -> Figures:
    warm_up()
    mind = Mind(_DEFINITIONS + "".join(f"Edge({n}, {(n + 1) % ring}).\n" for n in range(ring)))
    require(len(mind.ask("Edge(0, ?y) and Edge(?x, 0)")), 1)
    return timed(lambda: require([each["n"] for each in mind.ask(question)], [expected]))


def left(size: int) -> Figures:
    return _asking(size, "count(?y, Left(0, ?y), ?n) and count(?x, Left(?x, 0), ?n)", size)


def right(size: int) -> Figures:
    return _asking(size, "count(?y, Right(0, ?y), ?n) and count(?x, Right(?x, 0), ?n)", size)


def deep(size: int) -> Figures:
    return _asking(1, f"Sum({size}, ?n)", size * (size + 1) // 2)


def splitting(size: int) -> Figures:
    whole = f"collect(?i, between(1, {size}, ?i), ?list)"
    return _asking(1, f"{whole} and Append(?front, [?n], ?list)", size)
