"""One game: a mind for each actor of a world, taking turns. Every command plays through this."""

from __future__ import annotations

import math
import os
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from acting.displayed import Displayed
from acting.driver import Driver, Run
from acting.events import NARRATION, Event, Listeners
from acting.mind import Mind
from acting.worlds.agent import Actor
from acting.worlds.events import Ending, Stepped
from acting.worlds.loading import Loading
from acting.worlds.mind_model import FinishedError, MindModel
from acting.worlds.program import Program
from acting.worlds.slips import vet_episode
from acting.worlds.world import World, WorldError, blamed_on_world
from acting.worlds.world_spec import require_specs, spec_of
from kr.errors import InputError
from kr.limits import Limits
from kr.terms import Term

MAX_ACTIONS = 10_000
_APART = 1 << 128

Listener = Callable[[str, Any], object]


@dataclass(slots=True)
class _Player:
    actor: Actor
    model: MindModel
    finished: bool = False


class Episode(Displayed):
    """Each mind loads `agent`, is told its briefing, perceives, and performs `main()`.

    `play` runs the game to its end, and `step` one action at a time. Between steps the minds may
    be questioned or changed, and an act that they are asked to `perform` is done in the world.
    """

    def __init__(
        self,
        world: World,
        agent: str | os.PathLike[str] | Program | None = None,
        *,
        seed: int = 0,
        max_actions: int | None = None,
        narration: str = "beliefs",
        limits: Limits | None = None,
    ) -> None:
        vet_episode(world, agent)
        agent = agent or world.default_agent
        if agent is None:
            raise InputError(
                "this world has no agent of its own; name a program with --agent FILE, "
                "or give its WorldSpec some agents"
            )
        if narration not in NARRATION:
            raise InputError(f"narration is one of {', '.join(NARRATION)}, not {narration!r}")
        self.world = world
        self.seed = seed
        self.max_actions = MAX_ACTIONS if max_actions is None else max_actions
        self.narration = narration
        self.scores = dict.fromkeys(world.actors, 0.0)
        self._agent = agent
        self._limits = limits
        self._subscriptions: list[tuple[Listener, tuple[type[Event], ...]]] = []
        self._listeners = {name: Listeners() for name in world.actors}
        self._players: list[_Player] = []
        self._steps: list[tuple[str, Stepped]] = []
        self._turn = 0
        # Acts that the world refused count too, or retrying one would never end.
        self._attempts = 0
        self._broken = False
        with blamed_on_world("starting a game"):
            world.reset(seed)
            self._options = world.options()
        require_specs(world, type(world).__name__)

    def describe(self) -> dict[str, Any]:
        """JSON-able settings which, with `program`, give this same game again."""
        return {
            "world": self.world.name,
            "options": self._options,
            "seed": self.seed,
            "max_actions": self.max_actions,
            "narration": self.narration,
        }

    def again(self) -> Episode:
        """The same game, not yet begun, in a copy of the world."""
        return Episode(
            deepcopy(self.world),
            self._agent,
            seed=self.seed,
            max_actions=self.max_actions,
            narration=self.narration,
            limits=self._limits,
        )

    def subscribe(self, callback: Listener, *kinds: type[Event]) -> None:
        """Call back with the actor's name and each event of these kinds, or of all."""
        self._subscriptions.append((callback, kinds))
        for name, listeners in self._listeners.items():
            listeners.add(partial(callback, name), *kinds)
        for player in self._players:
            player.model.mind.subscribe(partial(callback, player.actor.name), *kinds)

    def start(self) -> None:
        """Load the agents and give the first its percepts. Whatever needs this calls it."""
        if self._players:
            return
        world, players = self.world, []
        for name in world.actors:
            make_mind = partial(self._make_mind, name)
            model = MindModel(make_mind, world.observation_spec, world.action_spec)
            players.append(_Player(Actor.of(world, model, name), model))
            serve, tell = partial(self._serve, players[-1]), partial(self._tell, name)
            Driver(model.mind).embody(serve, tell, lambda: len(self._steps))
        self._players = players
        self._begin_turn(0)

    @property
    def has_started(self) -> bool:
        return bool(self._players)

    @property
    def program(self) -> Program:
        """The agent's source, with what it loads."""
        self.start()
        assert isinstance(self._agent, Program)
        return self._agent

    @property
    def minds(self) -> dict[str, Mind]:
        """The mind of each actor."""
        self.start()
        return {player.actor.name: player.model.mind for player in self._players}

    @property
    def actor(self) -> str:
        """Whose turn it is, or was last."""
        return self.world.actors[self._turn]

    @property
    def mind(self) -> Mind:
        """The mind of `actor`."""
        return self.minds[self.actor]

    @property
    def runs(self) -> dict[str, Run]:
        """The `main()` of each actor."""
        self.start()
        return {player.actor.name: player.model.run for player in self._players}

    @property
    def run(self) -> Run:
        """The `main()` of `actor`. When its `step()` gives an act, call this episode's `step`."""
        return self.runs[self.actor]

    @property
    def is_over(self) -> bool:
        self.start()
        spent = self._attempts >= self.max_actions
        return spent or self._broken or not any(map(self._is_playing, self._players))

    def step(self) -> Stepped | None:
        """Think up to the next action that the world accepts, and do it. None when all is over.

        Raises if `main()` fails, after which the episode is over.
        """
        try:
            while not self.is_over:
                stepped = self._take_turn(self._players[self._turn])
                self._begin_turn(self._turn + 1)
                if stepped is not None:
                    return stepped
        except BaseException:
            self._broken = True
            raise
        return None

    def play(self) -> Ending:
        """Step to the end."""
        while self.step() is not None:
            pass
        return self.ending()

    def ending(self) -> Ending:
        """The result as it stands."""
        with blamed_on_world("giving its outcome"):
            outcome = str(self.world.outcome())
            all_done = all(map(self.world.is_done, self.world.actors))
        finished = "world" if self.world.ends_with_main and self._has_finished() else "main"
        spent = "max-actions" if self._attempts >= self.max_actions else finished
        return Ending(
            dict(self.scores),
            outcome,
            [stepped.action for _, stepped in self._steps],
            [name for name, _ in self._steps],
            "error" if self._broken else "world" if all_done else spent,
        )

    def figures(self) -> dict[str, float]:
        """The numbers that the world reports once play has stopped, such as `won`."""
        return spec_of(self.world).figures_of(self.world)

    def _has_finished(self) -> bool:
        return bool(self._players) and all(player.finished for player in self._players)

    def _make_mind(self, name: str) -> Mind:
        world, number = self.world, self.world.actors.index(name)
        library = [Path(world.default_agent).parent] if world.default_agent else []
        # Teammates with one seed would make the same choices, and walk in single file.
        seed = self.seed + (number << 64)
        # With the dice that hid the prize, her first free choice would find it every time.
        seed += 0 if world.salts_seed else _APART
        mind = Mind(seed=seed, limits=self._limits, library=library)
        Driver(mind).narrate(self.narration)
        Driver(mind).start_clock()
        for callback, kinds in self._subscriptions:
            mind.subscribe(partial(callback, name), *kinds)
        loading = Loading(mind)
        with blamed_on_world("preparing a mind"):
            world.equip(mind, name)
        with blamed_on_world("giving its briefing"):
            briefing = spec_of(world).told(world, name)
        self._agent = loading.load(self._agent)
        Driver(mind).tell(briefing)
        return mind

    def _tell(self, speaker: str, formula: Term) -> None:
        for player in self._players:
            if player.actor.name != speaker and self._is_playing(player):
                player.model.inbox.append(("Told", speaker, formula))

    def _is_playing(self, player: _Player) -> bool:
        return not player.finished and not player.actor.is_done(self.world)

    def _begin_turn(self, first: int) -> None:
        """Pass the turn on. Percepts wait for it, since others may change what there is to see."""
        count = len(self._players)
        for turn in range(first, first + count):
            if self._is_playing(self._players[turn % count]):
                self._turn = turn % count
                self._show_world(self._players[self._turn])
                return

    def _show_world(self, player: _Player) -> None:
        if player.model.expects_percepts:
            try:
                player.model.notice(player.actor.pov(self.world))
            except WorldError as error:
                self._fail_act(player, error)

    def _fail_act(self, player: _Player, error: WorldError) -> None:
        if not player.model.is_waiting:
            raise error
        player.model.fail(error.message)

    def _take_turn(self, player: _Player) -> Stepped | None:
        try:
            transition = player.actor.transition(self.world)
        except FinishedError:
            player.finished = True
            return None
        except WorldError as error:
            self._attempts += 1
            self._fail_act(player, error)
            return None
        self._attempts += 1
        if any(map(math.isnan, player.actor.payout)):
            raise WorldError("the world's step() must give a number, not nan")
        for name, share in zip(self.world.actors, player.actor.payout, strict=True):
            self.scores[name] += share
        name, act = player.actor.name, self.world.action_spec.act(transition.action)
        with blamed_on_world("spelling an act"):
            spelling = self.world.spell(act)
        stepped = Stepped(len(self._steps) + 1, act, transition.reward, self.scores[name], spelling)
        self._steps.append((name, stepped))
        self._listeners[name].emit(stepped)
        return stepped

    def _serve(self, player: _Player, run: Run) -> None:
        """Do the external act of a run other than `main()`, such as that of a `perform`."""
        if player.actor.is_done(self.world) or self._attempts >= self.max_actions:
            run.fail("the game is over")
            return
        main, player.model.run = player.model.run, run
        try:
            self._take_turn(player)
            if not player.actor.is_done(self.world):
                self._show_world(player)
        finally:
            player.model.run = main
        # If that ended the game of the actor whose turn it was, the turn must pass on.
        self._begin_turn(self._turn)
