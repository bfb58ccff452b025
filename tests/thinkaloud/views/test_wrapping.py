"""Lines wrap between words on a terminal, and nowhere else."""

import random
import sys

import pytest
from rich.cells import cell_len

from kr.errors import InputError, Place
from kr.extras import missing_extra
from thinkaloud.views.output import Output, Verbatim
from thinkaloud.views.wrapping import wrapped

LONG = "the owl and the pussy-cat went to sea"


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (LONG, ["the owl and the", "  pussy-cat went to", "  sea"]),
        (
            f"a\n\n    {LONG}",
            ["a", "", "    the owl and the", "      pussy-cat went", "      to sea"],
        ),
        ("a\tb  ", ["a\tb  "]),
        (
            "see /a/very/long/path/to/a.snlog now",
            ["see", "  /a/very/long/path/to/a.snlog", "  now"],
        ),
        ("猫 猫 猫 猫 猫 猫 猫 猫", ["猫 猫 猫 猫 猫 猫 猫", "  猫"]),
        ("猫" * 21, ["猫" * 10, "  " + "猫" * 9, "  猫猫"]),
        (" ".join(["e\u0301" * 6] * 3), [" ".join(["e\u0301" * 6] * 3)]),
    ],
)
def test_rows_of_twenty_columns(text, rows):
    assert wrapped(text, 20).split("\n") == rows


def test_every_row_fits_and_no_word_is_lost():
    dice = random.Random(0)
    for _ in range(200):
        words = ["".join(dice.choices("ab猫é", k=dice.randint(1, 5))) for _ in range(20)]
        columns = dice.randint(24, 60)
        text = wrapped(" " * dice.randint(0, 12) + " ".join(words), columns)
        assert text.split() == words
        assert max(map(cell_len, text.split("\n"))) <= columns


def test_a_caret_stays_under_its_excerpt_and_a_command_stays_whole():
    error = str(InputError(LONG, Place("a", 1, 30, LONG)))
    assert wrapped(error, 20).split("\n")[-3:] == ["  to sea", *error.split("\n")[1:]]
    advice = missing_extra("plot", "--plot")
    assert wrapped(advice, 20).split("\n")[-1] == advice.split("\n")[-1]


def test_only_a_terminal_gets_wrapped_lines(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    output = Output(as_json=False)
    output.line(LONG)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    output.line(Verbatim(LONG))
    output.line(LONG)
    rows = [LONG, LONG, "the owl and the pussy-cat went", "  to sea"]
    assert capsys.readouterr().out.splitlines() == rows


def test_the_width_is_that_of_the_real_terminal(spawn, writing):
    writing("a.snlog", f'perform say("{LONG}")')()
    screen = spawn("run a.snlog", screen=(24, 20), NO_COLOR="1")
    assert screen.read() == "the owl and the\r\n  pussy-cat went to\r\n  sea\r\n"
