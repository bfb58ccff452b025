"""A total is one cardinality constraint: right by brute force, and no pigeonhole for the solver."""

import os
import random
from functools import reduce
from operator import and_

import pytest

from acting.events import Revised
from kr.engine import problems, regions, solver, sums, tallies
from kr.engine.cases import Cases
from kr.syntax import parse_term, show
from tests import ROOT
from thinkaloud import ContradictionError, Limits, Mind, Truth

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "25")))
THINGS = range(5)
ATOMS = [f"{name}({thing})" for name in "RMN" for thing in THINGS]
# A set of models is the bits of a number.
EVERY = (1 << (1 << len(ATOMS))) - 1
TRUE = {atom: EVERY // ((1 << (1 << n)) + 1) for n, atom in enumerate(ATOMS)}
CLAIMS = {
    "M(x)": lambda x: TRUE[f"M({x})"],
    "~M(x)": lambda x: EVERY ^ TRUE[f"M({x})"],
    "R(x)": lambda x: TRUE[f"R({x})"],
    "{M(x), N(x)}": lambda x: TRUE[f"M({x})"] & TRUE[f"N({x})"],
    "M(x) or ~N(x)": lambda x: TRUE[f"M({x})"] | EVERY ^ TRUE[f"N({x})"],
    "{M(x), x < 3}": lambda x: TRUE[f"M({x})"] * (x < 3),
}
RESTRICTIONS = {
    "T(x)": lambda x: EVERY,
    "R(x)": CLAIMS["R(x)"],
    "{T(x), x > 1}": lambda x: EVERY * (x > 1),
    "{R(x), N(x)}": lambda x: TRUE[f"R({x})"] & TRUE[f"N({x})"],
}


def at_most(bound, members):
    within = [EVERY] * (bound + 1)
    for member in members:
        pairs = zip(within, [0, *within], strict=False)
        within = [same & ~member | fewer for same, fewer in pairs]
    return within[bound]


def statement(rng):
    """Its text and its models."""
    kind = rng.random()
    if kind < 0.4:
        claim = rng.choice(["M(x)"] * 4 + [*CLAIMS])
        restriction = rng.choice([*RESTRICTIONS])
        least = rng.randint(1, 3)
        most, total = least + rng.choice([0, 0, 1]), rng.randint(least + 1, 5)
        cases = [(RESTRICTIONS[restriction](x), CLAIMS[claim](x)) for x in THINGS]
        models = at_most(most, [r & q for r, q in cases])
        models &= at_most(total - least, [r & ~q for r, q in cases])
        return f"nexists({least}, {most}, {total})(x)({restriction}: {claim})", models
    if kind < 0.7:
        atom = rng.choice(ATOMS)
        return (atom, TRUE[atom]) if rng.random() < 0.7 else (f"~{atom}", EVERY ^ TRUE[atom])
    one, other = sorted(rng.sample(ATOMS, 2))
    if kind < 0.85:
        return f"xor{{{one}, {other}}}", TRUE[one] ^ TRUE[other]
    return f"{one} or {other}", TRUE[one] | TRUE[other]


@pytest.mark.parametrize("few", [0, 1])
@pytest.mark.parametrize("seed", SEEDS)
def test_small_totals_treated_as_large_agree_with_brute_force(seed, few, monkeypatch):
    for module in (problems, regions, sums, tallies):
        monkeypatch.setattr(module, "FEW", few)
    rng, mind = random.Random(seed), Mind()
    mind.tell("".join(f"T({x})." for x in THINGS))
    meaning, held = {}, {}

    def models(texts):
        return reduce(and_, (meaning.get(text, EVERY) for text in texts), EVERY)

    def check(revised):
        for loss in revised.losses:
            conflict = [show(each.formula) for each in loss.conflict]
            assert not models(conflict)
            for spared in meaning.keys() & conflict:
                assert models(set(conflict) - {spared}) or any("T(" in c for c in conflict)
            held.pop(show(loss.hypothesis.formula))

    mind.subscribe(check, Revised)
    for _ in range(12):
        text, table = statement(rng)
        text = show(parse_term(text))
        meaning[text] = table
        if models([*held, text]):
            mind.tell(text + ".")
            held[text] = None
        elif "nexists" in text or any("T(" in each for each in held):
            # Believing it could cost a `T`, which the table takes for granted.
            with pytest.raises(ContradictionError):
                mind.tell(text + ".")
        else:
            held[text] = None
            mind.believe(text)
        table = models(held)
        for atom in rng.sample(ATOMS, 5):
            truth = Truth.UNKNOWN if table & ~TRUE[atom] else Truth.TRUE
            assert mind.ask(atom).truth is (truth if table & TRUE[atom] else Truth.FALSE)
            if truth is Truth.TRUE:
                mind.tell(f"why {atom}")
        believed = {atom for atom in ATOMS[5:10] if not table & ~TRUE[atom]}
        assert set(map(str, mind.ask("M(?x)"))) == believed


CELLS = "".join(f"Cell({n}). {'Left' if n < 60 else 'Right'}({n}).\n" for n in range(120))
TOTAL = "nexists(30, 30, 120)(c)(Cell(c): Mine(c)).\n"
CLUES = "xor{Mine(0), Mine(1)}. xor{Mine(0), Mine(1), Mine(2)}.\n"
SAFE = "all(c)(Cell(c) => xor{Mine(c), Safe(c)}).\n"
# Far too few for any proof that tries the ways to choose the mines.
LITTLE_WORK = Limits(solver_conflicts=20_000)


def half(side, mines):
    return f"nexists({mines}, {mines}, 60)(c)({side}(c): Mine(c)).\n"


def test_the_case_of_thirty_cells():
    mind = Mind(limits=LITTLE_WORK)
    mind.load(ROOT / "tests" / "cases" / "faults" / "total.snlog")
    assert mind.ask("Mine(2)").truth is Truth.FALSE


@pytest.mark.parametrize(
    "total",
    [
        TOTAL,
        TOTAL + SAFE,
        TOTAL + half("Left", 12) + half("Right", 18),
        TOTAL + SAFE + half("Left", 12) + half("Right", 18),
        "nexists(28, 33, 120)(c)(Cell(c): Mine(c)).",
        "nexists(30, _, 120)(c)(Cell(c): Mine(c)). nexists(_, 30, _)(c)(Cell(c): Mine(c)).",
        "nexists(30, 30, 120)(c)(Cell(c): {Mine(c), Live(c)}).",
        "nexists(30, 30, 120)(c)(Cell(c): Mine(c) or Dud(c)).",
        "Mines(30, 120). all(m, n)(Mines(m, n) => nexists(m, m, n)(c)(Cell(c): Mine(c))).",
        "all(c)(Cell(c) => Land(c) or Sea(c)). nexists(30, 30, 100)(c)(Land(c): Mine(c)).",
    ],
)
def test_a_total_with_no_bearing_leaves_a_question_easy(total):
    mind = Mind(CELLS + total + CLUES, limits=LITTLE_WORK)
    assert mind.ask("Mine(2)").truth is Truth.FALSE
    assert mind.ask("Mine(3)").truth is Truth.UNKNOWN
    assert not list(mind.ask("Mine(?c)"))


@pytest.mark.parametrize("rules", ["", SAFE])
def test_one_total_bears_on_another(rules):
    mind = Mind(CELLS + rules + TOTAL + half("Left", 30), limits=LITTLE_WORK)
    assert len(mind.ask("Mine(?c)").denied) == 60
    mind.tell("why ~Mine(119)")


@pytest.mark.parametrize("more", ["Cell(spare).", half("Left", 20) + half("Right", 20)])
def test_too_many_things_are_a_contradiction(more):
    mind = Mind(CELLS + TOTAL + CLUES, limits=LITTLE_WORK)
    with pytest.raises(ContradictionError) as caught:
        mind.tell(more)
    assert "xor" not in caught.value.message


def test_a_thing_that_comes_later_completes_the_count():
    safe = "".join(f"~Mine({n})." for n in range(90))
    mind = Mind(CELLS + safe + "nexists(30, 30, 121)(c)(Cell(c): Mine(c)).", limits=LITTLE_WORK)
    assert mind.ask("Mine(119)").truth is Truth.UNKNOWN
    mind.tell("Cell(last). xor{Mine(last), Mine(90)}.")
    assert len(mind.ask("Mine(?c)")) == 29


def test_a_question_near_a_clue_does_not_walk_the_whole_total(monkeypatch):
    mind, sizes, solve = Mind(CELLS + TOTAL + CLUES), [], regions.Region.solve

    def measured(region, ask):
        sizes.append(len(region.atoms))
        return solve(region, ask)

    monkeypatch.setattr(regions.Region, "solve", measured)
    for n in range(10, 40, 2):
        mind.tell(f"xor{{Mine({n}), Mine({n + 1})}}.")
        assert mind.ask(f"Mine({n})").truth is Truth.UNKNOWN
    assert max(sizes, default=0) < 20


def test_many_clues_that_fix_their_share_of_the_total():
    pairs = [f"Mine({n}), Mine({n + 1})" for n in range(0, 75, 3)]
    clues = [f"xor{{{pair}}}. xor{{{pair}, Mine({3 * n + 2})}}." for n, pair in enumerate(pairs)]
    mind = Mind(CELLS + TOTAL + "".join(clues), limits=LITTLE_WORK)
    assert len(mind.ask("Mine(?c)").denied) == 25


def test_a_few_models_show_that_a_long_total_decides_nothing(monkeypatch):
    models, solve = [], solver.Search.solve

    def counted(search, *args, **options):
        found = solve(search, *args, **options)
        models.append(search.control.statistics["summary"]["models"]["enumerated"])
        return found

    cells = "".join(f"Cell({n})." for n in range(1100))
    mind = Mind(cells + SAFE + "nexists(200, 200, 1100)(c)(Cell(c): Mine(c))." + CLUES)
    monkeypatch.setattr(solver.Search, "solve", counted)
    monkeypatch.setattr(Cases, "follows_nearby", lambda *_: None)
    assert list(map(str, mind.ask("Safe(?c)"))) == ["Safe(2)"]
    assert max(models) < 200
