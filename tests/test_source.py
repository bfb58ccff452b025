"""Rules about the source as a whole."""

import ast
import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent


def test_no_two_classes_share_a_name():
    homes = defaultdict(list)
    for package in ("kr", "acting", "domains", "thinkaloud"):
        for file in (ROOT / package).rglob("*.py"):
            for node in ast.parse(file.read_bytes()).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(file.relative_to(ROOT).as_posix())
    assert "Mind" in homes
    assert {name: files for name, files in homes.items() if len(files) > 1} == {}


def test_only_its_own_folder_and_the_released_names_know_the_wumpus_world():
    words = re.compile(r"wumpus|(?<![a-z])(?:caves?|pits?|breez[ey]|stench|gold)(?![a-z])", re.I)
    known = defaultdict(list)
    for package in ("grammars", "kr", "acting", "domains", "thinkaloud"):
        for file in (ROOT / package).rglob("*.*"):
            name = file.relative_to(ROOT).as_posix()
            if file.suffix != ".pyc" and not name.startswith("domains/wumpus/"):
                for line in filter(words.search, file.read_text(encoding="utf-8").splitlines()):
                    known[name].append(line.strip())
    # The commands `wumpus` and `uci-caves` with their flags, and the `picture` event.
    del known["thinkaloud/cli/released.py"], known["thinkaloud/replay/released.py"]
    assert known == {
        "kr/limits.py": ["cave_rooms: int = 65_536"],
        "thinkaloud/session/recording.py": [
            '_SOURCE_SUFFIXES = (".snlog", ".pddl", ".py", ".cave")'
        ],
    }
