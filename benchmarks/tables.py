"""A table of people, loaded from CSV or as the same facts in a program, and saved."""

from __future__ import annotations

import tempfile
from pathlib import Path

from benchmarks.inference import answering
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind


def _people(size: int) -> list[tuple[str, str, int, float]]:
    return [(f"p{n}", f"p{n // 2}", 1900 + n % 120, (1000 + n % 997) / 10) for n in range(size)]


def load(size: int) -> Figures:
    rows = [("Name", "Mother", "Born", "Height"), *_people(size)]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "people.csv")
        file.write_text("".join(f"{','.join(map(str, row))}\n" for row in rows))
        patterns = "Parent(?mother, ?name), Born(?name, ?born), Height(?name, ?height)"
        return answering([f'load "{file}" as {patterns}'], "Parent(p7, ?x)", 2)


def load_text(size: int) -> Figures:
    facts = "Parent({1}, {0}). Born({0}, {2}). Height({0}, {3})."
    return answering([facts.format(*row) for row in _people(size)], "Parent(p7, ?x)", 2)


def save(size: int) -> Figures:
    mind = Mind("\n".join("Person({}, {}, {}, {}).".format(*row) for row in _people(size)))
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "people.csv")
        figures = timed(lambda: mind.tell(f'save "{file}" from Person(?a, ?b, ?c, ?d)'))
        require(len(file.read_text().splitlines()), size + 1)
        return figures
