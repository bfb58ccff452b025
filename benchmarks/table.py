"""What is compared with what. Each side runs in a fresh process, and the two take turns."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from typing import NamedTuple

Figures = dict[str, float]

# Work is run with the garbage collector as the command line tunes it, unless it ends in this word.
UNTUNED = "--default-collector"


class Row(NamedTuple):
    """`work` and `against` name functions, as "module function argument...". With no `against`,
    `work` gives both figures. The target is a ratio of at most `most`, and no more than `caps`."""

    title: str
    work: str
    against: str | None
    baseline: str
    most: float | None = None
    caps: tuple[tuple[str, float], ...] = ()
    figure: str = "seconds"


def _scaling(title: str, work: str, size: int, caps: tuple[tuple[str, float], ...] = ()) -> Row:
    return Row(title, f"{work} {size * 10}", f"{work} {size}", f"{size:,}", 12, caps)


def _growth(title: str, work: str, size: int, module: str = "growth") -> Row:
    work = f"{module} {work}"
    title = f"Growth: {title.format(f'{size * 10:,}')}"
    return Row(title, f"{work} {size * 10}", f"{work} {size}", f"{size:,}", 13)


def _diagnoses(wrong: int, count: int) -> Row:
    title = f"The {count:,} minimal diagnoses of an 8-bit adder with {wrong} of its outputs wrong"
    return Row(title, f"solving adder {wrong}", f"solving clingo_adder {wrong}", "clingo", 3)


def _against_release(agent: str) -> Row:
    title = f"4x4 game by {agent}, beside the release"
    return Row(title, f"games whole {agent}", f"games released {agent}", "released", 0.5)


def _among(title: str, function: str) -> list[Row]:
    work = f"inference {function}"
    return [
        Row(
            f"{title} among 100,000, {words}",
            f"{work} 100000 {way}",
            f"{work} 1000 {way}",
            "1,000",
            2,
        )
        for way, words in (("rows", "as rows"), ("network", "in the network"))
    ]


def _flat(title: str, work: str, early: str) -> list[Row]:
    return [
        Row(f"{title}: time", work, None, early, 1.5),
        Row(f"{title}: memory", work, None, early, 1.5, figure="megabytes"),
    ]


ROWS = [
    Row("`believe` with revision", "loops flips", "peers.speak flips", "agentspeak", 1.5),
    Row("Guarded plan call", "loops calls", "peers.speak calls", "agentspeak", 0.6),
    Row("4x4 game by cassie", "games against_regrounding cassie", None, "regrounding", 0.1),
    Row("4x4 game by scout", "games against_regrounding scout", None, "regrounding", 0.1),
    _against_release("cassie"),
    _against_release("scout"),
    Row("An action of scout, 32x32", "games exploring 32 3", "games exploring 8 40", "8x8", 3),
    *_flat("Step 20,000 of a stream", "loops stream", "step 200"),
    *_flat("Game 1,000", "games series", "game 10"),
    _scaling("100,000 facts", "inference facts", 10_000, (("seconds", 15), ("megabytes", 1000))),
    Row(
        "1,000,000 facts",
        "inference facts 1000000",
        "inference facts 100000",
        "100,000",
        12,
        (("megabytes", 1500),),
    ),
    Row(
        "100,000 facts and a denial",
        "inference facts 100000 network",
        "inference facts 100000",
        "no denial",
        None,
        (("seconds", 15), ("megabytes", 1000)),
    ),
    Row(
        "The first denial after 100,000 facts",
        "inference late_denial 100000",
        "inference facts 100000",
        "the facts",
    ),
    Row(
        "100,000 facts, with Python's default collector",
        f"inference facts 100000 {UNTUNED}",
        "inference facts 100000",
        "tuned",
        None,
        (("seconds", 15),),
    ),
    Row("A table of 100,000 rows", "tables load 100000", "tables load_text 100000", "as text", 1),
    _scaling("Saving 100,000 rows", "tables save", 10_000),
    _scaling("100,000 symmetric facts", "inference weddings", 10_000),
    _scaling("A set of 10,000", "inference one_set", 1000),
    Row("A chain of 1,000 rules", "inference chain", "peers.asp chain", "clingo", 4),
    Row(
        "The chain, with no two rules alike", "inference chain unlike", "peers.asp chain", "clingo"
    ),
    Row("The chain and a denial", "inference chain denial", "peers.asp chain", "clingo"),
    Row("Transitive closure", "inference closure", "peers.asp closure", "clingo", 1.2),
    Row("Zebra", "inference puzzle zebra", "peers.asp zebra", "clingo", 4),
    Row("Sudoku", "inference puzzle sudoku", "peers.asp sudoku", "clingo", 4),
    Row(
        "10,000 birds, with penguins and ties",
        "defaults birds 10000",
        "defaults strict 10000",
        "strict rules",
        3,
    ),
    Row(
        "A new exception among 100,000 birds",
        "defaults exceptions 100000",
        "defaults exceptions 1000",
        "1,000",
        2,
    ),
    Row("All 724 solutions of 10 queens", "solving queens", "solving clingo_queens", "clingo", 3),
    Row(
        "Best timetable, 30 exams",
        "solving timetable",
        "solving clingo_timetable",
        "clingo",
        3,
    ),
    _diagnoses(1, 25),
    _diagnoses(2, 475),
    _diagnoses(4, 17_850),
    Row(
        "Chance: a chain of 200 days", "chance chain 200", "peers.prolog chain 200", "ProbLog", 0.1
    ),
    Row("Chance: a chain of 2,000 days", "chance chain 2000", "chance chain 200", "200", 13),
    Row("Chance: one of 40 nodes", "chance network one", "peers.prolog network", "ProbLog", 0.1),
    Row("Chance: all of 40 nodes", "chance network all", "chance network one", "one", 3),
    Row(
        "Chance: all of 40 nodes, from BIF",
        "chance network_file",
        "peers.elimination network_file",
        "pgmpy",
        1,
    ),
    Row(
        "Chance: every room of an 11x11 cave",
        "chance cave 11",
        "chance cave 5",
        "5x5",
        None,
        (("seconds", 1),),
    ),
    *_among("Retract", "retract"),
    *_among("`why`", "why"),
    Row("`run` of three lines", "start_up run", "start_up imports", "`import clingo`", 2),
    _growth("a rule that joins inside {} compounds", "compound_rule", 10_000),
    _growth("a condition that joins inside {} compounds", "compound_condition", 10_000),
    _growth("the neighbours of {} cells", "neighbours", 1000),
    Row("Growth: the worst order of antecedents", "growth orders 1000", None, "the best", 2),
    _growth("a recursive rule over {} links", "nothing_reached", 2000),
    _growth("an `nexists` total over {} cells", "mines", 480),
    Row("Growth: a total of 99 in 480", "growth mines 480", "growth mines 480 0", "no total", 2),
    _growth("`withsome` picks {} times", "picking", 500),
    _growth("{} revisions by sources", "sources", 200),
    _growth("{} glosses of one functor", "glosses", 2000),
    _growth("a list of {}, built by a plan", "list_built", 10_000),
    _growth("a list of {}, walked by two clauses", "list_walked", 10_000),
    _growth("a list of {}, printed, saved and reloaded", "list_reloaded", 10_000),
    _growth("`why` of a walk along a list of {}", "list_explained", 10_000),
    _growth("{} birds, with penguins and ties", "birds", 10_000, "defaults"),
    _growth("{} people under rules that test, with a change for each", "tested", 500, "defaults"),
    _growth("refusing all the fours of {} facts", "too_many_answers", 200),
    _growth("a condition that recurs on the left, round {} edges", "left", 10_000, "recursion"),
    _growth("a condition that recurs on the right, round {} edges", "right", 10_000, "recursion"),
    _growth("a condition that recurs {} deep", "deep", 10_000, "recursion"),
    _growth("a condition that recurs to split a list of {}", "splitting", 10_000, "recursion"),
]

_taken: dict[tuple[str, int], Figures] = {}


def _run(work: str, turn: int) -> Figures:
    if (work, turn) not in _taken:
        command = [sys.executable, "-m", "benchmarks.timing", *work.split()]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
        _taken[work, turn] = json.loads(printed)
    return _taken[work, turn]


def measure(row: Row, repeat: int) -> str:
    """One line of the table."""
    runs = [(_run(row.work, n), row.against and _run(row.against, n)) for n in range(repeat)]
    ours = min(mine[row.figure] for mine, _ in runs)
    theirs = min(
        other[row.figure] if other else mine[f"baseline {row.figure}"] for mine, other in runs
    )
    reached = {name: min(mine[name] for mine, _ in runs) for name, _ in row.caps}
    met = all(reached[name] <= cap for name, cap in row.caps) and ours / theirs <= (row.most or 1e9)
    targets = [f"ratio ≤ {row.most:g}"] if row.most else []
    targets += [f"≤ {_SHOW[name](cap)}" for name, cap in row.caps]
    measured = [_SHOW[name](value) for name, value in ({row.figure: ours} | reached).items()]
    cells = [
        row.title,
        ", ".join(measured),
        f"{row.baseline}: {_SHOW[row.figure](theirs)}",
        f"{ours / theirs:.3g}",
        ", ".join(targets),
        ("yes" if met else "**no**") if targets else "",
    ]
    return f"| {' | '.join(cells)} |"


def _duration(seconds: float) -> str:
    unit, scale = ("s", 1) if seconds >= 1 else ("ms", 1e3) if seconds >= 1e-3 else ("µs", 1e6)
    return f"{seconds * scale:.3g} {unit}"


_SHOW: dict[str, Callable[[float], str]] = {
    "seconds": _duration,
    "megabytes": lambda megabytes: f"{megabytes:.0f} MB",
}
