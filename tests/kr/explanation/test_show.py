"""`show`, and the sessions printed in the manual."""

import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from acting.driver import Driver
from acting.events import Listed
from thinkaloud import InputError, Mind

OWLS = "all(x)(Owl(x) => Hunts(x)). Owl(hoot). Rain or Dew."
AWKWARD = '</text><script>&amp; \\N "] \x1b[31m'
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def drawn(program, statement):
    """The formulas of the DOT that is printed, and its edges as pairs of them."""
    mind, lines = Mind(program), []
    mind.subscribe(lambda event: lines.extend(event.lines), Listed)
    mind.tell(statement)
    dot = "\n".join(lines)
    nodes = dict(re.findall(r'(n\d+) \[label=.*tooltip="(.*?)"', dot))
    edges = {(nodes[a], nodes[b]) for a, b in re.findall(r"(n\d+) -> (n\d+)", dot)}
    return set(nodes.values()), edges


def test_the_network_has_conclusions_and_open_questions():
    _, edges = drawn(OWLS, "show")
    assert edges == {
        ("Owl(hoot)", "Hunts(hoot)"),
        ("all(x)(Owl(x) => Hunts(x))", "Hunts(hoot)"),
        ("Rain or Dew", "Rain"),
        ("Rain or Dew", "Dew"),
    }


def test_a_term_or_a_proof_narrows_the_picture():
    assert drawn(OWLS, "show Rain")[0] == {"Rain or Dew", "Rain", "Dew"}
    assert drawn(OWLS, "show why Hunts(?x)") == drawn(OWLS, "show hoot")
    assert drawn("A. whendo(A, say(a))!", "show why")[0] == {"A", "whendo(A, say(a))"}
    assert drawn("", "show") == (set(), set())


def test_many_proofs_by_cases_are_left_out():
    program = "A or B. " + "".join(f"A => P({n}). B => P({n}). " for n in range(30))
    nodes, edges = drawn(program, "show")
    assert "P(3)" in nodes
    assert not any(target == "P(3)" for _, target in edges)
    assert ("A or B", "P(3)") in drawn(program, "show P(3)")[1]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("show why Rain", "Rain is unknown"),
        ("show why", "not done anything"),
        ("show nowhere/net.svg", "no folder"),
    ],
)
def test_what_cannot_be_shown(statement, message):
    with pytest.raises(InputError, match=message):
        Mind(OWLS).tell(statement)


def awkward_mind():
    mind = Mind('gloss P(x) "{x}"\nall(x)(P(x) => Q).')
    mind.tell("P(?x)", x=AWKWARD)
    return mind


def texts(svg):
    root = ElementTree.fromstring(svg)
    assert not list(root.iter(f"{SVG}script"))
    return " ".join(each.text for each in root.iter(f"{SVG}text"))


def test_svg_needs_no_graphviz_and_keeps_text_as_text(monkeypatch):
    monkeypatch.setenv("PATH", "")
    awkward_mind().tell("show why Q q.svg")
    assert AWKWARD.replace("\x1b", "\\x1b") in texts(Path("q.svg").read_text(encoding="utf-8"))


@pytest.mark.skipif(not shutil.which("dot"), reason="Graphviz is not installed")
def test_graphviz_reads_text_as_text():
    awkward_mind().tell("show q.dot")
    svg = subprocess.run(["dot", "-Tsvg", "q.dot"], capture_output=True, text=True, check=True)
    assert AWKWARD.replace("\x1b", "\\x1b") in texts(svg.stdout)


def test_a_sealed_mind_writes_no_file():
    mind = Mind(OWLS)
    Driver(mind).files.sealed = True
    mind.tell("show net.svg")
    assert not list(Path().iterdir())
