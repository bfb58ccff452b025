"""Turning a run into the lines of a transcript, as it goes. It changes nothing in the run."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import PurePath

from acting.driver import Driver
from acting.events import (
    Answered,
    Believed,
    Dropped,
    Event,
    Failed,
    Hinted,
    Json,
    Perceived,
    Revised,
    Said,
)
from acting.executive.runtime import Runtime
from acting.explaining.narrating import why_given_up
from acting.mind import Mind
from acting.planned import Pursued
from acting.scenes.scene import Scene
from acting.scenes.studio import Studio
from acting.transcripts.answers import AnswerBook
from acting.transcripts.format import EDITION, FORMAT, VERSION
from acting.transcripts.intentions import Intentions
from acting.transcripts.ledger import Ledger
from acting.transcripts.logbook import SOLE_ACTOR, Entry, Logbook, Opening
from acting.transcripts.names import FileNames
from acting.transcripts.understudy import Understudy
from acting.worlds.events import Stepped
from acting.worlds.world import blamed_on_world
from kr.errors import ThinkaloudError
from kr.knowledge import Loss
from kr.limits import Limits
from kr.statements import Draw
from kr.syntax import show
from kr.terms import Term, functor_of, split_sign


class Recorder:
    """Gives `write` each line. `words` says how any other event reads, if it is shown at all."""

    def __init__(
        self,
        log: Logbook,
        write: Callable[[Json], object],
        words: Callable[[Event], list[str]],
        studio: Studio,
    ) -> None:
        self._log, self._write, self._words, self._studio = log, write, words, studio
        self._scenes: dict[str | None, Scene] = {}
        self._drawings: dict[str, list[Draw]] = {}
        self._minds: dict[str, Mind] = {}
        self._names = FileNames(self._loaded)
        self._actors = log.episode.world.actors if log.episode else (SOLE_ACTOR,)
        self._ledgers: dict[str, Ledger] = {}
        self._held: list[Json] = []
        self._is_closed = False
        # Until the agents have loaded there is no header to write, and no mind to ask.
        early = list(log.lately)
        self._hear: Callable[[str, Event], object] = lambda *heard: early.append(heard)
        if log.episode:
            log.episode.subscribe(lambda actor, event: self._hear(actor, event))
        else:
            log.minds[SOLE_ACTOR].subscribe(lambda event: self._hear(SOLE_ACTOR, event))
        self._minds = log.minds
        self._ledgers = {
            name: Ledger(mind._interpreter.conditions, self._names)
            for name, mind in log.minds.items()
        }
        self._books: dict[str, AnswerBook] = {}
        self._intentions: dict[str, Intentions] = {}
        for name, mind in log.minds.items():
            minds = mind._interpreter.conditions, Understudy(mind)
            self._books[name] = AnswerBook(*minds, studio.painter(name), self._names)
            self._intentions[name] = Intentions(*minds, self._names)
        write(self._header())
        self._draw_world()
        self._hear, log.on_entry = self._note, self._note_entry
        for actor, event in early:
            self._note(actor, event)
        if log.entries:
            self._take_stock()

    def close(self, error: ThinkaloudError | None = None) -> None:
        """Write the last lines, with the error that ended the game if one did."""
        if self._is_closed:
            return
        self._is_closed = True
        try:
            self._take_stock()
            self._emit("end", None, self._end(error))
        finally:
            self._hear, self._log.on_entry = (lambda *_: None), (lambda _: None)

    def _loaded(self) -> Iterator[str]:
        for mind in self._minds.values():
            yield from Driver(mind).files.sources

    def _header(self) -> Json:
        log, episode = self._log, self._log.episode
        header: Json = {"format": FORMAT, "version": VERSION, "edition": EDITION}
        header |= episode.describe() if episode else {"world": None, "seed": log.seed}
        header["actors"] = list(self._actors)
        limits = asdict(Driver(log.minds[self._actors[0]]).limits)
        if changed := {k: v for k, v in limits.items() if v != getattr(Limits(), k)}:
            header["limits"] = changed
        if episode:
            program = episode.program
            files = self._names.files(program.sources, program.loads)
            header["world"] = PurePath(header["world"]).name
            if not episode.world.salts_seed:
                header["own_dice"] = True
            header["agent"] = {
                "file": self._names[program.loads["<python>", program.file]],
                **files,
            }
        if log.entries and isinstance(opening := log.entries[0], Opening):
            header["repl"] = self._typed(opening) | {
                "load": [self._names[opening.loads.get(("<python>", f), f)] for f in opening.files],
                "reacted": opening.reacted,
                "earlier": [*map(self._typed, log.entries[1:])],
                "step": len(episode.ending().actions) if episode else 0,
            }
        return header

    def _note(self, actor: str, event: Event) -> None:
        runtime = self._minds[actor]._interpreter.runtime
        if isinstance(event, Answered) and not event.answers:
            self._books[actor].wonder(event.question.formula)
        if isinstance(event, Believed | Dropped):
            self._ledgers[actor].hear(event.term, isinstance(event, Believed))
        elif isinstance(event, Revised):
            for loss in event.losses:
                self._note_loss(actor, runtime, loss)
        elif isinstance(event, Stepped):
            chain = runtime.last_act.chain() if runtime.last_act else []
            aims = self._intentions[actor].aims(runtime.last_act)
            self._take_stock()
            self._emit("step", actor, event.details() | {"chain": chain, "aims": aims})
            self._draw_world()
        elif isinstance(event, Pursued):
            self._emit("plan", actor, self._intentions[actor].plan(event))
        elif isinstance(event, Said):
            self._emit("say", actor, {"text": self._names.in_text(event.text)})
        elif isinstance(event, Perceived | Failed):
            self._emit(event.name, actor, event.details())
        elif not isinstance(event, Hinted) and (lines := self._words(event)):
            lines = [*map(self._names.in_text, lines)]
            self._emit("shown", actor, {"kind": event.name, "lines": lines})

    def _note_loss(self, actor: str, runtime: Runtime, loss: Loss) -> None:
        formula, newcomer = loss.hypothesis.formula, loss.newcomer
        if newcomer and _is_new_value(newcomer.formula, formula, runtime):
            self._ledgers[actor].hear_loss(formula, "replaced", [newcomer])
            return
        others = loss.rivals
        self._ledgers[actor].hear_loss(formula, "revised", others)
        conflict = [show(each.formula) for each in others]
        text = why_given_up(runtime, loss)
        self._emit(
            "revision", actor, {"dropped": show(formula), "conflict": conflict, "text": text}
        )

    def _note_entry(self, entry: Entry | None) -> None:
        """What an entry read and asked is known only afterwards, so its events have waited."""
        held, self._held = self._held, []
        if entry is not None and self._log.minds == self._minds:
            self._emit("typed", None, self._typed(entry))
            for event in held:
                self._write(event)
            self._take_stock()

    def _typed(self, entry: Entry) -> Json:
        has_read = entry.sources or entry.loads
        optional = {
            "choices": entry.choices,
            "files": has_read and self._names.files(entry.sources, entry.loads),
            "paused": entry.paused,
            "most": entry.most,
            "error": entry.error and self._names.in_text(entry.error),
        }
        given = {name: value for name, value in optional.items() if value}
        return {"text": entry.text, "file": entry.file, "line": entry.line, **given}

    def _take_stock(self) -> None:
        for actor, mind in self._minds.items():
            fields, changes = self._ledgers[actor].update()
            self._emit("beliefs", actor, fields)
            drawings = self._studio.drawings(mind)
            is_stale = changes or drawings != self._drawings.get(actor, [])
            if is_stale and drawings and Driver(mind).is_settled:
                self._drawings[actor] = drawings
                self._draw(actor, self._studio.believed(actor, mind))
            if Driver(mind).is_settled:
                self._emit("answers", actor, self._books[actor].update(changes))

    def _draw_world(self) -> None:
        self._draw(None, self._studio.real(self._minds[self._actors[0]]))

    def _draw(self, actor: str | None, scene: Scene) -> None:
        if fields := scene.changes_since(self._scenes.get(actor, Scene())):
            icons = {"icons": self._studio.icons} if self._studio.icons and not self._scenes else {}
            self._emit("scene", actor, ({} if actor else {"real": True}) | fields | icons)
            self._scenes[actor] = scene

    def _end(self, error: ThinkaloudError | None) -> Json:
        episode = self._log.episode
        if episode is None:
            return {"stopped": "person"}
        ending = episode.ending()
        stopped = ending.stopped if episode.is_over else "person"
        end = {"stopped": stopped, "outcome": ending.outcome, "score": ending.score}
        with blamed_on_world("summing up"):
            epilogue = episode.is_over and episode.world.epilogue()
            died = [each for each in self._actors if episode.world.has_died(each)]
        optional = {
            "epilogue": epilogue,
            "died": died,
            "error": error and self._names.in_text(str(error)),
        }
        return end | {name: text for name, text in optional.items() if text}

    def _whose(self, actor: str | None) -> Json:
        return {"actor": actor} if actor and len(self._actors) > 1 else {}

    def _emit(self, kind: str, actor: str | None, fields: Json) -> None:
        if fields:
            event = {"event": kind, **self._whose(actor), **fields}
            (self._held.append if self._log.current else self._write)(event)


def _is_new_value(newcomer: Term, old: Term, runtime: Runtime) -> bool:
    """Whether a fluent has merely moved on, as `In` does at every step."""
    new_name, old_name = (functor_of(split_sign(each)[0]) for each in (newcomer, old))
    return newcomer != old and new_name == old_name and old_name in runtime.kb.fluents
