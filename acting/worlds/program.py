"""An agent's source with all that it loads, so that it can run where its files are absent."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from acting.driver import Driver
from acting.mind import Mind


@dataclass(frozen=True)
class Program:
    """`sources` is each file's text. `loads` maps a file and a name that it loads to a source."""

    file: str
    sources: dict[str, str]
    loads: dict[tuple[str, str], str]

    @classmethod
    def empty(cls) -> Program:
        """A program that says nothing, for a body that is to be driven by hand."""
        return cls("agent", {"agent": ""}, {("<python>", "agent"): "agent"})

    @classmethod
    def loaded_by(cls, mind: Mind, file: str) -> Program:
        """What `mind.load(file)` has read."""
        files = Driver(mind).files
        return cls(file, dict(files.sources), dict(files.loads))

    def load_into(self, mind: Mind) -> None:
        """Run the program, reading no file."""
        files = Driver(mind).files
        files.sources, files.loads, files.sealed = dict(self.sources), dict(self.loads), True
        try:
            mind.load(self.file)
        finally:
            files.sealed = False

    def as_json(self) -> dict[str, Any]:
        loads = [[*naming, found] for naming, found in self.loads.items()]
        return {"file": self.file, "sources": self.sources, "loads": loads}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Program:
        loads = {(naming_file, name): found for naming_file, name, found in data["loads"]}
        return cls(data["file"], dict(data["sources"]), loads)
