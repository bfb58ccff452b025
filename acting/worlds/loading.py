"""Loading an agent for each game of a series, by copying a mind that has just loaded it.

The copy has the views too, so it is the very mind that loading would give. That holds only of a
load that depends on nothing but its text: one that throws the dice, calls Python, asks or saves
anything, or is listened to, is done each time.
"""

from __future__ import annotations

import os
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, NoReturn

from acting.mind import Mind
from acting.statements.interpreter import Handler, Interpreter
from acting.statements.loader import Loader
from acting.worlds.program import Program
from acting.worlds.stencils import Stencil
from acting.worlds.webs import UncopyableError, reached
from kr.errors import InputError, ThinkaloudError
from kr.journal import Journal
from kr.knowledge import Occasion
from kr.limits import Limits
from kr.records import NamedTuple
from kr.statements import Save
from kr.terms import Term

# Making a stencil takes as long as some ten loads, so a very short series does without.
_LOADS_BEFORE_COPYING = 4


class _Setting(NamedTuple):
    """All that a new mind has been given, but for its dice and its Python functions."""

    limits: Limits
    library: tuple[Path, ...]
    narration: str
    occasion: Occasion
    predicates: tuple[Term, ...]
    acts: tuple[Term, ...]


class _UsedError(Exception):
    """A load has used a stand-in."""


class _StandIn:
    """Keeps the place of something that each game has for itself."""

    def __call__(self, *_: object) -> NoReturn:
        raise _UsedError

    __copy__ = __call__


@dataclass(slots=True)
class _Series:
    """The latest program that was loaded under one name, and how many times in a row."""

    program: Program | None = None
    loads: int = 0
    stencil: Stencil | None = None


@lru_cache(maxsize=8)
def _series(_file: str, _setting: _Setting) -> _Series:
    return _Series()


class Loading:
    """Make this before the world equips the mind, so that it can tell what the world did."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._journal = mind._interpreter.runtime.journal
        self._bare = self._journal.snapshot()

    def load(self, agent: str | os.PathLike[str] | Program) -> Program:
        """Run the agent in the mind, and give all the text that this read."""
        mind, setting = self._mind, self._setting()
        self._journal.release(self._bare)
        file = agent.file if isinstance(agent, Program) else os.fspath(agent)
        series = _series(file, setting) if setting else _Series()
        known, stencil = series.program, series.stencil
        if (
            known
            and stencil
            and known == (agent if type(agent) is Program else self._reread(known))
        ):
            mind._interpreter = stencil.copy(_own_parts(mind._interpreter))
            return known
        if isinstance(agent, Program):
            agent.load_into(mind)
        else:
            mind.load(file)
            agent = Program.loaded_by(mind, file)
        if agent != known:
            series.stencil, series.loads, series.program = None, 0, deepcopy(agent)
        series.loads += 1
        if setting and series.loads == _LOADS_BEFORE_COPYING:
            with suppress(_UsedError, UncopyableError, ThinkaloudError):
                # A mind that is too large is refused here, before two more are loaded.
                reached(mind)
                series.stencil = _stencil(agent, setting)
        return agent

    def _setting(self) -> _Setting | None:
        """None if more has been done to the mind than a setting can say."""
        interpreter = self._mind._interpreter
        runtime, files = interpreter.runtime, interpreter.loader.files
        tables = interpreter.conditions.attached, interpreter.executive.repertoire.defined
        changed = (state for layer in self._journal.layers for state in layer)
        if not runtime.listeners.are_none or files.sources or set(changed) - set(tables):
            return None
        given = tuple(files.library), runtime.narration.value, runtime.kb.occasion.value
        return _Setting(runtime.limits, *given, tuple(tables[0]), tuple(tables[1]))

    def _reread(self, program: Program) -> Program | None:
        """What the same names lead to now."""
        loader = Loader(Journal(), self._mind._interpreter.runtime.limits)
        loader.files.library = self._mind._interpreter.loader.files.library
        try:
            for naming_file, name in program.loads:
                loader.load(name, naming_file, lambda _text, _file: None)
        except InputError:
            return None
        return Program(program.file, loader.files.sources, loader.files.loads)


def _own_parts(interpreter: Interpreter) -> list[object]:
    runtime, defined = interpreter.runtime, interpreter.executive.repertoire.defined
    functions = *runtime.conditions.attached.values(), *defined.values()
    return [runtime.seed.value, runtime.random.value, *functions]


def _stencil(program: Program, setting: _Setting) -> Stencil:
    """Of the loaded mind, with blanks for its `_own_parts`."""
    stand_ins: list[Any] = [
        _StandIn() for _ in ("seed", "dice", *setting.predicates, *setting.acts)
    ]

    def loaded() -> Interpreter:
        mind, unused = Mind(limits=setting.limits, library=setting.library), iter(stand_ins)
        interpreter = mind._interpreter
        runtime, handlers = interpreter.runtime, interpreter.handlers
        runtime.narration.set(setting.narration)
        runtime.kb.occasion.set(setting.occasion)
        runtime.seed.set(next(unused))
        runtime.random.set(next(unused))
        for name in setting.predicates:
            runtime.conditions.attach(str(name), next(unused))
        for name in setting.acts:
            interpreter.executive.repertoire.defined.put(name, next(unused))
        interpreter.handlers = {
            kind: Handler(_StandIn()) if handler.asks or kind is Save else handler
            for kind, handler in handlers.items()
        }
        program.load_into(mind)
        interpreter.handlers = handlers
        return interpreter

    return Stencil(loaded(), twin=loaded(), blanks=stand_ins)
