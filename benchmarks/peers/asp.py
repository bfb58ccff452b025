"""Programs written for clingo directly, with their answers read back as Python values."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

import clingo

from benchmarks.table import Figures
from benchmarks.timing import require, timed

HERE = Path(__file__).parent


def solve(program: str, cautious: bool = False, options: Sequence[str] = ()) -> list[clingo.Symbol]:
    """The shown atoms of a model, or those that every model has."""
    control = clingo.Control(
        [*options, *(["--enum-mode=cautious", "--models=0"] if cautious else [])]
    )
    control.add(program)
    control.ground()
    shown: list[clingo.Symbol] = []
    control.solve(on_last=lambda model: shown.extend(model.symbols(shown=True)))
    return shown


def _answering(program: str, expected: int, cautious: bool = False) -> Figures:
    solve("a.")

    def work() -> None:
        rows = [[each.number for each in atom.arguments] for atom in solve(program, cautious)]
        require(len(rows), expected)

    return timed(work)


def chain() -> Figures:
    rules = "".join(f"p{n + 1}(X) :- p{n}(X)." for n in range(1000))
    return _answering(f"p0(1). {rules} #show p1000/1.", 1)


def closure() -> Figures:
    edges = "".join(f"edge({n}, {n + 1})." for n in range(399))
    rules = "path(X, Y) :- edge(X, Y). path(X, Z) :- edge(X, Y), path(Y, Z)."
    return _answering(f"{edges} {rules} #show path/2.", 79_800)


def zebra() -> Figures:
    return _answering((HERE / "zebra.lp").read_text(), 2, cautious=True)


def sudoku() -> Figures:
    """The clues are those of the example."""
    example = (HERE.parents[1] / "docs" / "examples" / "sudoku.snlog").read_text()
    told = re.sub(r"(?s)\nexpect.*", "", example)
    clues = "".join(
        f"at({r}, {c}, {d})." for r, c, d in re.findall(r"\((\d), (\d), (\d)\)\.", told)
    )
    return _answering(clues + (HERE / "sudoku.lp").read_text(), 81, cautious=True)
