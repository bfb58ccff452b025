"""The examples in the README, the manual and the docstrings do what they say."""

import doctest
import importlib
import re
import sys
from dataclasses import asdict
from pathlib import Path

import pytest
from typer.main import get_command

from tests import ROOT
from tests.reader import Reader
from thinkaloud import Limits
from thinkaloud.cli import app

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
SOURCES = [
    path
    for package in ("thinkaloud", "domains", "acting", "kr")
    for path in sorted((ROOT / package).rglob("*.py"))
    if "\n>>> " in path.read_text(encoding="utf-8")
]

# The blocks that the reader passes over, by page and kind, each with its reason.
PASSED_OVER = {
    "agents": {"formula": "Mathematics."},
    "architecture": {"text": "Diagrams."},
    "editors": dict.fromkeys(("lua", "elisp"), "Settings for other programs."),
    "install": {"text": "Commands for Windows."},
    "notebooks": {"ipython": "tests/thinkaloud/notebook/test_kernel.py runs them in a kernel."},
    "scenes": {"text": "tests/thinkaloud/views/test_scenes.py draws them."},
}


@pytest.fixture
def reader(command, spawn, folder):
    yield Reader(command, spawn)
    for name, module in list(sys.modules.items()):
        if str(vars(module).get("__file__")).startswith(str(folder)):
            del sys.modules[name]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_page(reader, page):
    for preface in (ROOT / "tests" / "prefaces").glob(page.name):
        reader.follow(preface.read_text(encoding="utf-8"))
    text = page.read_text(encoding="utf-8")
    reader.follow(text, PASSED_OVER.get(page.stem, ()))
    for name in reader.saved & set(re.findall(r"\(examples/(.+?)\)", text)):
        assert Path(name).read_text() == (page.parent / "examples" / name).read_text()


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("prolog\nowl(hoot).", "nothing runs this kind"),
        ("\nOwl(hoot).", "nothing runs this kind"),
        ("snlog unused.snlog\nOwl(hoot).", "nothing runs unused.snlog"),
        ("snlog\nexpect Owl(hoot).", "expected Owl"),
        ("snlog\nOwl(hoot)?  ; prints: Owl(hoot)", "I don't know"),
        ("console\n$ thinkaloud\nmind> Owl(hoot)?\nOwl(hoot)", "I don't know"),
        ("console\n$ thinkaloud run missing.snlog\n...", "missing.snlog"),
        ("text\nNobody printed this.", "Nobody printed"),
        ("sh\nthinkaloud play chess", "chess"),
        ("sh\nthinkaloud evaluate --games 9", "--games"),
        ("sh\nmake tea", "make tea"),
        ("sh\npip install '.[tea]'", "tea"),
        ("sh\nbrew tea", "nothing runs or checks"),
    ],
)
def test_a_block_that_is_wrong_or_left_out_fails(reader, block, complaint):
    with pytest.raises(Exception) as failure:
        reader.follow(f"```{block}\n```\n")
    assert complaint in failure.exconly()


def test_the_readme_lists_every_page():
    listed = re.findall(r"\]\(docs/([\w-]+\.md)\)", PAGES[0].read_text(encoding="utf-8"))
    assert set(listed) == {page.name for page in PAGES[2:]}


def test_the_commands_page_lists_every_command():
    page = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    listed = re.findall(r"^\| \[?`([a-z-]+)", page.split("\n## ")[0], re.MULTILINE)
    assert set(listed) == set(get_command(app).commands)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: str(path.relative_to(ROOT)))
def test_docstring(folder, source):
    name = ".".join(source.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    result = doctest.testmod(importlib.import_module(name))
    assert result.attempted and not result.failed


def test_the_limits_page_gives_the_defaults():
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    stated = re.findall(r"^\| `(\w+)` \| ([\d,]+) \|", page, re.MULTILINE)
    assert {name: int(value.replace(",", "")) for name, value in stated} == asdict(Limits())
