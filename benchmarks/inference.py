"""Loading a file and answering a question, with the reading of the answers included."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable
from pathlib import Path

from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind, Truth

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"
RULE = "all(x)(Owl(x) => Hunts(x))."


def warm_up() -> None:
    """Load the code, the parser's tables and clingo, as the baselines have theirs loaded."""
    Mind("all(x)(A(x) or B(x)). nand{A(a), B(a)}. A(a) or B(a)?")
    Mind("or{A, B}.\ncondition C := A and B\nC?\nsolutions A, B")


def answering(lines: Iterable[str], question: str, expected: int) -> Figures:
    warm_up()
    mind = Mind()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "facts.snlog")
        file.write_text("\n".join(lines))

        def work() -> None:
            mind.load(file)
            require(len([answer["x"] for answer in mind.ask(question)]), expected)

        return timed(work)


def _owls(size: int, kept_as: str) -> list[str]:
    """One denial is enough to make a mind keep a "network", and not "rows"."""
    denials = {"rows": [], "network": ["~Hunts(lamb)."]}[kept_as]
    return [RULE, *denials, *(f"Owl(o{n})." for n in range(size))]


def facts(size: int, kept_as: str = "rows") -> Figures:
    return answering(_owls(size, kept_as), "Hunts(?x)", size)


def late_denial(size: int) -> Figures:
    """The pause in which the network is built."""
    warm_up()
    mind = Mind("\n".join(_owls(size, "rows")))
    figures = timed(lambda: mind.tell("~Hunts(lamb)."))
    require(mind.ask("Owl(lamb)").truth, Truth.FALSE)
    return figures


def weddings(size: int) -> Figures:
    lines = ["all(x, y)(Wed(x, y) <=> Wed(y, x)).", *(f"Wed(a{n}, b{n})." for n in range(size))]
    return answering(lines, "Wed(?x, ?y)", 2 * size)


def one_set(size: int) -> Figures:
    members = ", ".join(f"o{n}" for n in range(size))
    return answering([RULE, f"Owl({{{members}}})."], "Hunts(?x)", size)


def chain(kind: str = "alike") -> Figures:
    """Rules with their own variables are "unlike" in shape. A "denial" needs the network."""
    names = [f"x{n}" if kind == "unlike" else "x" for n in range(1000)]
    rules = (f"all({x})(P{n}({x}) => P{n + 1}({x}))." for n, x in enumerate(names))
    denials = ["~P0(b)."] if kind == "denial" else []
    return answering(["P0(a).", *denials, *rules], "P1000(?x)", 1)


def closure() -> Figures:
    rules = [
        "all(x, y)(Edge(x, y) => Path(x, y)).",
        "all(x, y, z)({Edge(x, y), Path(y, z)} &=> Path(x, z)).",
    ]
    return answering(
        [*rules, *(f"Edge({n}, {n + 1})." for n in range(399))], "Path(?x, ?y)", 79_800
    )


def puzzle(name: str) -> Figures:
    """The example checks its own solution."""
    warm_up()
    return timed(lambda: Mind().load(EXAMPLES / f"{name}.snlog"))


def retract(size: int, kept_as: str) -> Figures:
    mind = Mind("\n".join(_owls(size, kept_as)))
    names = [f"o{n}" for n in range(0, size, size // 500)]
    figures = timed(lambda: [mind.disbelieve("Owl(?x)", x=name) for name in names], len(names))
    require(len(mind.ask("Hunts(?x)")), size - len(names))
    return figures


def why(size: int, kept_as: str) -> Figures:
    mind = Mind("\n".join(_owls(size, kept_as)))
    names = [f"o{n}" for n in range(0, size, size // 500)]
    require("Owl(o0)" in str(mind.why("Hunts(o0)")), True)
    return timed(lambda: [str(mind.why("Hunts(?x)", x=name)) for name in names], len(names))
