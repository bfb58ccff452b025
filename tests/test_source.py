"""Rules about the source as a whole."""

import ast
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
