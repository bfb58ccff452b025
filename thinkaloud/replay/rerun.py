"""Running a recorded run again, with what was typed into it typed again.

A transcript may come from anyone. So its world must be installed, or named by the user, its
agent and statements are sealed off from the user's files, and it cannot raise the user's limits.
"""

from __future__ import annotations

import math
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

from acting.events import Event, Json
from acting.transcripts.logbook import Entry, Logbook, Opening
from acting.transcripts.reader import Transcript
from acting.worlds.episode import Episode
from acting.worlds.program import Program
from domains.registry import SHIPPED, find_agent, find_spec, named_worlds
from kr.errors import InputError, Place, ThinkaloudError
from kr.knowledge import Hypothesis
from kr.limits import Limits
from thinkaloud.session.base import Session
from thinkaloud.session.game import GameSession
from thinkaloud.session.recording import recorder_of
from thinkaloud.session.solitary import SolitarySession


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
        if self.world is None and name not in SHIPPED and name not in named_worlds():
            raise InputError(
                f"this run was in the world {name[:200]}, and running it again would run that "
                "Python. If you trust it, say so with --world MODULE:NAME",
                place,
            )
        spec = find_spec(name)
        for option in spec.files:
            if type(options.get(option)) not in (list, dict, type(None)):
                message = f"header.options.{option} must have the contents of a file, not its name"
                raise InputError(message, place)
        try:
            world = spec.make(options, limits=limits, name=name)
        except InputError as error:
            raise error.at(place) from None
        if list(world.actors) != header["actors"]:
            raise InputError(f"the actors of {name} are not those in the header", place)
        world.salts_seed = not header.get("own_dice")
        agent = find_agent(world, self.agent) if self.agent else Program.from_json(header["agent"])
        settings = {key: header[key] for key in ("seed", "max_actions", "narration")}
        return Episode(world, agent, limits=limits, **settings)

    @cached_property
    def entries(self) -> list[Entry]:
        """How the REPL opened, and all that was typed. A plain game is one `continue`."""
        repl = self.transcript.header.get("repl")
        if repl is None:
            return [Opening(), Entry("continue")]
        typed = [event for event in self.transcript.events if event["event"] == "typed"]
        opening = Opening(**vars(_entry(repl)), files=repl["load"], reacted=repl["reacted"])
        return [opening, *map(_entry, [*repl["earlier"], *typed])]

    def session(self) -> Session:
        """A new session, sealed and with no listener, in which nothing has run yet."""
        header, opening = self.transcript.header, self.entries[0]
        assert isinstance(opening, Opening)
        session: Session
        if header["world"] is not None:
            session = GameSession(_ignore, self.episode(), opening.files, reacts=opening.reacted)
        elif self.agent or self.world:
            raise InputError("this transcript has no world, so --agent and --world do not apply")
        else:
            session = SolitarySession(_ignore, opening.files, header["seed"], self._limits())
        session.is_sealed = True
        return session

    def repeat(self, session: Session, entry: Entry) -> None:
        """Have the session obey an entry, with the answers that were given about its conflicts."""
        answers = iter(entry.choices)

        def choose(candidates: Sequence[Hypothesis]) -> list[Hypothesis]:
            chosen = dict.fromkeys(next(answers, ()))
            return [candidates[index] for index in chosen if index < len(candidates)]

        session.arbiter, session.most_answers = choose if self._has_choices else None, entry.most
        if session.follow(replace(entry, choices=[], most=None)):
            raise KeyboardInterrupt

    @cached_property
    def _has_choices(self) -> bool:
        return any(entry.choices for entry in self.entries)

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
        session, entries = self.session(), self.entries
        before = 1 + len(self.transcript.header["repl"]["earlier"])
        for entry in entries[:before]:
            self.repeat(session, entry)
        recorder = recorder_of(session.log, lines.append)
        for entry in entries[before:]:
            self.repeat(session, entry)
            yield
        recorder.close()
        yield


def _ignore(_event: Event) -> None:
    pass


def _entry(typed: Json) -> Entry:
    files = Program.from_json({"file": "", **typed.get("files", {"sources": {}, "loads": []})})
    where, choices = (typed["text"], typed["file"], typed["line"]), typed.get("choices", [])
    return Entry(
        *where, choices, files.sources, files.loads, typed.get("paused"), typed.get("most")
    )
