"""A transcript as frames to show. It needs the recorded data alone, and runs nothing."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath
from typing import Any, NamedTuple

from acting.events import Json
from acting.scenes.scene import WHOLES, Scene
from acting.transcripts.reader import Transcript
from acting.worlds.events import plain_number
from kr.errors import InputError
from thinkaloud.session.wording import STOPS, result_line

#: The values that something has had, each with the frame in which it began.
History = list[tuple[int, Any]]

_OF_A_BELIEF = (
    *("formula", "english", "by", "premises", "rules", "place"),
    *("sentence", "step", "fixed", "reasons"),
)


def value_at(history: History, frame: int) -> Any:
    position = bisect_right(history, frame, key=lambda entry: entry[0])
    return history[position - 1][1] if position else None


class Line(NamedTuple):
    """Something to read. `kind` is an event's name, or "error" or "note"."""

    kind: str
    actor: str | None
    text: str


@dataclass
class Frame:
    """An action, and all that was sensed and thought before the next. `score` is everybody's."""

    step: int
    actor: str
    action: str = ""
    reward: float = 0
    score: float = 0
    chain: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    aims: list[Json | None] = field(default_factory=list)


@dataclass
class SceneHistory:
    """A scene over time: as one actor believed it, or as it was."""

    places: defaultdict[str, History] = field(default_factory=lambda: defaultdict(list))
    wholes: dict[str, History] = field(default_factory=lambda: {name: [] for name in WHOLES})

    def change(self, frame: int, event: Json) -> None:
        for name in event.get("gone", ()):
            self.places[name].append((frame, None))
        for place in event.get("places", ()):
            self.places[place["name"]].append((frame, place))
        for name in event.keys() & WHOLES:
            self.wholes[name].append((frame, event[name]))

    def at(self, frame: int) -> Scene:
        places = {name: value_at(history, frame) for name, history in self.places.items()}
        wholes = {name: value_at(history, frame) for name, history in self.wholes.items()}
        return Scene(_given(places), **_given(wholes))


@dataclass
class AnswerHistory:
    """One mind's answers, by their kinds and formulas. Each is the numbers of some `lines`."""

    lines: list[str] = field(default_factory=list)
    asked: dict[tuple[str, str], tuple[str, History]] = field(default_factory=dict)

    def change(self, frame: int, event: Json) -> None:
        for kind in ("whynot", "workings"):
            for answer in event.get(kind, ()):
                formula, numbers = answer["formula"], [*map(self._number, answer["lines"])]
                blank: tuple[str, History] = answer.get("english", formula), []
                self.asked.setdefault((kind, formula), blank)[1].append((frame, numbers))

    def _number(self, line: str | int) -> int:
        if isinstance(line, int):
            return line
        self.lines.append(line)
        return len(self.lines) - 1


class Timeline:
    """With no world there are no actions, so each thing typed counts as a step."""

    def __init__(self, transcript: Transcript) -> None:
        self.file = transcript.file
        header = self.header = transcript.header
        self.actors: list[str] = header["actors"]
        self.frames = [Frame(transcript.first_step, self.actors[0])]
        self.real = SceneHistory()
        self.icons: Json = {}
        self.views = {actor: SceneHistory() for actor in self.actors}
        #: For each actor and number, the belief's entries in the transcript's `beliefs` events.
        self.beliefs: dict[str, dict[int, History]] = {actor: {} for actor in self.actors}
        self.revisions: list[tuple[int, str, Json]] = []
        self.answers = {actor: AnswerHistory() for actor in self.actors}
        #: For each actor and number, the plan's `aim` and `steps`, and the `history` of the rest.
        self.plans: dict[str, dict[int, Json]] = {actor: {} for actor in self.actors}
        #: The texts of each file by their first lines. What was typed comes a piece at a time.
        self.sources: defaultdict[str, dict[int, str]] = defaultdict(dict)
        #: The frames in which somebody died.
        self.deaths: list[int] = []
        self._scores: dict[str, float] = {}
        self._add_files(header.get("agent", {}))
        for typed in [header["repl"], *header["repl"]["earlier"]] if "repl" in header else ():
            self._add_source(typed)
        for event in transcript.events:
            self._add(event, event.get("actor", self.actors[0]))
        if transcript.end is None:
            self._say("note", None, "The recording breaks off here: the run was cut short.")

    @property
    def is_team(self) -> bool:
        return len(self.actors) > 1

    @property
    def title(self) -> str:
        if self.header["world"] is None:
            return "A conversation with a mind"
        agent = PurePath(self.header["agent"]["file"]).stem
        return f"{agent} in {self.header['world']}, seed {self.header['seed']}"

    def frame_of(self, step: int) -> int:
        """The position of a step among the frames."""
        first, last = self.frames[0].step, self.frames[-1].step
        if not first <= step <= last:
            raise InputError(
                f"there is no step {step}; this transcript has steps {first} to {last}"
            )
        return step - first

    def thinker(self, frame: int) -> str:
        """Whose turn it is during a frame: the one who acts next."""
        return self.frames[min(frame + 1, len(self.frames) - 1)].actor

    def _add(self, event: Json, actor: str) -> None:
        now = len(self.frames) - 1
        match event["event"]:
            case "step":
                self._scores[actor] = event["score"]
                paid = event["reward"], plain_number(sum(self._scores.values()))
                why = {"chain": event["chain"], "aims": event.get("aims", [])}
                self.frames.append(Frame(event["step"], actor, event["action"], *paid, **why))
            case "answers":
                self.answers[actor].change(now, event)
            case "plan":
                blank = {"aim": "", "steps": [], "history": []} | _only(event, "aim", "steps")
                plan = self.plans[actor].setdefault(event["id"], blank)
                plan["history"].append((now, _only(event, "done", "dropped", "reached")))
            case "typed":
                self._add_typed(event, actor)
            case "scene":
                self.icons |= event.get("icons", {})
                (self.real if event.get("real") else self.views[actor]).change(now, event)
            case "beliefs":
                self._add_beliefs(event, self.beliefs[actor])
            case "revision":
                self.revisions.append((now, actor, event))
            case "perceived":
                self._say("perceived", actor, ", ".join(event["percepts"]))
            case "say":
                self._say("say", actor, event["text"])
            case "failed":
                self._say("failed", actor, f"failed: {event['reason']}")
            case "shown":
                self._say("shown", actor, "\n".join(event["lines"]))
            case "end":
                self._add_end(event)

    def _add_files(self, files: Json) -> None:
        for name, text in files.get("sources", {}).items():
            self.sources[name] = {1: text}

    def _add_source(self, typed: Json) -> None:
        self._add_files(typed.get("files", {}))
        if typed["text"]:
            self.sources[typed["file"]][typed["line"]] = typed["text"]

    def _add_typed(self, event: Json, actor: str) -> None:
        self._add_source(event)
        if self.header["world"] is None:
            self.frames.append(Frame(self.frames[-1].step + 1, actor, event["text"]))
        else:
            self._say("typed", None, event["text"])
        if "error" in event:
            self._say("error", None, event["error"])

    def _add_beliefs(self, event: Json, beliefs: dict[int, History]) -> None:
        now = len(self.frames) - 1
        for entry in event.get("dropped", ()):
            if entry["id"] in beliefs:
                beliefs[entry["id"]].append((now, _only(entry, "why", "because")))
        for change in ("gained", "reproved"):
            for entry in event.get(change, ()):
                beliefs.setdefault(entry["id"], []).append((now, _only(entry, *_OF_A_BELIEF)))

    def _add_end(self, event: Json) -> None:
        if "error" in event:
            # The error of a failure that nothing caught gives its reason again.
            lines = self.frames[-1].lines
            if lines and lines[-1].kind == "failed" and _is_told_in(lines[-1], event["error"]):
                lines.pop()
            self._say("error", None, event["error"])
        if self.header["world"] is None:
            return
        self.deaths = self._deaths(event)
        for text in (STOPS.get(event["stopped"]), event.get("epilogue")):
            if text:
                self._say("note", None, text)
        if "outcome" in event:
            score, actions = str(event.get("score", 0)), self.frames[-1].step
            self._say("end", None, result_line(event["outcome"], score, actions))

    def _deaths(self, end: Json) -> list[int]:
        """The first edition did not say who died, but for an outcome of that name."""
        lasts = {frame.actor: at for at, frame in enumerate(self.frames) if frame.action}
        if end.get("outcome") == "died" and not self.is_team:
            return list(lasts.values())
        return sorted(lasts[actor] for actor in end.get("died", ()) if actor in lasts)

    def _say(self, kind: str, actor: str | None, text: str) -> None:
        self.frames[-1].lines.append(Line(kind, actor, text))


def _given(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _is_told_in(failure: Line, error: str) -> bool:
    return failure.text.removeprefix("failed: ") in error


def _only(entry: Json, *fields: str) -> Json:
    """Fields that the format does not name have not been checked, so they go no further."""
    return {name: entry[name] for name in fields if name in entry}
