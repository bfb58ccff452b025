"""`fmt` keeps comments and meaning, is idempotent, and loses no file."""

import os
import random
import re

import pytest

from kr.errors import ThinkaloudError
from kr.syntax import COMMANDS, parse_program, show
from tests import ROOT
from tests.acting.check.test_agreement import Programs
from tests.kr.syntax.test_properties import PIECES, Terms
from thinkaloud.editing.formatting import formatted

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", 80))
SHIPPED = [
    *sorted(ROOT.glob("domains/**/*.snlog")),
    *sorted(ROOT.glob("docs/examples/*.snlog")),
    *sorted(ROOT.glob("thinkaloud/cli/starter/*.snlog.in")),
]
GAPS = [
    "",
    "",
    " ",
    " ",
    "   ",
    "\t",
    "\n",
    "\n   ",
    "\n\n\n ",
    " ;c\n  ",
    "   ; d\n ; e\n",
    " \\\n",
]


def meaning(text):
    return repr([(type(each), each[1:]) for each in parse_program(text)])


def scattered(text, dice):
    return re.sub(r" |(?<=[(,])|(?=[).!])", lambda gap: dice.choice([gap[0]] * 20 + GAPS), text)


def hold_to_its_promises(text):
    result = formatted(text)
    assert meaning(result) == meaning(text), text
    assert "".join(result.split()) == "".join(text.split()), text
    comments = [[e.rstrip() for e in re.findall(r'(?m);[^"\n]*$', it)] for it in (text, result)]
    assert comments[0] == comments[1], text
    assert result == text or formatted(result) == result, text
    return result


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("\n\n  P( a,b ) .\n\n\n\n~ Q (c)!Q(?x) ?", "P(a, b).\n\n~Q(c)!  Q(?x)?\n"),
        ("andor (1,2) {a,b}=>xor {c,d}.", "andor(1, 2){a, b} => xor{c, d}.\n"),
        ("nexists(1,1,3) (c) (A(c):B(c)).", "nexists(1, 1, 3)(c)(A(c): B(c)).\n"),
        ("L([ a|?t ],?n+1*2,-1)?", "L([a | ?t], ?n + 1 * 2, -1)?\n"),
        ("normally  d :A=>B\nprior  P()  (1+2) / 4", "normally d: A => B\nprior P() (1 + 2) / 4\n"),
        ("set-context  c  ( wff1   wff2! )", "set-context c (wff1 wff2!)\n"),
        ("load   a.snlog\nfluent A ,B", "load a.snlog\nfluent A, B\n"),
        ("P(a,\nf(\n      b\n      ),\n c).", "P(a,\n  f(\n    b\n  ),\n  c).\n"),
        ("Long( a,\n      b).", "Long(a,\n     b).\n"),
        ("p.;a\n   ;b\nq.      ;c\n        ;d", "p.  ;a\n;b\nq.      ;c\n        ;d\n"),
        ("P(a,b).  ; x\nq.       ; y\n", "P(a, b).  ; x\nq.        ; y\n"),
        ("^^\n (f  a)\n\n\n^^\n  p .", "^^\n (f  a)\n\n\n^^\np.\n"),
        ("p .\r\n\r\n\r\nq .", "p.\r\n\r\nq.\r\n"),
        ("P(\u201ca\u201d)\u00a0. ; \ufb01\u00a0e\u0301", 'P("a").  ; \ufb01\u00a0e\u0301\n'),
        ("P(a,b).\nNormal\t.", "P(a, b).\nNormal\t.\n"),
    ],
)
def test_the_style(text, expected):
    assert formatted(text) == expected == formatted(expected)


def test_every_program_in_the_repository():
    files = [*(ROOT / "tests").rglob("*.snlog")]
    assert len(files) > 40
    for file in files:
        hold_to_its_promises(file.read_text(encoding="utf-8"))


def test_the_shipped_programs_pass(command):
    result = command(f"fmt --check {' '.join(repr(file.as_posix()) for file in SHIPPED)}")
    assert result == (0, f"{len(SHIPPED)} already formatted\n", "")


def test_generated_programs_in_any_layout():
    changed = 0
    for seed in range(SEEDS):
        dice = random.Random(seed)
        noise = [f"{dice.choice(COMMANDS)} ", *dice.choices(PIECES, k=dice.randint(1, 4))]
        texts = [Programs(seed).statement(), f"{show(Terms(seed).formula(2))}.", "".join(noise)]
        for text in (*texts, "".join(noise[1:]), "\n".join(texts[:2])):
            text = scattered(f"{text}\n", dice)
            try:
                parse_program(text)
            except ThinkaloudError:
                continue
            changed += hold_to_its_promises(text) != text
    assert changed > SEEDS


def test_the_command(command, folder):
    files = {"a_snlog": "P( a ).", "lib__b_snlog": "q.\n", "lib__c_snlog": "P( a.\n"}
    assert command("fmt --check a.snlog", a_snlog="P( a ).")[:2] == (
        1,
        "would reformat a.snlog\n1 would be reformatted\n",
    )
    assert (folder / "a.snlog").read_text() == "P( a )."
    status, out, err = command("fmt . missing.snlog", **files)
    assert (status, out.splitlines()[-1]) == (
        2,
        "1 reformatted, 1 already formatted, 2 left because of errors",
    )
    assert "c.snlog:1:5: expected `)`" in err and "no file missing.snlog" in err
    assert (folder / "a.snlog").read_text() == "P(a).\n"
    assert (folder / "lib" / "c.snlog").read_text() == "P( a.\n"
    assert command("fmt -", "P( b ).") == (0, "P(b).\n", "")


@pytest.mark.parametrize(
    ("saved", "kept", "note"),
    [
        ("utf-8-sig", "utf-8-sig", ""),
        ("utf-16", "utf-8-sig", "UTF-8"),
        ("cp1252", "utf-8", "UTF-8"),
    ],
)
def test_files_as_people_save_them(command, folder, saved, kept, note):
    file = folder / "a.snlog"
    file.write_bytes("P(Zoë).\r\n".encode(saved))
    assert command("fmt --check a.snlog").status == 0
    file.write_bytes("P( Zoë ).\r\n".encode(saved))
    assert ("UTF-8" in command("fmt a.snlog").out) == bool(note)
    assert file.read_bytes() == "P(Zoë).\r\n".encode(kept)


def test_a_failed_write_leaves_the_file(command, folder, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    assert "cannot write a.snlog: No space" in command("fmt a.snlog", a_snlog="P( a ).").err
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("a.snlog", "P( a ).")]
