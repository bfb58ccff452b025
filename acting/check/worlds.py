"""What a world gives its agent, and which world a program was written for."""

from __future__ import annotations

import random
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import cycle, islice
from typing import TYPE_CHECKING

from acting.check.findings import Arity, Given
from acting.check.names import missing_acts
from acting.check.program import Rehearsal
from acting.check.uses import Role
from acting.driver import Driver
from acting.mind import Mind
from kr.errors import ThinkaloudError
from kr.syntax import pattern
from kr.terms import Term, functor_of, split_sign, subterms

if TYPE_CHECKING:
    from acting.worlds.world import World

_GAMES, _STEPS, _VARIANTS = 10, 50, 200
_TELLING_ACTS = 3


def given_by(world: World) -> Given:
    """The acts, percepts, briefing and Python attachments that a world offers."""
    from acting.worlds.world import WorldError
    from acting.worlds.world_spec import spec_of

    minds = {actor: Mind() for actor in world.actors}
    try:
        for actor, mind in minds.items():
            world.equip(mind, actor)
        acts, told = list(world.action_spec.acts), [*_told_in(world), *_conceivable(world)]
    except ThinkaloudError:
        raise
    except Exception as cause:
        raise WorldError.during("it was being tried out", cause) from cause
    words = {part for term in {*acts, *told} for part in subterms(term) if type(part) is str}
    words.update(re.findall(pattern("NAME"), spec_of(world).scene))
    given = Given(_arities(acts), _arities(told), frozenset(words))
    talk = ["tell", "Told"] if len(world.actors) > 1 else []
    attached = [name for mind in minds.values() for name in Driver(mind).symbols()]
    return given.with_names([*talk, *attached])


def needs_a_body(program: Rehearsal) -> list[str]:
    """The acts that a program has no plan for, if it looks like an agent; otherwise none."""
    missing = {
        str(use.name): None
        for usage in program.lives
        for use in missing_acts(usage.uses, dict.fromkeys(usage.primitives, frozenset()))
    }
    has_main = any(use.name == "main" for usage in program.lives for use in usage.uses[Role.PLANS])
    return list(missing) if has_main or len(missing) >= _TELLING_ACTS else []


def plans_with(program: Rehearsal) -> list[str]:
    """The acts to which an agent gives effects and no plan, which a world may supply."""
    acts: dict[str, None] = {}
    for usage in program.lives:
        planned = {use.name for use in usage.uses[Role.PLANS]}
        if "main" in planned:
            acts |= dict.fromkeys(str(act) for act in usage.acts_with_effects if act not in planned)
    return list(acts)


def likeliest(worlds: Mapping[str, World], acts: list[str]) -> list[str]:
    """The names of the worlds that offer the most of these acts, if they offer half of them."""
    offered = {name: len({*acts} & {*world.action_spec.names}) for name, world in worlds.items()}
    enough = max(*offered.values(), len(acts) / 2)
    return [name for name, count in offered.items() if count >= enough]


def _told_in(world: World) -> Iterator[Term]:
    """A world's percepts are known only by perceiving them, so play it at random."""
    from acting.worlds.world_spec import spec_of

    dice = random.Random(0)
    for seed in range(_GAMES):
        world.reset(seed)
        for actor in world.actors:
            yield from spec_of(world).told(world, actor)
        for actor in islice(cycle(world.actors), _STEPS):
            yield from world.observation_spec.percepts(world.observe(actor))
            if all(map(world.is_done, world.actors)):
                break
            if not world.is_done(actor):
                world.step(actor, dice.randrange(len(world.action_spec)))


def _conceivable(world: World) -> Iterator[Term]:
    """Random play misses what is rare, so also read observations with one entry changed."""
    import numpy as np

    usual = np.asarray(world.observe(world.actors[0]))
    changes = ((entry, value) for value in range(_VARIANTS) for entry in range(usual.size))
    for entry, value in islice(changes, _VARIANTS):
        # The world never promised to make sense of it.
        with suppress(Exception):
            variant = usual.copy()
            variant.flat[entry] = value
            yield from world.observation_spec.percepts(variant)


def _arities(formulas: Iterable[Term]) -> dict[str, frozenset[Arity]]:
    arities: dict[str, frozenset[Arity]] = {}
    for atom, _ in map(split_sign, formulas):
        name = str(functor_of(atom))
        arity = len(atom) - 1 if type(atom) is tuple else None
        arities[name] = arities.get(name, frozenset()) | {arity}
    return arities
