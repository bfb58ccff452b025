"""Generated problems in which she must sense as she goes, each played for several seeds."""

from __future__ import annotations

import argparse
import time
from itertools import product
from statistics import mean

from acting.worlds.episode import Episode
from benchmarks.timing import require
from domains.pddl.world import PddlWorld
from thinkaloud.process.collector import tune_collector

Cell = tuple[int, int]
Texts = tuple[str, str]

_STEPS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
_WALK = """(:action walk :parameters (?from ?to - cell)
    :precondition (and (at ?from) (next ?from ?to) {}) :effect (and (at ?to) (not (at ?from))))"""


def _name(cell: Cell) -> str:
    return f"c{cell[0]}-{cell[1]}"


def _atoms(predicate: str, cells: list[Cell]) -> str:
    return " ".join(f"({predicate} {_name(each)})" for each in cells)


def _grid(size: int) -> list[Cell]:
    return [(x, y) for x, y in product(range(size), repeat=2)]


def _around(cell: Cell, cells: list[Cell]) -> list[Cell]:
    return [each for dx, dy in _STEPS.values() if (each := (cell[0] + dx, cell[1] + dy)) in cells]


def _roads(cells: list[Cell]) -> str:
    return " ".join(f"(next {_name(a)} {_name(b)})" for a in cells for b in _around(a, cells))


def _sensor(name: str, predicate: str) -> str:
    return (
        f"(:action {name} :parameters (?c - cell) :precondition (at ?c) :observe ({predicate} ?c))"
    )


def _texts(predicates: str, actions: str, objects: str, init: str, goal: str) -> Texts:
    return (
        f"""(define (domain grid) (:requirements :adl :contingent) (:types cell parcel)
            (:predicates (at ?c - cell) (next ?a ?b - cell) {predicates}) {actions})""",
        f"(define (problem one) (:domain grid) (:objects {objects}) (:init {init}) (:goal {goal}))",
    )


def _cells(cells: list[Cell]) -> str:
    return f"{' '.join(map(_name, cells))} - cell"


def fences(size: int) -> Texts:
    """Every other column is a fence with one gap, which she finds by peering from next to it."""
    cells = _grid(size)
    peer = """(:action peer :parameters (?from ?to - cell)
        :precondition (and (at ?from) (next ?from ?to)) :observe (gap ?to))"""
    columns = [_atoms("gap", [each for each in cells if each[0] == x]) for x in range(size)]
    gaps = " ".join(f"(oneof {each})" if x % 2 else each for x, each in enumerate(columns))
    init = f"(at c0-{size // 2}) {_roads(cells)} {gaps}"
    goal = f"(at c{size - 1}-{size // 2})"
    return _texts("(gap ?c - cell)", _WALK.format("(gap ?to)") + peer, _cells(cells), init, goal)


def cave(size: int) -> Texts:
    """Of each pair of cells beside the diagonal, one has a pit, a beast or both."""
    cells, pairs = _grid(size), [[(n, n + 1), (n + 1, n)] for n in range(1, size - 1)]
    risky = [each for pair in pairs for each in pair]
    init = ["(at c0-0)", _roads(cells), _atoms("safe", [e for e in cells if e not in risky])]
    init += [f"(oneof {_atoms('safe', pair)})" for pair in pairs]
    for cell in map(_name, risky):
        init.append(f"(oneof (safe {cell}) (or (pit {cell}) (beast {cell})))")
    for cell, (sign, cause) in product(cells, (("draught", "pit"), ("smell", "beast"))):
        if sources := [each for each in _around(cell, cells) if each in risky]:
            init.append(f"(or (not ({sign} {_name(cell)})) {_atoms(cause, sources)})")
            init += [f"(or ({sign} {_name(cell)}) (not ({cause} {_name(e)})))" for e in sources]
    predicates = " ".join(f"({e} ?c - cell)" for e in ("safe", "pit", "beast", "draught", "smell"))
    actions = _WALK.format("(safe ?to)") + _sensor("feel", "draught") + _sensor("sniff", "smell")
    return _texts(predicates, actions, _cells(cells), " ".join(init), _atoms("at", cells[-1:]))


def parcels(size: int) -> Texts:
    """As many parcels as the grid is wide lie anywhere, and each must be brought to a corner."""
    cells, names = _grid(size), [f"p{n}" for n in range(size)]
    actions = """
        (:action look :parameters (?p - parcel ?c - cell) :precondition (at ?c) :observe (on ?p ?c))
        (:action lift :parameters (?p - parcel ?c - cell) :precondition (and (at ?c) (on ?p ?c))
            :effect (and (held ?p) (not (on ?p ?c))))
        (:action drop :parameters (?p - parcel ?c - cell) :precondition (and (at ?c) (held ?p))
            :effect (and (on ?p ?c) (not (held ?p))))"""
    doubts = " ".join(f"(oneof {_atoms(f'on {each}', cells)})" for each in names)
    return _texts(
        "(on ?p - parcel ?c - cell) (held ?p - parcel)",
        _WALK.format("") + actions,
        f"{_cells(cells)} {' '.join(names)} - parcel",
        f"(at c0-0) {_roads(cells)} {doubts}",
        "(forall (?p - parcel) (on ?p c0-0))",
    )


def lost(size: int) -> Texts:
    """She may be anywhere in a maze of aisles, and feels only which ways are open."""
    cells = [(x, y) for x, y in _grid(size) if y % 2 == 0 or x in (0, size - 1)]
    predicates, actions, init = [], [], [f"(oneof {_atoms('at', cells)})"]
    for way, (dx, dy) in _STEPS.items():
        predicates.append(f"(clear-{way}) ({way} ?a ?b - cell)")
        pairs = [((x, y), (x + dx, y + dy)) for x, y in cells if (x + dx, y + dy) in cells]
        init += [f"({way} {_name(a)} {_name(b)})" for a, b in pairs]
        is_clear = f"(exists (?a ?b - cell) (and (at ?a) ({way} ?a ?b)))"
        stale = " ".join(f"(not (clear-{each}))" for each in _STEPS)
        actions.append(f"""
            (:action feel-{way} :effect (when {is_clear} (clear-{way})) :observe (clear-{way}))
            (:action go-{way} :precondition (clear-{way}) :effect (and {stale}
                (forall (?a ?b - cell) (when (and (at ?a) ({way} ?a ?b))
                    (and (at ?b) (not (at ?a)))))))""")
    goal = _atoms("at", cells[-1:])
    return _texts(" ".join(predicates), " ".join(actions), _cells(cells), " ".join(init), goal)


FAMILIES = {fences: (5, 15), cave: (5, 10), parcels: (2, 3), lost: (3, 5)}


def world_of(texts: Texts) -> PddlWorld:
    return PddlWorld(*({"name": "generated", "text": each} for each in texts))


def _play(texts: Texts, seed: int) -> tuple[int, int, float]:
    start = time.process_time()
    world = world_of(texts)
    ending = Episode(world, seed=seed).play()
    require(ending.outcome, "solved")
    sensors = {action.name for action in world.pddl.actions if action.observes}
    moves = sum(each.strip("()").split()[0] not in sensors for each in ending.actions)
    return len(ending.actions), moves, time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sensing", description=__doc__)
    parser.add_argument("names", nargs="*", help="only these families")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    tune_collector()
    print("| Problem | Actions | Without sensing | CPU seconds | Slowest |\n|---|---|---|---|---|")
    for family, sizes in FAMILIES.items():
        for size in sizes if family.__name__ in (options.names or [family.__name__]) else ():
            games = [_play(family(size), seed) for seed in range(options.seeds)]
            actions, moves, seconds = zip(*games, strict=True)
            figures = f"{mean(actions):.1f} | {mean(moves):.1f} | {mean(seconds):.2f}"
            print(
                f"| {family.__name__} {size}x{size} | {figures} | {max(seconds):.2f} |", flush=True
            )


if __name__ == "__main__":
    main()
