"""Ten times the conflicts, or the glosses, take at most thirteen times the calls."""

import cProfile
import pstats

import pytest

from thinkaloud import Mind, Truth

SOURCES = "br-mode auto\nset-order source\nIsBetterSource(good, bad).\n"
EXPLICIT = "br-mode auto\nset-order explicit\n"
# What comes first, what comes for each number @, and what holds at the end.
PROGRAMS = {
    "sources, one at a time": (
        SOURCES + "all(x)(nand{P(x), Q(x)}).",
        "perform consider(P(@), good)\nperform consider(Q(@), bad)",
        "P(1) and ~Q(1)",
    ),
    "a source each, all at once": (
        SOURCES,
        "P(@). ~P(@). HasSource(P(@), g@). HasSource(~P(@), b@). IsBetterSource(g@, b@).",
        "P(1)",
    ),
    "a chain of sources": (
        SOURCES,
        "P(@). ~P(@). HasSource(P(@), s(@ + 1)). HasSource(~P(@), s(@)).\n"
        "IsBetterSource(s(@ + 1), s(@)).",
        "P(1)",
    ),
    "rival values": (
        SOURCES + "nexists(_, 1, _)(x)(V(x): V(x)). V(old). HasSource(V(old), good).",
        "V(@). HasSource(V(@), bad).",
        "V(old)",
    ),
    "explicit, all at once": (EXPLICIT, "P(@). ~P(@). IsLessEntrenched(~P(@), P(@)).", "P(1)"),
    "explicit, one at a time": (
        EXPLICIT,
        "P(@). ~P(@). IsLessEntrenched(~P(@), P(@)).\nexpect P(@).",
        "P(1)",
    ),
    "ground glosses": ("", 'gloss N(a@) "@"\nperform say(N(a@))\nexpect said(@).', "1 < 2"),
    "glosses with holes": (
        "",
        'gloss N(x, c(@, y)) "{x}{y}@"\nperform say(N(a, c(@, b)))\nexpect said(ab@).',
        "1 < 2",
    ),
}


def calls(opening, each, outcome, size):
    lines = [opening, *(each.replace("@", str(n)) for n in range(size)), f"expect {outcome}."]
    profile = cProfile.Profile()
    profile.runcall(Mind, "\n".join(lines))
    return pstats.Stats(profile).total_calls


@pytest.mark.parametrize("program", PROGRAMS.values(), ids=PROGRAMS)
def test_growth(program):
    calls(*program, 3)
    assert calls(*program, 150) <= 13 * calls(*program, 15)


def test_a_source_is_found_however_its_formula_is_spelled():
    mind = Mind(
        SOURCES + "A() or B(). HasSource(B() or A(), bad). ~A(). ~B(). HasSource(~B(), good)."
    )
    assert mind.ask("A() or B()").truth is Truth.FALSE


def test_the_best_gloss_is_found_on_any_branch():
    Mind("""
        gloss At(x, y) "{x} at {y}"
        gloss At(x, cell(1, y)) "{x} in the first row at {y}"
        gloss At(ann, y) "she at {y}"
        gloss At(x, home) "{x} at home"
        perform snsequence(say(At(ann, cell(1, 2))), say(At(ann, home)), say(At(ann, cell(2, 2))))
        expect said("ann in the first row at 2", "ann at home", "she at cell(2, 2)").
        gloss At(ann, z) "she is at {z}"
        perform snsequence(say(At(ann, home)), say(At({bo, cy}, home)))
        expect said("she is at home", "bo and cy at home").
    """)
