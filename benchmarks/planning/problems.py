"""Seeded problems for the domains in `domains/`. Each function takes a size, and gives the objects
by type, the initial facts and the goals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from pathlib import Path
from random import Random

import networkx as nx

Parts = tuple[dict[str, list[str]], list[str], list[str]]
Cell = tuple[int, int]

DOMAINS = Path(__file__).with_name("domains")
_WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def _names(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number}" for number in range(count)]


def _roads(rng: Random, places: list[str]) -> list[tuple[str, str]]:
    """A connected map: each place is joined, both ways, to the nearest two of those before it."""
    spots = {place: complex(rng.random(), rng.random()) for place in places}
    roads = []
    for number, place in enumerate(places):
        for other in sorted(places[:number], key=lambda p: abs(spots[p] - spots[place]))[:2]:
            roads += [(place, other), (other, place)]
    return roads


def _name(cell: Cell) -> str:
    return f"c{cell[0]}-{cell[1]}"


def _beside(cells: list[Cell]) -> list[str]:
    steps = [((x, y), (x + dx, y + dy)) for x, y in cells for dx, dy in _WAYS]
    return [f"beside {_name(a)} {_name(b)}" for a, b in steps if b in cells]


def _counting(counts: list[str]) -> list[str]:
    return [f"next {m} {n}" for m, n in pairwise(counts)]


def _piles(rng: Random, things: list[str], count: int) -> list[list[str]]:
    piles: list[list[str]] = [[] for _ in range(count)]
    for thing in rng.sample(things, len(things)):
        rng.choice(piles).append(thing)
    return piles


def _stacked(piles: list[list[str]]) -> list[str]:
    return [f"on {upper} {lower}" for pile in piles for lower, upper in pairwise(pile)]


def towers(rng: Random, size: int) -> Parts:
    blocks = _names("b", size)
    start, end = ([p for p in _piles(rng, blocks, int(size**0.5)) if p] for _ in range(2))
    ends = [fact for pile in start for fact in (f"down {pile[0]}", f"top {pile[-1]}")]
    return {"block": blocks}, ["idle", *ends, *_stacked(start)], _stacked(end)


def couriers(rng: Random, size: int) -> Parts:
    towns, parcels, vans = _names("t", size), _names("p", size), _names("v", 2 + size // 15)
    counts, roads = _names("n", 4), _roads(rng, towns)
    facts = _counting(counts) + [f"road {a} {b}" for a, b in roads]
    facts += [f"= (miles {a} {b}) {rng.randint(5, 30)}" for a, b in roads]
    facts += [f for v in vans for f in (f"parked {v} {rng.choice(towns)}", f"room {v} n3")]
    start, end = ([f"lies {p} {rng.choice(towns)}" for p in parcels] for _ in range(2))
    objects = {"town": towns, "parcel": parcels, "van": vans, "count": counts}
    return objects, ["= (total-cost) 0", *facts, *start], end


def mowing(rng: Random, size: int) -> Parts:
    cells = list(product(range(size), range(size)))
    names = list(map(_name, cells))
    start = rng.choice(names)
    facts = [f"at {start}", f"mown {start}", *_beside(cells)]
    return {"cell": names}, facts, [f"mown {name}" for name in names]


def tiles(rng: Random, size: int) -> Parts:
    cells = list(product(range(size // 2), range(size - size // 2)))
    home = dict(zip(cells[1:], _names("t", len(cells) - 1), strict=True))
    board, gap = dict(home), cells[0]
    for dx, dy in rng.choices(_WAYS, k=5000):
        if (cell := (gap[0] + dx, gap[1] + dy)) in board:
            board[gap], gap = board.pop(cell), cell
    start, end = ([f"at {t} {_name(c)}" for c, t in each.items()] for each in (board, home))
    objects = {"tile": list(home.values()), "cell": list(map(_name, cells))}
    return objects, [f"gap {_name(gap)}", *_beside(cells), *start], end


def crates(rng: Random, size: int) -> Parts:
    """The crates are pulled away from their goals, so there is a way to push them back."""
    side = 5 + size // 2
    cells = [cell for cell in product(range(side), range(side)) if rng.random() > 0.2]
    porter, *goals = rng.sample(cells, size + 1)
    boxes = set(goals)
    for dx, dy in rng.choices(_WAYS, k=300 * size):
        ahead, behind = (porter[0] + dx, porter[1] + dy), (porter[0] - dx, porter[1] - dy)
        if ahead in cells and ahead not in boxes:
            if behind in boxes:
                boxes ^= {behind, porter}
            porter = ahead
    lines = [[(x + n * dx, y + n * dy) for n in range(3)] for x, y in cells for dx, dy in _WAYS]
    facts = [f"line {' '.join(map(_name, line))}" for line in lines if set(line) <= set(cells)]
    facts += [f"{'crate' if cell in boxes else 'bare'} {_name(cell)}" for cell in cells]
    facts += [f"porter {_name(porter)}", *_beside(cells)]
    return {"cell": list(map(_name, cells))}, facts, [f"crate {_name(cell)}" for cell in goals]


def survey(rng: Random, size: int) -> Parts:
    sites, drones, sensors = _names("s", size), _names("d", 1 + size // 8), _names("k", 4)
    facts = [f"route {a} {b}" for a, b in _roads(rng, sites)]
    facts += [f"mast {site}" for site in rng.sample(sites, 3)]
    facts += [f"tunes {sensor} {rng.choice(sites)}" for sensor in sensors]
    facts += [f"fitted {rng.choice(drones)} {sensor}" for sensor in sensors]
    for drone in drones:
        facts += [f"spare {drone}", f"over {drone} {rng.choice(sites)}"]
        facts += [f"fitted {drone} {sensor}" for sensor in rng.sample(sensors, 2)]
    goals = [f"sent {k} {s}" for k, s in rng.sample(list(product(sensors, sites)), size)]
    return {"site": sites, "drone": drones, "sensor": sensors}, list(dict.fromkeys(facts)), goals


def docks(rng: Random, size: int) -> Parts:
    boxes, quays, barges = _names("b", size), _names("q", 3), _names("g", 2)
    bases = _names("p", 3 + size // 4)
    start, end = (
        [[base, *pile] for base, pile in zip(bases, _piles(rng, boxes, len(bases)), strict=True)]
        for _ in range(2)
    )
    facts = [f"idle {quay}" for quay in quays] + [f"moored {g} {rng.choice(quays)}" for g in barges]
    for number, pile in enumerate(start):
        facts += [f"top {pile[-1]}", *(f"at {each} {quays[number % 3]}" for each in pile)]
    objects = {"box": boxes, "base": bases, "quay": quays, "barge": barges}
    return objects, facts + _stacked(start), _stacked(end)


def rations(rng: Random, size: int) -> Parts:
    """The known route goes always to the nearest town where there is something to do."""
    towns, parcels = _names("t", size), _names("p", size)
    roads = _roads(rng, towns)
    trips = [rng.sample(towns, 2) for _ in parcels]
    apart = dict(nx.all_pairs_shortest_path_length(nx.Graph(roads)))
    here, left, driven = "t0", trips, 0
    while left:
        steps, here = min((apart[here][trip[0]], trip[0]) for trip in left)
        driven += steps
        left = [rest for trip in left if (rest := trip[trip[0] == here :])]
    counts = _names("n", driven * 6 // 5 + 1)
    start, end = (
        [f"lies {p} {trip[n]}" for p, trip in zip(parcels, trips, strict=True)] for n in (0, 1)
    )
    facts = ["parked t0", f"fuel {counts[-1]}", *(f"road {a} {b}" for a, b in roads), *start]
    return {"town": towns, "parcel": parcels, "count": counts}, facts + _counting(counts), end


def kitchen(rng: Random, size: int) -> Parts:
    cups, stock, dishes = _names("c", size + 1), _names("i", 4), _names("d", size)
    facts = ["free left", "free right", *(f"stocked {each}" for each in stock)]
    facts += [f"{state} {vessel}" for vessel in [*cups, "w"] for state in ("clean", "shelved")]
    facts += [f"recipe {dish} {' '.join(rng.sample(stock, 2))}" for dish in dishes]
    objects = {"hand": ["left", "right"], "cup": cups, "bowl": ["w"], "food": stock + dishes}
    return objects, facts, [f"full {cup} {dish}" for cup, dish in zip(cups, dishes, strict=False)]


def shuttle(rng: Random, size: int) -> Parts:
    riders, stops = _names("r", size), _names("s", 2 * size)
    facts = ["at s0"]
    for rider, start in zip(riders, rng.sample(stops, size), strict=True):
        end = rng.choice([stop for stop in stops if stop != start])
        facts += [f"from {rider} {start}", f"to {rider} {end}"]
    for one, other in (rng.sample(riders, 2) for _ in range(size // 3)):
        facts += [f"rivals {one} {other}", f"rivals {other} {one}"]
    return {"rider": riders, "stop": stops}, facts, [f"home {rider}" for rider in riders]


def valves(rng: Random, size: int) -> Parts:
    junctions = _names("j", size)
    pipes = _roads(rng, junctions)
    leaks = rng.sample(junctions[2:], size // 6)
    sound = nx.Graph([pipe for pipe in pipes if not set(pipe) & set(leaks)])
    facts = ["spring j0", "at j0", *(f"pipe {a} {b}" for a, b in pipes)]
    facts += [f"leak {each}" for each in leaks]
    facts += [f"wanted {each}" for each in sorted(nx.node_connected_component(sound, "j0"))]
    for a, b in rng.sample(pipes[::2], size):
        facts += [f"open {a} {b}", f"open {b} {a}"]
    goal = "and (imply (wanted ?a) (wet ?a)) (imply (leak ?a) (not (wet ?a)))"
    return {"junction": junctions}, facts, [f"forall (?a - junction) ({goal})"]


def orders(rng: Random, size: int) -> Parts:
    jobs, products, counts = _names("o", size), _names("p", size), _names("n", size // 2 + 2)
    facts = [f"benches {counts[-1]}", *_counting(counts), *(f"waiting {job}" for job in jobs)]
    facts += [f"asks {job} {each}" for job in jobs for each in rng.sample(products, 2)]
    objects = {"order": jobs, "product": products, "count": counts}
    return objects, facts, [f"done {job}" for job in jobs]


SIZES: dict[Callable[[Random, int], Parts], tuple[int, ...]] = {
    towers: (10, 20, 30, 45),
    couriers: (8, 16, 24, 36),
    mowing: (6, 12, 20, 30),
    tiles: (6, 7, 8, 10),
    crates: (3, 5, 7, 9),
    survey: (10, 20, 40, 60),
    docks: (6, 10, 15, 20),
    rations: (6, 9, 12, 16),
    kitchen: (3, 6, 10, 15),
    shuttle: (10, 20, 35, 50),
    valves: (12, 25, 50, 80),
    orders: (10, 25, 50, 80),
}


def generate(folder: Path, seed: int) -> Iterator[tuple[Path, Path]]:
    """Write every problem under the folder, and give each with its domain."""
    for maker, sizes in SIZES.items():
        name = maker.__name__
        (folder / name).mkdir(parents=True, exist_ok=True)
        for size in sizes:
            objects, facts, goals = maker(Random(f"{name} {size} {seed}"), size)
            lines = [f"(define (problem {name}-{size}) (:domain {name})", "(:objects"]
            lines += [f"  {' '.join(names)} - {kind}" for kind, names in objects.items()]
            lines += [") (:init", *(f"  ({fact})" for fact in facts)]
            lines += [") (:goal (and", *(f"  ({goal})" for goal in goals), "))"]
            if "= (total-cost) 0" in facts:
                lines.append("(:metric minimize (total-cost))")
            problem = folder / name / f"{size}.pddl"
            problem.write_text("\n".join([*lines, ")\n"]))
            yield DOMAINS / f"{name}.pddl", problem
