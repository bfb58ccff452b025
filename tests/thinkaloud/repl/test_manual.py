"""The sessions in the manual go as printed. `...` stands for any lines."""

import re
import sys
from pathlib import Path

import pytest

from tests import ROOT

DOCS = ROOT / "docs"
PAGES = ("tutorial.md", "repl.md", "tables.md", "solutions.md")
PROMPT = re.compile(r"(?:[a-z]+>| +\.\.\.) (.*)")


def sessions(page):
    text = (DOCS / page).read_text(encoding="utf-8")
    shown = "".join(re.findall(r"^```console\n(.*?)^```", text, re.MULTILINE | re.DOTALL))
    for number, session in enumerate(shown.split("$ thinkaloud")[1:], 1):
        yield pytest.param(text, *session.split("\n", 1), id=f"{page}-{number}")


@pytest.mark.parametrize(
    ("page", "words", "session"),
    [each for page in PAGES for each in sessions(page)],
)
def test_session(pipe, page, words, session):
    files = re.findall(r"^```(?:text |snlog\n(?=; ))(.*?)^```", page, re.MULTILINE | re.DOTALL)
    for file in files:
        name, _, rest = file.partition("\n")
        Path(name.removeprefix("; ")).write_text(file if name[0] == ";" else rest, encoding="utf-8")
    goes_as_printed(pipe, words, session)


def test_the_four_problems_lead_to_the_examples(pipe):
    """A block with a file's name adds to that file, and a session sees the files as they are."""
    page, names = (DOCS / "problems.md").read_text(encoding="utf-8"), set()
    for name, block in re.findall(r"^```\w+ ?(\S*)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if name:
            names.add(name)
            with open(name, "a", encoding="utf-8") as file:
                file.write(block)
        for session in block.split("$ thinkaloud")[1:]:
            goes_as_printed(pipe, *session.split("\n", 1))
    assert names == set(re.findall(r"\(examples/(.+?)\)", page))
    for name in names:
        assert Path(name).read_text() == (DOCS / "examples" / name).read_text()


def test_a_new_world_is_checked_played_and_scored(pipe, monkeypatch):
    page = (DOCS / "own-world.md").read_text(encoding="utf-8")
    (_, *first), *rest = (each.values for each in sessions("own-world.md"))
    goes_as_printed(pipe, *first)
    monkeypatch.chdir("orchard")
    name, agent = re.findall(r"^```snlog (\S+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL)[0]
    Path(name).write_text(agent, encoding="utf-8")
    for _, words, session in rest:
        goes_as_printed(pipe, words, session)
    del sys.modules["orchard"]


def goes_as_printed(pipe, words, session):
    lines = session.splitlines()
    result = pipe(*(typed[1] for typed in map(PROMPT.fullmatch, lines) if typed), words=words)
    warned = [line for line in lines if ": warning: " in line]
    printed = [line for line in lines if not PROMPT.fullmatch(line) and line not in warned]
    pattern = "".join("(?:.*\n)*?" if line == "..." else f"{re.escape(line)}\n" for line in printed)
    out = "".join(f"{line}\n" for line in result.out).replace("<stdin>", "<repl>")
    assert (result.status, result.err.replace("<stdin>", "<repl>").splitlines()) == (0, warned)
    assert re.fullmatch(pattern, out), out
