"""Many rows of a belief are put to the next parts through an index, with the same results."""

import pytest

from acting.conditions import solver
from thinkaloud import Mind

BELIEFS = """
    between(1, 20, ?n) => Item(?n).
    Tag(1, red). Tag(2, 2). Tag(3, box(red)). ~Tag(4, red). Tag({5, 6}, blue).
    Tag(7, red) or Tag(8, red).
    Tag(9, red) or Sold(9).  Sold(9) => Tag(9, red).
    Sold(10). ~Sold(11). Sold(?n) => ~Lost(?n). xor{Sold(12), Sold(13)}. Lost(12) => Sold(12).
    condition Cheap(?n) := Item(?n) and ?n < 4
"""
TESTS = [
    "unless(Tag(?n, ?any))",
    "unless(Tag(?n, ?n))",
    "unless(Tag(?same, ?same))",
    "unless(Tag(?n, box(?any)))",
    "unless(Tag(?any, ?n))",
    "unless(~Sold(?n))",
    "unless(Never(?n))",
    "unless(Cheap(?n)) and ~Lost(?n)",
    "Tag(?n, red)",
    "Tag(?n, ?colour)",
    "~Tag(?n, red)",
    "~Lost(?n) and unless(Sold(?n))",
    "~Cheap(?n) and ~Sold(?n)",
    "member(?n, [2, 3])",
]


@pytest.mark.parametrize("more", ["", "all(x)(Lost(x) => Sold(x)).", "normally ~Lost(?n)"])
def test_they_agree_with_solving_each_row(more, monkeypatch):
    def answers():
        mind = Mind(BELIEFS + more)
        return {each: mind.ask(f"Item(?n) and {each}").rows() for each in TESTS}

    filtered = answers()
    assert [row["n"] for row in filtered["Tag(?n, red)"]] == [1, 9]
    monkeypatch.setattr(solver, "_MANY", 1000)
    assert filtered == answers()


def test_an_ifdo_still_hears_of_each_row():
    mind = Mind(BELIEFS + "all(n)(ifdo(Fits(n), believe(Fits(n)))). Fits(0).")
    assert len(mind.ask("Item(?n) and Fits(?n)")) == 20
