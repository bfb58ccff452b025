"""A reader who starts in an empty folder, and follows a page's blocks from top to bottom.

docs/writing.md says what each kind of block promises.
"""

import json
import os
import re
import shlex
import shutil
import tomllib
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from typer.main import get_command

from tests import ROOT
from tests.thinkaloud.repl.test_terminal import Terminal
from thinkaloud.cli import app

FENCE = re.compile(r"^ *(```+|~~~+)(\w*) ?(.*)\n((?s:.*?))^ *\1$", re.MULTILINE)
TYPED = re.compile(r"(?:[a-z]+>| +\.\.\.|Give up which\? \(.*\)) (.*)")
PRINTS = re.compile(r"; prints: (.*)")
TOO_LONG = ("evaluate", "uci-caves")
OTHER_PROGRAMS = ("code", "dask", "jupyter", "npm")
EXTRAS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]


class Block(NamedTuple):
    kind: str
    name: str
    text: str
    line: int


def blocks(page):
    """A console block that does not start with `$` carries on the one before."""
    found = []
    for fence in FENCE.finditer(page):
        block = Block(*fence.group(2, 3, 4), page.count("\n", 0, fence.start()) + 1)
        if block.kind == "console" and not block.text.startswith("$ "):
            last = max(at for at, each in enumerate(found) if each.kind == "console")
            found[last] = found[last]._replace(text=found[last].text + block.text)
        else:
            found.append(block)
    return found


def fits(shown, printed):
    """Whether these are the lines that were printed, where `...` stands for any."""
    pattern = "".join("(?:.*\n)*?" if line == "..." else f"{re.escape(line)}\n" for line in shown)
    return bool(re.fullmatch(pattern, printed))


class Reader:
    def __init__(self, command, spawn):
        self.command, self.spawn = command, spawn
        self.namespace = {"__name__": "example"}
        self.printed, self.saved = [], set()

    def follow(self, page, passing_over=()):
        found = blocks(page)
        for at, block in enumerate(found):
            self.next_kind = found[at + 1].kind if found[at + 1 :] else None
            try:
                if block.name and block.kind != "console":
                    self.save(block)
                if block.kind not in passing_over:
                    assert hasattr(self, f"read_{block.kind}"), "nothing runs this kind of block"
                    getattr(self, f"read_{block.kind}")(block)
            except Exception as error:
                error.add_note(f"In the block at line {block.line} of the page:\n{block.text}")
                raise
        for block in found:
            if block.kind == "snlog" and block.name and not PRINTS.search(block.text):
                assert any(block.name in each.text for each in found if each.name != block.name), (
                    f"nothing runs {block.name}"
                )

    def save(self, block):
        self.saved.add(block.name)
        Path(block.name).parent.mkdir(exist_ok=True)
        with open(block.name, "a", encoding="utf-8") as file:
            file.write(block.text)

    def run(self, words, *typed, **files):
        status, out, err = self.command(words, *typed, **files)
        out, err = (text.replace("<stdin>", "<repl>") for text in (out, err))
        self.printed += [out, err]
        return status, out, err

    def read_snlog(self, block):
        promised = PRINTS.findall(block.text)
        if promised or not block.name:
            file = block.name or "example.snlog"
            status, out, err = self.run(f"run {file}", example_snlog=block.text)
            assert status == 0, err
            assert fits(["...", *promised, "..."], out), out

    def read_python(self, block):
        exec(compile(block.text, block.name or "<example>", "exec"), self.namespace)

    def read_json(self, block):
        assert all(map(json.loads, block.text.splitlines()))

    def read_toml(self, block):
        assert tomllib.loads(block.text)

    def read_text(self, block):
        excerpt = ["...", *block.text.splitlines(), "..."]
        assert block.name or any(fits(excerpt, each) for each in self.printed), self.printed[-2:]

    def read_console(self, block):
        for session in re.split(r"(?m)^\$ ", block.text)[1:]:
            first, *lines = session.splitlines()
            program, _, words = first.partition(" ")
            if program == "cd":
                os.chdir(words if Path(words).exists() else shutil.copytree(ROOT / words, "copy"))
                continue
            assert program == "thinkaloud"
            typed = [each[1] for each in map(TYPED.fullmatch, lines) if each]
            shown = [line for line in lines if not TYPED.fullmatch(line)]
            if block.name == "terminal":
                screen = Terminal(self.spawn(words, (24, 120)))
                status, err = 0, ""
                out = "".join(f"{said}\n" for said in map(screen.type, typed) if said)
            else:
                status, out, err = self.run(words, *typed)
            errors = err.splitlines()
            assert [line for line in shown if line in errors] == errors, err
            assert fits([line for line in shown if line not in errors], out), out
            assert status == 0 or "..." not in shown, out

    def read_sh(self, block):
        for line in block.text.splitlines():
            match shlex.split(re.sub(r"^\.venv/bin/", "", line), comments=True):
                case ["thinkaloud", verb, *words] if verb in TOO_LONG:
                    get_command(app).commands[verb].make_context(verb, words)
                case ["thinkaloud", *words, ">", file]:
                    Path(file).write_text(self.succeed(words), encoding="utf-8")
                case ["thinkaloud", *words, "<", file]:
                    self.succeed(words, Path(file).read_bytes())
                case ["echo", text, "|", "thinkaloud", *words]:
                    self.succeed(words, text)
                case ["thinkaloud", *words]:
                    self.succeed(words)
                case ["pip", "install", *words] | [_, "-m", "pip", "install", *words]:
                    named = re.findall(r"\[(.*?)\]", " ".join(words))
                    assert {extra for each in named for extra in each.split(",")} <= set(EXTRAS)
                case ["python" | "python3", "-m", module, *_]:
                    assert find_spec(module), line
                case ["make", target]:
                    assert f"\n{target}:" in (ROOT / "Makefile").read_text(), line
                case ["cd", folder]:
                    assert (ROOT / folder).is_dir(), line
                case [program, *_]:
                    assert program in OTHER_PROGRAMS, f"nothing runs or checks: {line}"

    def succeed(self, words, *typed):
        """A command may find fault only if the page goes on to show what it says."""
        status, out, err = self.run(shlex.join(words), *typed)
        assert status == 0 or (status == 1 and self.next_kind == "text"), (words, out, err)
        return out
