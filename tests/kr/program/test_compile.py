"""The reasoner agrees with its compiled program, run by clingo."""

import contextlib
import os
import random
import subprocess
import sys

import clingo
import pytest

from kr.engine.questions import Questions
from kr.formulas import fact_of
from kr.program import ClingoProgram
from kr.syntax import parse_term, show
from kr.terms import negate
from tests import ROOT
from tests.inside import kb_of, reasoner_of
from tests.kr import generate
from thinkaloud import ActFailedError, ContradictionError, Mind

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "16")))
PROGRAMS = [
    *sorted((ROOT / "tests/cases").glob("*.snlog")),
    *sorted((ROOT / "tests/programs").glob("*.snlog")),
    *sorted((ROOT / "docs/examples").glob("*.snlog")),
    ROOT / "domains/wumpus/agents/cassie.snlog",
]


def cautious(text, *options):
    """What is shown in every model. Any message from clingo is a failure."""
    messages, shown = [], []
    control = clingo.Control(
        ["--enum-mode=cautious", "--models=0", *options], lambda _, said: messages.append(said)
    )
    control.add(text)
    control.ground()
    assert control.solve(on_last=lambda model: shown.extend(model.symbols(shown=True))).satisfiable
    assert messages == []
    return set(shown)


def compiled(mind):
    kb_of(mind).settle()
    return ClingoProgram(reasoner_of(mind))


def symbols(program, literals):
    return {clingo.parse_term(program.spell(*fact_of(literal))) for literal in literals}


def change(mind, rng):
    kind, held = rng.random(), list(kb_of(mind).hypotheses.values())
    with contextlib.suppress(ContradictionError, ActFailedError):
        if kind < 0.15 and held:
            mind.disbelieve(show(rng.choice(held).formula))
        elif kind < 0.5:
            mind.believe(show(generate.hypothesis(rng)))
        else:
            mind.tell(show(generate.hypothesis(rng)))
    for fact in generate.CAST:
        mind.tell(show(fact))


@pytest.mark.parametrize("uvbr", ["off", "on"])
@pytest.mark.parametrize("seed", SEEDS)
def test_cautious_consequences_are_the_beliefs(seed, uvbr):
    rng, mind = random.Random(seed), Mind(f"uvbr {uvbr}")
    for _ in range(10):
        change(mind, rng)
        program, believes = compiled(mind), Questions(reasoner_of(mind)).believes
        true = symbols(program, filter(believes, [*generate.ATOMS, *generate.CAST]))
        false = symbols(program, filter(believes, map(negate, generate.ATOMS)))
        assert cautious(program.text) == true | false
        assert true <= cautious(program.text, "-c", "everything=0") <= true | false


@pytest.mark.parametrize("path", PROGRAMS, ids=lambda path: path.stem)
def test_whole_programs_give_their_forced_beliefs(path):
    mind = Mind()
    mind.load(path)
    program = compiled(mind)
    relations = reasoner_of(mind).ground.relations.values()
    atoms = [atom.term for each in relations if not each.private for atom in each.atoms.values()]
    atoms = [atom for atom in atoms if fact_of(atom)][:400]
    shown, believes = cautious(program.text), Questions(reasoner_of(mind)).believes
    for atom in atoms:
        if atom[0] not in ("ActPlan", "GoalPlan", "Precondition", "Effect"):
            assert (symbols(program, [atom]) <= shown) == believes(atom), atom


@pytest.mark.parametrize(
    ("source", "believed", "unknown"),
    [
        ("Rain(). rain or Rain. owl(a) or x. Owl(a).", ["Rain()", "Owl(a)"], ["rain", "owl(a)"]),
        ("open(a). thing(not). P(everything). case1(b).", ["P(everything)"], ["P(0)", "P(1)"]),
        (r'P("a\"b\n%* c"). P("\t"). Zoë(été). "*% x"(1).', [r'P("\t")'], [r'P("\\t")']),
        ("N(4294967297). N(0.5). all(x)({N(x), x > 1} &=> Big(x)).", ["Big(4294967297)"], ["N(1)"]),
        ("N(3). N(a). all(x)({N(x), x > 1} &=> Big(x)).", ["Big(3)"], ["Big(a)"]),
        ("N(65536). N(a). all(x)(N(x) => Sq(x * x / 3)).", ["Sq(4294967296 / 3)"], ["Sq(0)"]),
        ("T({a, b, c}). T({b, a}) => p. T({a, d}) => q.", ["p", "T(c)"], ["q", "T(d)"]),
        ("T({a, b}). F(f({a, b})). all(x)({T(x), F(f(x))} => Q(x)).", ["Q(a)"], ["Q({a, b})"]),
        ("T({a, b}). all(x, y)(T({x, y}) => R(x, y)).", ["R(b, a)"], ["R(a, a)"]),
        ("Sym(R). R(a, b). all(r, x, y)({Sym(r), r(x, y)} &=> r(y, x)).", ["R(b, a)"], ["R(a, a)"]),
        ("Says(p or q). ~p. all(s)(Says(s) => s).", ["q"], ["p"]),
        ("all(x)(P(x) => F(m(x))). P(a). ~F(m(b)).", ["F(m(a))"], ["~P(b)"]),
        ("all(x)(P(x)). all(x)(P(x) => q).", ["q"], ["~q"]),
        ("all(x)(P(x)) => q. all(y)(P(y)).", ["q"], ["~q"]),
        ("K(1). R(a). R(b). Q(a). all(k)(K(k) => nexists(_, k, _)(x)(R(x): Q(x))).", ["~Q(b)"], []),
    ],
)
def test_what_clingo_cannot_spell_or_ground(source, believed, unknown):
    program = compiled(Mind(source))
    shown = cautious(program.text)
    assert symbols(program, map(parse_term, believed)) <= shown
    assert not symbols(program, map(parse_term, unknown)) & shown


def test_the_command_prints_only_the_program(tmp_path):
    file = tmp_path / "owls.snlog"
    file.write_text(
        'all(x)(Owl(x) => Hunts(x)).\nOwl(hoot)!\nHunts(?x)?\nperform say("hi")\n^(print 1)\n'
        "~Hunts(daisy).\nActPlan(fly(), noop()).\n"
    )
    command = [sys.executable, "-m", "thinkaloud", "compile", str(file)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Lisp is not run" in done.stderr
    assert "% all(x)(Owl(x) => Hunts(x))" in done.stdout
    assert "\n:- owl(X), -hunts(X).\n" in done.stdout
    shown = sorted(map(str, cautious(done.stdout)))
    assert shown == ["-hunts(daisy)", "-owl(daisy)", "hunts(hoot)", "owl(hoot)"]
