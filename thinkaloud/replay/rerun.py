"""Running a recorded run again, with what was typed into it typed again.

A transcript may come from anyone. So its world must be ours or one that the user has named, its
agent and statements are sealed off from the user's files, and it cannot raise the user's limits.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from acting.driver import Driver
from acting.events import Json
from acting.mind import Mind
from acting.transcripts.logbook import Entry, Logbook, Opening
from acting.transcripts.reader import Transcript
from acting.worlds.episode import Episode
from acting.worlds.program import Program
from domains.registry import WORLDS, find_agent, make_world
from kr.errors import InputError, Place, ThinkaloudError
from kr.limits import Limits
from thinkaloud.output import Output
from thinkaloud.repl.game import GameSession
from thinkaloud.repl.solitary import SolitarySession
from thinkaloud.replay.recording import recorder_of
from thinkaloud.replay.typist import Typist, muted


@dataclass(frozen=True)
class Rerun:
    """`world` and `agent` are those that the user has named, if any."""

    transcript: Transcript
    limits: Limits
    world: str | None = None
    agent: str | None = None

    def events(self) -> Iterator[Json]:
        """The lines of a new recording, after its header. The run goes only as far as is read."""
        lines: deque[Json] = deque()
        moves = self._converse(lines) if "repl" in self.transcript.header else self._play(lines)
        for _ in moves:
            while lines:
                if "event" in (line := lines.popleft()):
                    yield line

    def episode(self) -> Episode:
        header, limits = self.transcript.header, self._limits()
        name, options = self.world or header["world"], header["options"]
        place = Place(self.transcript.file, 1)
        if name not in WORLDS and self.world is None:
            raise InputError(
                f"this run was in the world {name[:200]}, and running it again would run that "
                "Python. If you trust it, say so with --world MODULE:NAME",
                place,
            )
        # In place of rows, a cave could be the name of a file to read.
        if name == "wumpus" and type(options.get("cave")) is not list:
            raise InputError("header.options.cave must be a list of rows", place)
        try:
            world = make_world(name, limits, **options)
        except InputError as error:
            raise error.at(place) from None
        if list(world.actors) != header["actors"]:
            raise InputError(f"the actors of {name} are not those in the header", place)
        agent = find_agent(world, self.agent) if self.agent else Program.from_json(header["agent"])
        settings = {key: header[key] for key in ("seed", "max_actions", "narration")}
        return Episode(world, agent, limits=limits, **settings)

    def entries(self) -> list[Entry]:
        """How the REPL opened, and all that was typed. A plain game is one `continue`."""
        repl = self.transcript.header.get("repl")
        if repl is None:
            return [Opening(), Entry("continue")]
        typed = [event for event in self.transcript.events if event["event"] == "typed"]
        opening = Opening(**vars(_entry(repl)), files=repl["load"], reacted=repl["reacted"])
        return [opening, *map(_entry, [*repl["earlier"], *typed])]

    def typist(self, output: Output) -> Typist:
        """A new REPL session, with nothing yet run in it."""
        header, entries = self.transcript.header, self.entries()
        opening = entries[0]
        assert isinstance(opening, Opening)
        if header["world"] is not None:
            restart = self.episode if opening.reacted else None
            with muted():
                return Typist(GameSession(self.episode(), output, opening.files, restart), entries)
        if self.agent or self.world:
            raise InputError("this transcript has no world, so --agent and --world do not apply")
        return Typist(
            _SealedSession(opening.files, output, header["seed"], self._limits()), entries
        )

    def _limits(self) -> Limits:
        recorded, usual = self.transcript.header.get("limits", {}), asdict(Limits())
        chosen = {}
        for name, ours in asdict(self.limits).items():
            theirs = recorded.get(name, usual[name])
            lower = min(ours, theirs if theirs > 0 else ours)
            chosen[name] = lower if isinstance(ours, float) else math.ceil(lower)
        return replace(self.limits, **chosen)

    def _play(self, lines: deque[Json]) -> Iterator[None]:
        episode = self.episode()
        recorder = recorder_of(Logbook(episode), lines.append)
        try:
            while episode.step() is not None:
                yield
        except ThinkaloudError as error:
            recorder.close(error)
        recorder.close()
        yield

    def _converse(self, lines: deque[Json]) -> Iterator[None]:
        typist, entries = self.typist(Output(as_json=False)), self.entries()
        before = 1 + len(self.transcript.header["repl"]["earlier"])
        for entry in entries[:before]:
            typist.enter(entry)
        recorder = recorder_of(typist.session.log, lines.append)
        for entry in entries[before:]:
            typist.enter(entry)
            yield
        recorder.close()
        yield


class _SealedSession(SolitarySession):
    """Each mind that a `reload` makes is sealed as the one before it was."""

    def _new_mind(self) -> Mind:
        mind = super()._new_mind()
        if hasattr(self, "_mind"):
            files, old = Driver(mind).files, self.driver.files
            files.sealed, files.sources, files.loads = (
                old.sealed,
                dict(old.sources),
                dict(old.loads),
            )
        return mind


def _entry(typed: Json) -> Entry:
    files = Program.from_json({"file": "", **typed.get("files", {"sources": {}, "loads": []})})
    where, choices = (typed["text"], typed["file"], typed["line"]), typed.get("choices", [])
    return Entry(*where, choices, files.sources, files.loads, typed.get("paused"))
