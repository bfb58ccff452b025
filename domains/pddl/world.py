"""A world that is simulated from a PDDL domain and problem. She sees only what actions observe."""

from __future__ import annotations

import os
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from acting.driver import Driver
from acting.mind import Mind
from acting.worlds.specs import ActionSpec, Observation, ObservationSpec
from acting.worlds.world import World
from domains.pddl.glosses import glosses_in
from domains.pddl.model import Row, written
from domains.pddl.parsing import PddlFile
from domains.pddl.reader import open_pddl, read_pddl
from domains.pddl.simulator import InapplicableError, PddlSimulator
from domains.pddl.starts import draw_start
from domains.pddl.translation import Translation
from kr.errors import InputError, Place
from kr.limits import USUAL_LIMITS, Limits
from kr.terms import Compound, Term, negate

_HERE = Path(__file__).parent
# A world needs an act, even if the problem allows none.
_NOTHING = ("wait",)


class PddlWorld(World):
    """A file is given by its name, or as `{"name": ..., "text": ...}`, as a transcript has it.

    An action pays minus its cost. One whose precondition does not hold loses the game.
    """

    default_agent = _HERE / "planner.snlog"
    salts_seed = True

    def __init__(
        self,
        domain: object = None,
        problem: object = None,
        hidden: object = None,
        limits: Limits = USUAL_LIMITS,
    ) -> None:
        if domain is None and problem is None:
            domain, problem = _HERE / "examples/house.pddl", _HERE / "examples/lost-key.pddl"
        if domain is None or problem is None:
            raise InputError("pddl needs both --option domain=FILE and --option problem=FILE")
        given = {"domain": domain, "problem": problem} | ({"hidden": hidden} if hidden else {})
        self._files = {role: _file(role, each, limits) for role, each in given.items()}
        self._warnings: dict[str, Place] = {}
        self.pddl = read_pddl(*self._files.values(), limits=limits, warn=self._warnings.setdefault)
        glosses = {os.path.basename(each.name): glosses_in(each) for each in self._files.values()}
        self._glosses = {name: program for name, program in glosses.items() if program}
        self._translation = translation = Translation(self.pddl)
        # The goal could then hold without her knowing it.
        self.ends_with_main = not translation.uncertainty.is_certain(self.pddl.goal)
        self._simulator = PddlSimulator(self.pddl)
        self._actions = self._simulator.actions() or [_NOTHING]
        self.action_spec = ActionSpec(map(translation.names.act, self._actions))
        self._sensors = {atom: n for n, atom in enumerate(translation.uncertainty.sensed())}
        self._percepts = [*map(translation.names.atom, self._sensors)]
        self.observation_spec = ObservationSpec([len(self._sensors)], self._decode)
        self.reset(0)

    def reset(self, seed: int) -> None:
        self.state = self._simulator.state_of(draw_start(self.pddl, Random(f"pddl {seed}")))
        self._sensed: list[Row] = []
        self._blunder = ""

    def equip(self, mind: Mind, actor: str) -> None:
        for message, place in self._warnings.items():
            Driver(mind).hint(message, place)
        self._translation.tell(mind)
        for name, program in self._glosses.items():
            Driver(mind).run_text(program, name)

    def observe(self, actor: str) -> Observation:
        """1 for an atom just sensed to be true, -1 for one sensed to be false, and otherwise 0."""
        observation = np.zeros(len(self._sensors), dtype=np.int8)
        for atom in self._sensed:
            observation[self._sensors[atom]] = 1 if atom in self.state else -1
        return observation

    def _decode(self, observation: Observation) -> list[Term]:
        sensed = [(self._percepts[n], observation[n]) for n in np.flatnonzero(observation)]
        return [atom if sign > 0 else negate(atom) for atom, sign in sensed]

    def step(self, actor: str, action: int) -> float:
        simulator, row = self._simulator, self._actions[action]
        try:
            cost, self.state = simulator.cost(row), simulator.after(self.state, row)
        except InapplicableError as error:
            self._sensed, self._blunder = [], error.message
            return 0.0
        self._sensed = simulator.sensed(row)
        return -float(cost)

    def is_done(self, actor: str) -> bool:
        is_won = not self.ends_with_main and self._simulator.is_goal(self.state)
        return is_won or bool(self._blunder)

    def outcome(self) -> str:
        if self._blunder:
            return "invalid"
        return "solved" if self._simulator.is_goal(self.state) else "unsolved"

    def has_failed(self) -> bool:
        return self.outcome() != "solved"

    def epilogue(self) -> str:
        return self._blunder and f"The game is lost: {self._blunder}."

    def spell(self, act: Compound) -> str:
        return written(self._translation.names.action(act))

    def options(self) -> dict[str, Any]:
        return {
            role: {"name": os.path.basename(file.name), "text": file.text}
            for role, file in self._files.items()
        }


def _file(role: str, given: object, limits: Limits) -> PddlFile:
    match given:
        case {"name": str(name), "text": str(text)}:
            return PddlFile(name, text)
        case str() | Path() | int():
            return open_pddl(str(given), limits)
    raise InputError(f"the option {role} takes the name of a file")
