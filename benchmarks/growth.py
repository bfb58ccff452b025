"""Work that could grow faster than its size. Each is measured at one size and at ten times that."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.inference import answering, warm_up
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import LimitError, List, Mind, Said, Truth

_NEIGHBOURS = ("Cell(cell(x, y))", "Step(dx, dy)", "Cell(cell(x + dx, y + dy))")
_ROW = 20


def _mind(lines: Iterable[str]) -> Mind:
    warm_up()
    return Mind("\n".join(lines))


def _people(size: int) -> list[str]:
    return [f"Person(p{n}). Record(born(p{n}, {1900 + n % 100}))." for n in range(size)]


def compound_rule(size: int) -> Figures:
    rule = "all(p, y)({Person(p), Record(born(p, y))} &=> Born(p, y))."
    return answering([rule, *_people(size)], "Born(?x, ?y)", size)


def compound_condition(size: int) -> Figures:
    return answering(_people(size), "Person(?x) and Record(born(?x, ?y))", size)


def neighbours(size: int, antecedents: Iterable[str] = _NEIGHBOURS) -> Figures:
    """The rule is at work before the cells come, so each of its antecedents starts a join."""
    near = "Near(cell(x, y), cell(x + dx, y + dy))"
    mind = _mind([f"all(x, y, dx, dy)({{{', '.join(antecedents)}}} &=> {near})."])
    facts = " ".join(f"Cell(cell({n // _ROW}, {n % _ROW}))." for n in range(size))

    def work() -> None:
        mind.tell(f"Step(0, 1). Step(1, 0). Step(0, -1). Step(-1, 0). {facts}")
        require(len(mind.ask("Near(?a, ?b)")), 2 * (2 * size - _ROW - size // _ROW))

    return timed(work)


def orders(size: int) -> Figures:
    """The slowest order of the antecedents against the fastest, each at its best of three."""
    times = [
        min(neighbours(size, order)["seconds"] for _ in range(3))
        for order in permutations(_NEIGHBOURS)
    ]
    return {"seconds": max(times), "baseline seconds": min(times)}


def nothing_reached(size: int) -> Figures:
    rule = "all(x, y)({Link(x, y), Reached(x)} &=> Reached(y))."
    return answering([rule, *(f"Link({n}, {n + 1})." for n in range(size))], "Reached(?x)", 0)


def mines(size: int, total: int = -1) -> Figures:
    """Clues along a row of cells, with a total that bears on none of them, or with 0 no total."""
    total = size * 99 // 480 if total < 0 else total
    starts = range(0, size // 4, 4)
    lines = [f"Cell({n})." for n in range(size)]
    if total:
        lines.append(f"nexists({total}, {total}, {size})(c)(Cell(c): Mine(c)).")
    for n in starts:
        lines.append(f"xor{{Mine({n}), Mine({n + 1})}}.")
        lines.append(f"xor{{Mine({n}), Mine({n + 1}), Mine({n + 2})}}.")
    warm_up()

    def work() -> None:
        mind = Mind("\n".join(lines))
        require(len(mind.ask("Mine(?c)").denied), len(starts))
        require(mind.ask("Mine(3)").truth, Truth.UNKNOWN)

    return timed(work)


def picking(size: int) -> Figures:
    mind = _mind(f"Todo(t{n})." for n in range(size))
    pick = "withsome(?t, Todo(?t), snsequence(disbelieve(Todo(?t)), believe(Done(?t)), work()))"
    mind.tell(f"ActPlan(work(), {pick}).")
    figures = timed(lambda: mind.perform("work()"))
    require(len(mind.ask("Done(?t)")), size)
    return figures


def sources(size: int) -> Figures:
    """Each claim of a worse source is contradicted by a better one."""
    mind = _mind(["br-mode auto", "set-order source", "IsBetterSource(atlas, rumour)."])
    # The first revision loads what the others use.
    mind.tell("Dry(). HasSource(Dry(), atlas). ~Dry(). HasSource(~Dry(), rumour). expect Dry().")
    claims = " ".join(
        f"~Wet(p{n}). HasSource(~Wet(p{n}), atlas). Wet(p{n}). HasSource(Wet(p{n}), rumour)."
        for n in range(size)
    )

    def work() -> None:
        mind.tell(claims)
        require(len(mind.ask("Wet(?x)").denied), size)

    return timed(work)


def glosses(size: int) -> Figures:
    mind, said = _mind([]), list[Said]()
    mind.subscribe(said.append, Said)

    def work() -> None:
        mind.tell("\n".join(f'gloss room({n}) "room number {n}"' for n in range(size)))
        for n in range(size):
            mind.perform("say(room(?n))", n=n)

    figures = timed(work)
    require([each.text for each in said], [f"room number {n}" for n in range(size)])
    return figures


def list_built(size: int) -> Figures:
    step = "first(if(n = 0, believe(Items(l))), else(build(n - 1, [n | l])))"
    mind = _mind([f"all(n, l)(ActPlan(build(n, l), {step}))."])

    def work() -> None:
        mind.perform("build(?n, [])", n=size)
        require(mind.ask("Items(?l)")[0]["l"] == list(range(1, size + 1)), True)

    return timed(work)


def _with_list(size: int) -> Mind:
    mind = _mind(["Len([], 0).", "all(h, t, n)(Len(t, n) => Len([h | t], n + 1))."])
    mind.tell("Items(?l)", l=List(f"item{n}" for n in range(size)))
    return mind


def list_walked(size: int) -> Figures:
    mind = _with_list(size)
    return timed(lambda: require(mind.ask("Items(?l) and Len(?l, ?n)")[0]["n"], size))


def list_explained(size: int) -> Figures:
    mind = _with_list(size)
    return timed(lambda: require(len(mind.why("Items(?l) and Len(?l, ?n)").proof), size + 4))


def list_reloaded(size: int) -> Figures:
    """The items are renamed on the way, or the second mind would share the first one's cells."""
    first, second = _with_list(size), Mind()

    def work() -> None:
        with TemporaryDirectory() as folder:
            first.save(path := Path(folder, "mind.snlog"))
            path.write_bytes(path.read_bytes().replace(b"item", b"unit"))
            second.load(path)
        before, after = (str(mind.ask("Items(?l)")[0]) for mind in (first, second))
        require(after == before.replace("item", "unit"), True)

    return timed(work)


def too_many_answers(size: int) -> Figures:
    mind = _mind(f"T({n})." for n in range(size))

    def work() -> None:
        try:
            require(len(mind.ask("T(?w) and T(?x) and T(?y) and T(?z)")), "a refusal")
        except LimitError as error:
            require("--limit answers" in error.message, True)

    return timed(work)
