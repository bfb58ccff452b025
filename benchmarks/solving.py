"""Solutions and the best one, from the text of a program to the answers as Python values.

Each problem is written twice, as a user of each language would write it.
"""

from __future__ import annotations

import random
from itertools import combinations

import clingo

from benchmarks.inference import warm_up
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind

QUEENS = """
Line({1, 2, 3, 4, 5, 6, 7, 8, 9, 10}).
all(r)(Line(r) => nexists(1, 1, 10)(c)(Line(c): Queen(r, c))).
all(c)(Line(c) => nexists(1, 1, 10)(r)(Line(r): Queen(r, c))).
all(r, c, s, d)({Queen(r, c), Line(s), Line(d), r < s, s - r = abs(c - d)} &=> ~Queen(s, d)).
"""
QUEENS_LP = """
line(1..10).
1 { queen(R, C) : line(C) } 1 :- line(R).
1 { queen(R, C) : line(R) } 1 :- line(C).
:- queen(R, C), queen(S, D), R < S, S - R = |C - D|.
#show queen/2.
"""

TIMETABLE = """
Slot({1, 2, 3, 4, 5, 6}).
all(e)(Exam(e) => nexists(1, 1, 6)(s)(Slot(s): At(e, s))).
all(e, f, s)({Clash(e, f), Slot(s)} &=> nand{At(e, s), At(f, s)}).
cost At(?e, ?s) ?s for Slot(?s)
"""
TIMETABLE_LP = """
slot(1..6).
1 { at(E, S) : slot(S) } 1 :- exam(E).
:- clash(E, F), at(E, S), at(F, S).
#minimize { S, E : at(E, S) }.
#show at/2.
"""

ADDER = """
all(g, a, b)({And(g, a, b), ~Faulty(g)} &=> (On(g) <=> (On(a) and On(b)))).
all(g, a, b)({Or(g, a, b), ~Faulty(g)} &=> (On(g) <=> (On(a) or On(b)))).
all(g, a, b)({Xor(g, a, b), ~Faulty(g)} &=> (On(g) <=> xor{On(a), On(b)})).
"""
ADDER_LP = """
gate(G) :- and(G, _, _).  gate(G) :- or(G, _, _).  gate(G) :- xor(G, _, _).
{ faulty(G) } :- gate(G).
{ on(G) } :- faulty(G).
on(G) :- and(G, A, B), on(A), on(B), not faulty(G).
on(G) :- or(G, A, B), 1 { on(A); on(B) }, not faulty(G).
on(G) :- xor(G, A, B), 1 { on(A); on(B) } 1, not faulty(G).
:- high(G), not on(G).
:- low(G), on(G).
#heuristic faulty(G) : gate(G). [1, false]
#show faulty/1.
"""
# The minimal diagnoses of the adder, by how many of its nine outputs are wrong.
DIAGNOSES = {1: 25, 2: 475, 4: 17_850}
BEST_COST = 61


def _exams() -> str:
    """Thirty exams, of which one pair in five clashes."""
    pairs = random.Random(0).sample(list(combinations(range(30), 2)), 87)
    exams = [f"Exam(e{n})." for n in range(30)]
    return "\n".join([*exams, *(f"Clash(e{one}, e{other})." for one, other in pairs)])


def _circuit(wrong: int) -> tuple[str, dict[str, int], dict[str, int]]:
    """A ripple-carry adder, its inputs 181 and 110, and their sum with some bits wrong."""
    gates = (
        f"Xor(x{n}, a{n}, b{n}). Xor(s{n}, x{n}, c{n}). And(g{n}, a{n}, b{n}). "
        f"And(p{n}, x{n}, c{n}). Or(c{n + 1}, g{n}, p{n})."
        for n in range(8)
    )
    inputs = {f"{x}{n}": value >> n & 1 for x, value in (("a", 181), ("b", 110)) for n in range(8)}
    seen = (181 + 110) ^ sum(1 << n for n in (7, 5, 3, 1, 8, 6, 4, 2, 0)[:wrong])
    outputs = {f"s{n}": seen >> n & 1 for n in range(8)} | {"c8": seen >> 8}
    return "\n".join(gates), inputs | {"c0": 0}, outputs


def _listing(program: str, pattern: str, expected: int) -> Figures:
    def work() -> None:
        solutions = Mind(program).solutions(pattern)
        require(len([[dict(each) for each in solution] for solution in solutions]), expected)

    _warm_up()
    return timed(work)


def _warm_up() -> None:
    warm_up()
    Mind("A or B.").best("A")


def queens() -> Figures:
    return _listing(QUEENS, "Queen(?row, ?column)", 724)


def adder(wrong: int) -> Figures:
    gates, inputs, outputs = _circuit(wrong)
    seen = (f"{'~' * (not bit)}On({wire})." for wire, bit in (inputs | outputs).items())
    return _listing("\n".join([ADDER, gates, *seen]), "Faulty(?gate)", DIAGNOSES[wrong])


def timetable() -> Figures:
    def work() -> None:
        best = Mind(program).best("At(?exam, ?slot)")
        require((len([dict(each) for each in best]), best.cost, best.proven), (30, BEST_COST, True))

    program = _exams() + TIMETABLE
    _warm_up()
    return timed(work)


def _models(program: str, *options: str) -> list[tuple[list[list[str]], list[int]]]:
    control = clingo.Control(["--models=0", *options])
    control.add(program)
    control.ground()
    with control.solve(yield_=True) as models:
        return [
            ([list(map(str, each.arguments)) for each in model.symbols(shown=True)], model.cost)
            for model in models
        ]


def _clingo_listing(program: str, expected: int, *options: str) -> Figures:
    _models("a.")
    return timed(lambda: require(len(_models(program, *options)), expected))


def clingo_queens() -> Figures:
    return _clingo_listing(QUEENS_LP, 724)


def clingo_adder(wrong: int) -> Figures:
    gates, inputs, outputs = _circuit(wrong)
    given = (f"on({wire})." for wire, bit in inputs.items() if bit)
    seen = (f"{'high' if bit else 'low'}({wire})." for wire, bit in outputs.items())
    program = "\n".join([ADDER_LP, gates.lower(), *given, *seen])
    return _clingo_listing(program, DIAGNOSES[wrong], "--heuristic=Domain", "--enum-mode=domRec")


def clingo_timetable() -> Figures:
    """With the options that we use. With its usual ones, clingo takes far longer."""
    program = _exams().lower() + TIMETABLE_LP
    options = ("--opt-strategy=usc,oll,disjoint,succinct", "--opt-usc-shrink=bin")
    _models("a.")
    return timed(lambda: require(_models(program, *options)[-1][1], [BEST_COST]))
