"""English for a PDDL file, from comments that other planners pass over: `;@ gloss ...`."""

from __future__ import annotations

import re

from domains.pddl.parsing import PddlFile
from kr.errors import InputError
from kr.statements import Gloss
from kr.syntax import parse_program

_MARKED = re.compile(r"\s*;@(?=\s*gloss\s)")


def glosses_in(file: PddlFile) -> str:
    """A program of the glosses alone, each at the line and column where the file has it."""
    found = ((line, _MARKED.match(line)) for line in file.text.split("\n"))
    program = "\n".join(
        " " * mark.end() + line[mark.end() :] if mark else "" for line, mark in found
    )
    for statement in parse_program(program, file.name):
        if not isinstance(statement, Gloss):
            raise InputError("after `;@` there may be only a gloss", statement.place)
    return program.rstrip()
