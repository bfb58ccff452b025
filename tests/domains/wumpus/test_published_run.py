"""The run that Shapiro and Kandefer report, made by cassie's own choices."""

import re

from tests import ROOT
from tests.domains.wumpus.playing import Game

MAKEFILE = ROOT / "Makefile"


def test_the_demo_is_the_published_run():
    seed = int(re.search(r"wumpus --cave nrac05 --seed (\d+)", MAKEFILE.read_text())[1])
    game = Game("cassie", "nrac05", seed)
    moves = [found[1] for line in game.said if (found := re.match(r"A (\w+) move", line))]
    assert moves == [
        *["safe"] * 4,
        *["boring"] * 3,
        "safe",
        *["boring"] * 4,
        "risky",
        *["homeward"] * 3,
    ]
    assert game.path[1:5] == [(1, 0), (1, 1), (0, 1), (0, 2)]
    assert game.path[8] == (2, 0)
    assert game.path[12:] == [(1, 1), (1, 2), (1, 1), (1, 0), (0, 0)]
    assert (game.outcome, game.score) == ("gold", 966)
