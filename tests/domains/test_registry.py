"""Finding worlds: shipped, installed, and in a user's files."""

import sys
import tomllib

import pytest

from domains.registry import GROUP, SHIPPED
from tests import ROOT

TWO = """
    from acting.worlds import WorldSpec
    from domains.tiger.world import TigerWorld

    def make(loud=True):
        world = TigerWorld()
        world.epilogue = lambda: f"loud is {loud!r}"
        return world

    ONE, TWO = WorldSpec(make), WorldSpec(TigerWorld)
"""


@pytest.fixture
def install(writing, folder):
    def write(package, source, line):
        writing(f"site/{package}.py", source)()
        writing(f"site/{package}-1.dist-info/METADATA", f"Name: {package}\nVersion: 1")()
        writing(f"site/{package}-1.dist-info/entry_points.txt", f"[{GROUP}]\n{line}")()
        sys.path.append(str(folder / "site"))
        sys.modules.pop(package, None)

    return write


def test_the_shipped_worlds_are_entry_points_too():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert project["entry-points"][GROUP] == SHIPPED


def test_an_installed_world_is_listed_played_evaluated_and_verified(command, install):
    install("zoo_pack", TWO, "zoo = zoo_pack:ONE")
    assert command("worlds zoo --json").events == [
        {"event": "world", "name": "zoo", "options": ["loud"], "agents": ["listener"]}
    ]
    assert "loud is False" in command("play zoo --option loud=False --record run.jsonl").out
    assert command("replay run.jsonl --verify").status == 0
    assert command("evaluate --world zoo --episodes 2 --jobs 1 --json").events[-1]["scored"] == 2
    assert "did you mean zoo" in command("play zooo").err


def test_a_broken_package_spoils_only_its_own_world(command, install):
    install("bad_pack", "import absent_thing", "bad = bad_pack:SPEC")
    status, out, err = command("worlds bad tiger")
    assert status == 2 and "listener" in out and "absent_thing" in err


def test_two_packages_that_claim_one_name_are_both_named(command, install):
    install("pack_a", TWO, "zoo = pack_a:ONE")
    install("pack_b", TWO, "zoo = pack_b:ONE")
    assert "pack_a:ONE or pack_b:ONE" in command("play zoo").err


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("play two.py", "two.py:ONE or two.py:TWO"),
        ("play two", "write two.py"),
        ("play :ONE", "names no module"),
        ("play two.py:ONE --option lod=1", "did you mean loud?"),
        ("play two.py:ONE --option loud=very", "true or false"),
        ("play CartPole-v1", "GymWorld"),
        ("evaluate --world tiger --size 4x4", "--size needs --world wumpus"),
    ],
)
def test_a_wrong_name_gets_the_right_one(command, words, message):
    status, _, err = command(words, two_py=TWO)
    assert status == 2 and message in err


def test_a_users_kind_of_a_shipped_world_keeps_its_scene(command):
    mine = "from domains.wumpus import WumpusWorld\nmake = lambda: WumpusWorld('nrac05')"
    assert " 0  >   o" in command("repl --world mine.py:make", "map", mine_py=mine).out
