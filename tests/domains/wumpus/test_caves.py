"""Random caves, and the three file formats."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from domains.wumpus.cave import HOME, Cave, parse_size
from domains.wumpus.cave_files import describe_ignored, load_cave, parse_cave
from kr.errors import InputError, LimitError, ThinkaloudError
from kr.limits import Limits

NRAC05 = Cave(4, 4, pits=((2, 1), (0, 3)), wumpus=(3, 3), gold=(1, 2))
GRID = ". . . .\n. . P .\n. G . .\nP . . W\n"
UCI = "4\t4\n3\t3\n1\t2\n2\n2\t1\n0\t3"
WSU = "size 4\nwumpus 4 4\ngold 2 3\npit 3 2\npit 1 4\n"

SAVINGS = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "windows title": lambda text: f"Zoë's cave 2\n\n{text}".encode("cp1252"),
    "underlined title": lambda text: f"Wumpus World\n============\n{text}".encode(),
    "title with a number": lambda text: f"Gold rush 2\n{text}".encode(),
    "comments": lambda text: ("# one\n; two\n" + text.replace("\n", " ; a row\n")).encode(),
    "upper case": lambda text: text.upper().encode(),
    "lower case": lambda text: text.lower().encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "commas": lambda text: text.replace(" ", ",").replace("\t", ",").encode(),
    "semicolons": lambda text: text.replace(" ", ";").replace("\t", ";").encode(),
    "blank lines": lambda text: ("\n" + text.replace("\n", "  \n\n")).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("text", [GRID, UCI, WSU], ids=["grid", "uci", "wsu"])
def test_every_format_reads_however_it_was_saved(tmp_path, text, saving):
    path = tmp_path / "world.txt"
    path.write_bytes(SAVINGS[saving](text))
    assert load_cave(path) == (NRAC05, ())


@pytest.mark.parametrize("text", [GRID.replace(" ", ""), GRID.replace(" ", " ; ")])
def test_other_ways_to_lay_out_a_grid(text):
    assert parse_cave(text).cave == NRAC05


def test_a_room_may_hold_several_things():
    assert parse_cave(".\nGWP").cave == Cave(1, 2, ((0, 1),), (0, 1), (0, 1))


def test_the_shipped_cave_is_found_by_name():
    assert load_cave("nrac05").cave == NRAC05
    with pytest.raises(InputError, match="did you mean nrac05"):
        load_cave("nrac5")


def test_uci_pits_outside_the_cave_are_ignored_and_counted():
    cave, ignored = parse_cave("4\t2\r\n1\t1\r\n2\t0\r\n3\r\n0\t3\r\n3\t1\r\n1\t2", "w.txt")
    assert cave == Cave(4, 2, ((3, 1),), (1, 1), (2, 0))
    assert [place.line for place in ignored] == [5, 7]
    assert describe_ignored(ignored) == "ignored 2 pits that lie outside the cave"


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("", 1, 1, "no cave here"),
        ("import sys\nprint(sys.argv)", 1, 1, "no cave here"),
        (". . X\n. G W", 1, 5, "'X' is not a room"),
        (". pit .\n. G W", 1, 3, "'pit' is not a room"),
        (". . .\n. G\n", 2, 3, "equally long"),
        (". W\nG W", 2, 3, "one wumpus"),
        ("P .\nG W", 1, 1, "home"),
        ("4 4\n1 1\n2 2", 3, 3, "before the number of pits"),
        ("4 4\n1 1\n2 2\n2\n1 2", 4, 1, "is 2, but the file lists 1"),
        ("4 4\n4 1\n2 2\n0", 2, 1, "outside the 4x4 cave"),
        ("4 4\n1 one\n2 2\n0", 2, 3, "the wumpus's x and y"),
        ("0 4\n1 1\n2 2\n0", 1, 1, "at least 1"),
        ("size 4\nwumpus 0 2\ngold 2 2", 2, 8, "counts from 1"),
        ("size 4\nwumpus 2 2", 2, 1, "starts with gold"),
        ("pti 2 2\nsize 4\nwumpus 2 2\ngold 2 2", 1, 1, "found 'pti'"),
        ("size 4\nwumpus 2 2\ngold 2 2\npit 1 1", 4, 5, "home"),
        ("size 4\nsize 5", 2, 1, "already given on line 1"),
    ],
)
def test_mistakes_are_located(text, line, column, words):
    with pytest.raises(InputError) as caught:
        parse_cave(text, "my.cave")
    assert caught.value.place[:3] == ("my.cave", line, column)
    assert words in caught.value.message


def test_the_size_limit_is_adjustable():
    huge = "size 1000000\nwumpus 2 2\ngold 2 2"
    with pytest.raises(LimitError, match="cave_rooms"):
        parse_cave(huge)
    with pytest.raises(LimitError, match="cave_rooms"):
        Cave.generate(0, 10**6, 10**6)
    assert parse_cave(huge, limits=Limits(cave_rooms=10**12)).cave.width == 10**6


WORDS = st.sampled_from([*"0123.PWG#;\n\n\n", "-1", "size", "wumpus", "gold", "pit", "..", "é"])


@settings(derandomize=True, max_examples=200)
@given(st.lists(WORDS).map(" ".join) | st.text())
def test_any_text_gives_a_cave_or_a_located_error(text):
    try:
        cave = parse_cave(text).cave
    except ThinkaloudError as error:
        assert error.place is not None
    else:
        assert parse_cave("\n".join(cave.rows())).cave == cave


def test_random_caves_follow_their_rules():
    textbook = [Cave.generate(seed) for seed in range(1500)]
    assert sum(len(cave.pits) for cave in textbook) / (15 * 1500) == pytest.approx(0.2, abs=0.01)
    assert sum(cave.has_pit(cave.gold) for cave in textbook) / 1500 == pytest.approx(0.2, abs=0.04)
    assert {cave.gold for cave in textbook} == set(NRAC05.rooms()) - {HOME}
    for seed in range(200):
        cave = Cave.generate(seed, 1 + seed % 5, 2 + seed % 3, pits=0.8, rules="cassie")
        assert not cave.has_pit(cave.gold) and not cave.has_pit(cave.wumpus)
        assert parse_cave("\n".join(cave.rows())).cave == cave


@pytest.mark.parametrize(
    "recipe", [{"width": 1, "height": 1}, {"width": 0}, {"pits": float("nan")}, {"rules": "mine"}]
)
def test_impossible_recipes_are_refused(recipe):
    with pytest.raises(InputError):
        Cave.generate(0, **recipe)


def test_sizes():
    assert [parse_size(text) for text in ("7x5", "7 X 5", "6")] == [(7, 5), (7, 5), (6, 6)]
    with pytest.raises(InputError, match="WIDTHxHEIGHT"):
        parse_size("big")


@pytest.mark.parametrize(
    "text",
    [
        "A . . .\n. . P .\n. G . .\nP . . W",
        "\u2026.\n..P.\n.G\u200b..\nP..W",
        "\u00b7 \u2013 . .\n. . P .\n. G . .\nP . . W",
        "+-+-+-+-+\n|.|.|.|.|\n+-+-+-+-+\n|.|.|P|.|\n|.|G|.|.|\n|P|.|.|W|\n+-+-+-+-+",
    ],
    ids=["start marked", "ellipsis and zero width", "typeset", "ruled"],
)
def test_a_grid_as_people_draw_it(text):
    assert parse_cave(text).cave == NRAC05


def test_an_unspaced_row_of_dashes_is_not_part_of_a_frame():
    assert parse_cave("-G.\n---\n--W").cave.rows() == [". G .", ". . .", ". . W"]
