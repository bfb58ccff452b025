"""`check_world`: what an author runs on a new world. Each message names the promise and the fix."""

from __future__ import annotations

import json
import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np

from acting.driver import Driver
from acting.mind import Mind
from acting.shapes import read_scene
from acting.worlds.checkers import ContractError
from acting.worlds.episode import Episode
from acting.worlds.specs import read_facts
from acting.worlds.world import World, WorldError, blamed_on_world
from acting.worlds.world_spec import WorldSpec, require_world, spec_of
from kr.errors import InputError, ThinkaloudError
from kr.syntax import show
from kr.terms import Term

_SEEDS = range(5)
_DICE = "reset() must set all that a game changes, and luck must come from its random.Random(seed)"


class _FaultyWorldError(ContractError, WorldError):
    """A promise broken by raising an exception."""


def check_world(
    world: WorldSpec | World | Callable[..., World],
    steps: int = 50,
    options: Mapping[str, Any] | None = None,
) -> None:
    """Play at random for up to `steps` steps a game, and check all that the commands rely on.

    Given a spec, or a class, it also makes the world from `options` and tries each of its agents.
    """
    if isinstance(world, WorldSpec) or (callable(world) and not isinstance(world, World)):
        spec = world if isinstance(world, WorldSpec) else WorldSpec(world)
        called = getattr(spec.maker, "__name__", "the world")
        with _reported(called):
            made = spec.make(options)
            _check_play(made, steps)
            _check_spec(spec, made, steps)
    else:
        with _reported(type(world).__name__):
            require_world(world, type(world).__name__)
            _check_play(world, steps)


@contextmanager
def _reported(called: str) -> Iterator[None]:
    try:
        yield
    except ThinkaloudError as error:
        kind = _FaultyWorldError if isinstance(error, WorldError) else ContractError
        message = error.message if called in error.message else f"{called}: {error.message}"
        raise kind(message, error.place) from error.__cause__


def _require(kept: object, promise: str) -> None:
    if not kept:
        raise InputError(promise)


def _check_play(world: World, steps: int) -> None:
    for seed in _SEEDS:
        _start(world, seed)
        with blamed_on_world("being copied; give it a clone() of its own"):
            twin = world.clone()
        game = _random_game(world, seed, steps)
        _start(world, seed)
        _require(game == _random_game(world, seed, steps), f"a seed must fix the game: {_DICE}")
        promise = "a clone must play on alike: keep all of the state, dice too, in the instance"
        _require(game == _random_game(twin, seed, steps), promise)
    _start(world, _SEEDS[0])
    _check_briefing(world)
    with blamed_on_world("giving its options"):
        options = world.options()
    try:
        json.dumps(options)
    except (TypeError, ValueError):
        raise InputError("options() must be JSON-able") from None


def _check_spec(spec: WorldSpec, world: World, steps: int) -> None:
    read_scene(spec.scene)
    for seed in _SEEDS[:2]:
        _start(world, seed)
        again = spec.make(json.loads(json.dumps(world.options())), seed)
        promise = f"options() and the seed must give the same game in a new world: {_DICE}"
        _require(_random_game(world, seed, steps) == _random_game(again, seed, steps), promise)
    for file in spec.agent_files(world):
        _require(file.is_file(), f"its agent {file} is not a file")
        try:
            Episode(world, file, max_actions=steps, narration="quiet").play()
        except ThinkaloudError as error:
            raise InputError(f"its agent {file.name} fails: {error.message}", error.place) from None


def _start(world: World, seed: int) -> None:
    with blamed_on_world("starting a game"):
        world.reset(seed)
    _require(not _is_done(world, world.actors[0]), "is_done() must be false in a fresh game")


def _random_game(world: World, seed: int, rounds: int) -> list[object]:
    """All that the actors would learn from one game."""
    spec, dice, game = spec_of(world), random.Random(f"play {seed}"), list[object]()
    for actor in world.actors:
        with blamed_on_world("giving its briefing"):
            game.append(spec.told(world, actor))
    for actor in tuple(world.actors) * rounds:
        if not _is_done(world, actor):
            game += [_percepts(world, actor), _reward(world, actor, dice)]
    with blamed_on_world("summing up"):
        game += [str(world.outcome()), world.epilogue()]
    if spec.truth:
        with blamed_on_world("giving its truth"):
            facts = read_facts(spec.truth(world), "truth")
        _check_formulas(facts, "truth")
    return [*game, spec.figures_of(world)]


def _is_done(world: World, actor: str) -> bool:
    with blamed_on_world("deciding whether the game is over"):
        done: object = world.is_done(actor)
    _require(not callable(done), "is_done() must give true or false, but it gives a function")
    return bool(done)


def _percepts(world: World, actor: str) -> list[Term]:
    shape = world.observation_spec.shape
    with blamed_on_world("being observed"):
        seen, again = np.array(world.observe(actor)), np.array(world.observe(actor))
    _require(
        seen.shape == shape,
        f"observe() must give an array of the observation spec's shape, {shape}, "
        + (f"not {seen.shape}" if seen.ndim else f"not {seen.item()!r:.60}"),
    )
    promise = "observe() must change only with an act: draw any noise in step(), and keep it"
    _require(np.array_equal(seen, again), promise)
    with blamed_on_world("reading its percepts"):
        percepts = world.observation_spec.percepts(seen)
    _check_formulas(percepts, "the percepts")
    return percepts


def _reward(world: World, actor: str, dice: random.Random) -> object:
    action = dice.randrange(len(world.action_spec))
    with blamed_on_world(f"doing {show(world.action_spec.act(action))}, action number {action}"):
        reward: Any = world.step(actor, action)
    try:
        shares = np.asarray(reward, dtype=float)
    except (TypeError, ValueError):
        shares = np.asarray(np.nan)
    _require(
        shares.shape in {(), (len(world.actors),)} and np.isfinite(shares).all(),
        f"step() must give its reward alone, a finite number or one for each actor, "
        f"not {reward!r:.60}",
    )
    return shares.tolist()


def _check_formulas(facts: list[Term], source: str) -> None:
    for fact in facts:
        is_formula = type(fact) in (str, tuple)
        _require(is_formula, f'{source} must hold formulas, such as ("At", 3), not {show(fact)}')


def _check_briefing(world: World) -> None:
    """Told as to an agent: after what the world attaches, which it may use."""
    for actor in world.actors:
        mind = Mind()
        with blamed_on_world("preparing a mind"):
            world.equip(mind, actor)
            told = spec_of(world).told(world, actor)
        _check_formulas(told, "the briefing")
        try:
            Driver(mind).tell(told)
        except ThinkaloudError as error:
            raise InputError(f"the briefing cannot be believed: {error.message}") from None
