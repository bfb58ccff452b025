"""A world as the commands know it: how to make one, its agents, its figures and its scene."""

from __future__ import annotations

import inspect
import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from difflib import get_close_matches
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np

from acting.shapes import vet_icons
from acting.worlds.events import plain_number
from acting.worlds.specs import ActionSpec, ObservationSpec, read_facts
from acting.worlds.world import World, WorldError, blamed_on_world
from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits
from kr.terms import Term

Location = str | os.PathLike[str]

# A figure stands beside these, in a summary or in a row of scores.
_TAKEN = """actions agent agents difference episodes event key mean outcome outcomes problem score
scored seconds seed stderr stderrs"""
_METHODS = {
    "reset": ["seed"],
    "observe": ["actor"],
    "step": ["actor", "action"],
    "is_done": ["actor"],
    "briefing": ["actor"],
    "outcome": [],
}
_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(eq=False)
class WorldSpec:
    """`maker` is a `World` class, or a function that gives a world. Its keywords are the options.

    A relative path is taken from the folder of the file that states the spec.
    """

    maker: Callable[..., World]
    _: KW_ONLY
    #: Programs, or folders of them. The first plays when the user names none.
    agents: Location | Sequence[Location] = ()
    #: Facts told besides the world's own briefing, or a function of the world that gives them.
    briefing: Sequence[Term] | Callable[[Any], Iterable[Term]] = ()
    #: Gives numbers by name for a world whose game has stopped. `evaluate` averages each.
    figures: Callable[[Any], Mapping[str, float | None]] | None = None
    #: `draw` statements, which are put to each agent's beliefs.
    scene: str = ""
    #: Gives the facts of a world as it really is, to be drawn by the same statements.
    truth: Callable[[Any], Iterable[Term]] | None = None
    #: For the viewer: SVG paths to draw in place of a mark's sign, by the mark's name.
    icons: Mapping[str, Sequence[Mapping[str, Any]]] = field(default_factory=dict)
    #: The options that name files. `World.options` must give their contents instead.
    files: Sequence[str] = ()
    #: The options under which the agent is told the most, for `check`.
    fullest: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not callable(self.maker):
            kind = type(self.maker).__name__
            fix = f"write WorldSpec({kind}), with no brackets after {kind}"
            raise InputError(
                "WorldSpec takes a class or function that makes a world"
                + (f"; {fix}" if isinstance(self.maker, World) else f", not {kind}")
            )
        if self.figures is not None and not callable(self.figures):
            raise InputError('figures is a function, such as lambda world: {"won": world.won}')
        if self.truth is not None and not callable(self.truth):
            raise InputError('truth is a function, such as lambda world: [("At", world.room)]')
        if not isinstance(self.scene, str):
            raise InputError('scene is text, such as "draw agent(?room) for At(?room)"')
        vet_icons(self.icons)
        # Two frames up, past the dataclass's `__init__`, is whoever states the spec.
        self._folder = Path(sys._getframe(2).f_globals.get("__file__", "here")).absolute().parent

    def __deepcopy__(self, _memo: object) -> Self:
        return self

    @property
    def options(self) -> dict[str, inspect.Parameter]:
        """The maker's keywords, but for one that takes the user's limits."""
        return {
            name: each
            for name, each in inspect.signature(self.maker).parameters.items()
            if not isinstance(each.default, Limits) and each.kind is not each.VAR_POSITIONAL
        }

    def make(
        self,
        options: Mapping[str, Any] | None = None,
        seed: int | None = None,
        *,
        limits: Limits | None = None,
        name: str = "",
    ) -> World:
        """A world with these options. Given a seed, it is at the start of that game."""
        called = name or getattr(self.maker, "__name__", "the world")
        given = self._checked(called, options or {})
        keywords = inspect.signature(self.maker).parameters.items()
        bounds = {k: limits for k, each in keywords if limits and isinstance(each.default, Limits)}
        try:
            world = self.maker(**given | bounds)
        except ThinkaloudError:
            raise
        except Exception as cause:
            message = WorldError.during(f"{called} was being built", cause).message
            raise InputError(message) from cause
        require_world(world, called)
        world.name, world.made_with, world.world_spec = name or world.name, given, self
        named = self._places()
        if named and not (named[0].is_dir() and world.default_agent):
            world.default_agent = next(iter(_agents_at(named[0])), None)
        if seed is not None:
            with blamed_on_world("starting a game"):
                world.reset(seed)
        return world

    def agent_files(self, world: World) -> list[Path]:
        """The agents that go by their names: the spec's, and those beside the default one."""
        default = [Path(world.default_agent)] if world.default_agent else []
        places = dict.fromkeys([*default, *self._places(), *(file.parent for file in default)])
        return list(dict.fromkeys(file for place in places for file in _agents_at(place)))

    def told(self, world: World, actor: str) -> list[Term]:
        """All that an actor is told before its first percepts."""
        more = self.briefing(world) if callable(self.briefing) else self.briefing
        return [*read_facts(world.briefing(actor), "briefing()"), *read_facts(more, "briefing")]

    def figures_of(self, world: World) -> dict[str, float]:
        """A truth value counts as 1 or 0. None leaves the figure out for this game."""
        with blamed_on_world("giving its figures"):
            figures = self.figures(world) if self.figures else {}
        if not isinstance(figures, Mapping):
            raise WorldError(f'figures must give a dict, such as {{"won": 1}}, not {figures!r:.60}')
        for name, value in figures.items():
            if not isinstance(name, str) or not name.isidentifier():
                raise WorldError(f"a figure's name is one word, such as won, not {name!r:.60}")
            if name.lower() in _TAKEN.split():
                raise WorldError(f"every game has its own {name}; give that figure another name")
            if not (value is None or (isinstance(value, Real | np.bool_) and math.isfinite(value))):
                raise WorldError(f"the figure {name} must be a number, not {value!r:.60}")
        return {k: plain_number(float(v)) for k, v in figures.items() if v is not None}

    def _places(self) -> list[Path]:
        named = [self.agents] if isinstance(self.agents, str | os.PathLike) else self.agents
        return [self._folder / each for each in named]

    def _checked(self, called: str, options: Mapping[str, Any]) -> dict[str, Any]:
        if missing := sorted(getattr(self.maker, "__abstractmethods__", ())):
            needed = (f"{name}({', '.join(['self', *_METHODS.get(name, [])])})" for name in missing)
            raise InputError(f"{called} must define {' and '.join(needed)}")
        known = self.options
        listed = f"its options are: {', '.join(known) or 'none'}"
        takes_any = any(each.kind is each.VAR_KEYWORD for each in known.values())
        given = dict(options)
        for name, value in options.items():
            if name not in known and not takes_any:
                close = get_close_matches(name.lower(), known, n=1)
                advice = f"did you mean {close[0]}?" if close else listed
                raise InputError(f"{called} has no option {name[:60]}; {advice}")
            # As text, False would count as true.
            if name in known and type(known[name].default) is bool and type(value) is str:
                if value.lower() not in _TRUTHS:
                    raise InputError(f"the option {name} is true or false, not {value[:60]!r}")
                given[name] = _TRUTHS[value.lower()]
        for name, each in known.items():
            if name not in given and each.default is each.empty and each.kind != each.VAR_KEYWORD:
                if name == "seed":
                    raise InputError(f"{called} takes a seed, but each game's goes to reset(seed)")
                raise InputError(f"{called} needs --option {name}=VALUE; {listed}")
        return given


def spec_of(world: World) -> WorldSpec:
    """The spec that made a world, or a bare one."""
    spec = world.world_spec
    return spec if isinstance(spec, WorldSpec) else WorldSpec(type(world))


def require_world(world: object, called: str) -> None:
    """Refuse what is not a world with its two specs."""
    if not isinstance(world, World):
        hint = "wrap a Gymnasium environment in GymWorld"
        if world is None:
            hint = "is a `return` missing?"
        elif hasattr(world, "observe"):
            hint = f"write class {type(world).__name__}(World)"
        raise InputError(
            f"{called} must be a World, or a class or function that makes one, but it gives "
            f"{type(world).__name__} ({hint})"
        )
    require_methods(world)
    require_specs(world, called)


def require_methods(world: World) -> None:
    for name, arguments in _METHODS.items():
        try:
            inspect.signature(getattr(world, name)).bind(*arguments)
        except TypeError:
            usage = f"{name}({', '.join(['self', *arguments])})"
            raise InputError(f"{type(world).__name__}.{name} must be a method: {usage}") from None


def require_specs(world: World, called: str) -> None:
    for name, kind, example in (
        ("observation_spec", ObservationSpec, 'ObservationSpec.flags(["Dry(soil)"])'),
        ("action_spec", ActionSpec, 'ActionSpec(["water", "rest"])'),
    ):
        if not hasattr(world, name):
            raise InputError(f"the world {called} has no {name}; give it one, such as {example}")
        if isinstance(value := getattr(world, name), list | tuple | dict | str) or callable(value):
            raise InputError(f"the {name} of {called} must be an {kind.__name__}, as in {example}")
    if isinstance(world.actors, str) or not world.actors:
        raise InputError(f'the actors of {called} must be a tuple of names, such as ("agent",)')


def _agents_at(place: Path) -> list[Path]:
    if not place.is_dir():
        return [place]
    # A file with no plan for main() is only there to be loaded.
    return [file for file in sorted(place.glob("*.snlog")) if b"ActPlan(main(" in file.read_bytes()]
