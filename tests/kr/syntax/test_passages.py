"""A text that is parsed again after an edit comes out as it would afresh."""

import os
import random

from kr.errors import ParseError
from kr.syntax import parse_program
from kr.syntax.passages import Script, moved
from tests import ROOT

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", 12))
SNIPPETS = [*'()".;~\n\n\n ', "\\\n", "\nq\n", "\ngiven a", "\n=> b.", "^^", "/*", "and ", "\n."]
FILES = sorted([*ROOT.glob("tests/sneps/*.snlog"), *ROOT.glob("tests/cases/[cs]*/*.snlog")])


def contents(script):
    statements = [(moved(e.place, shift), type(e), e[1:]) for shift, e in script.statements()]
    return statements, [(error.place[:3], error.message) for error in script.errors()]


def test_any_edits_give_what_the_parser_gives():
    for seed in range(SEEDS):
        dice = random.Random(seed)
        script = Script(dice.choice(FILES).read_text(encoding="utf-8"))
        for _ in range(5):
            text, at = script.text, dice.randrange(len(script.text) + 1)
            text = text[:at] + dice.choice(SNIPPETS) + text[at + dice.choice([0, 0, 1, 30]) :]
            script = Script(text, earlier=script)
            statements, errors = contents(script)
            assert "".join(passage.text for _, passage in script.passages) == text
            assert (statements, errors) == contents(Script(text)), seed
            try:
                whole = [(each.place, type(each), each[1:]) for each in parse_program(text)]
            except ParseError as error:
                assert errors == [(e.place[:3], e.message) for e in (error, *error.others)], seed
            else:
                assert (statements, errors) == (whole, []), seed


def test_only_what_is_near_an_edit_is_parsed_again():
    lines = [f"all(x)(P{n % 7}(x) => Q(x))." for n in range(50)]
    before = Script("\n".join(lines))
    after = Script("\n".join([*lines[:20], "R(", *lines[20:]]), earlier=before)
    new = {passage for _, passage in after.passages} - {passage for _, passage in before.passages}
    assert 1 <= len(new) <= 3


def test_a_statement_that_is_too_deep_does_not_hide_the_rest():
    script = Script(f"P({'f(' * 300}).\nQ(a).\nR(a) S.")
    assert [error.place.line for error in script.errors()] == [1, 3]
    assert [each.formula for _, each in script.statements()] == [("Q", "a")]
