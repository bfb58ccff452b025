"""Messages for the usual slips in handing over a world or an agent. Each names the fix."""

from __future__ import annotations

import os

from acting.mind import Mind
from acting.worlds.agent import Agent
from acting.worlds.models import Model
from acting.worlds.program import Program
from acting.worlds.world import World
from acting.worlds.world_spec import WorldSpec, require_methods
from kr.errors import InputError

_USAGE = 'Episode(world, "agent.snlog")'


def vet_episode(world: object, agent: object) -> None:
    if fix := _world_fix(world, agent):
        raise InputError(f"an Episode takes a world first: {fix}")
    if fix := _agent_fix(agent):
        raise InputError(f"an Episode takes the file of an agent's program: {fix}")
    if isinstance(world, World):
        require_methods(world)


def _world_fix(world: object, agent: object) -> str | None:
    if isinstance(agent, World):
        return f"swap the two, as in {_USAGE}"
    if isinstance(world, WorldSpec):
        return "make one from the spec, with Episode(spec.make())"
    if callable(world) and not isinstance(world, World):
        return f"call it to make one, with Episode({getattr(world, '__name__', 'maker')}())"
    if isinstance(world, str):
        return "names are for the command line; import the world, and give an instance of it"
    if hasattr(world, "actors"):
        return None
    if hasattr(world, "observe") and hasattr(world, "is_done"):
        return f"write class {type(world).__name__}(World)"
    if hasattr(world, "action_space"):
        return "wrap a Gymnasium environment, with GymWorld(env, acts=..., percepts=...)"
    return f"an instance of World, not {type(world).__name__}"


def _agent_fix(agent: object) -> str | None:
    if isinstance(agent, str) and "ActPlan(" in agent:
        return f"this is its text; write that to a file, and give {_USAGE}"
    if agent is None or isinstance(agent, str | os.PathLike | Program):
        return None
    kind = agent if isinstance(agent, type) else type(agent)
    if issubclass(kind, Mind):
        return (
            f"it makes each Mind itself, so write {_USAGE}, and question episode.mind. "
            "To play a Mind that you have, use Actor.of(world, mind)"
        )
    if issubclass(kind, Model | Agent):
        return "to play a model, use Actor.of(world, model), and call its transition(world)"
    if kind is int:
        return f"a seed is given by name, as in Episode(world, seed={agent})"
    return f"write {_USAGE}, not {kind.__name__}"
