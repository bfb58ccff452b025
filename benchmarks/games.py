"""Whole games of the Wumpus World, loading the agent included."""

from __future__ import annotations

from functools import partial

from acting.driver import Driver
from acting.worlds import Episode
from benchmarks.peers.asp import solve
from benchmarks.table import Figures
from benchmarks.timing import timed
from domains.registry import find_agent
from domains.wumpus.world import WumpusWorld
from thinkaloud import Acted, Perceived

GAMES = 30
# Grounds only the atoms that the rules reach, which is the cheaper way to run the program.
ON_DEMAND = ("--const", "everything=0")


def _game(agent: str, seed: int, size: int = 4, pits: float = 0.2) -> Episode:
    world = WumpusWorld(size=size, pits=pits)
    return Episode(world, find_agent(world, agent), seed=seed, narration="quiet")


def _play(agent: str, seeds: range) -> Figures:
    return timed(lambda: [_game(agent, seed).play() for seed in seeds], len(seeds))


def against_regrounding(agent: str) -> Figures:
    """The baseline is clingo's time alone on the compiled program, once for each set of
    hypotheses that the game passes through. Writing that program out is not counted."""
    _play(agent, range(1000, 1005))
    figures = _play(agent, range(GAMES))
    programs = [program for seed in range(GAMES) for program in _programs(_game(agent, seed))]
    baseline = timed(lambda: [solve(program, True, ON_DEMAND) for program in programs], GAMES)
    return figures | {"baseline seconds": baseline["seconds"]}


def _programs(game: Episode) -> list[str]:
    programs: list[str] = []

    def snapshot(_actor: str, _event: object) -> None:
        text = Driver(game.mind).as_clingo()
        if text not in programs[-1:]:
            programs.append(text)

    game.start()
    game.subscribe(snapshot, Acted, Perceived)
    game.play()
    return programs


def exploring(size: int, games: int) -> Figures:
    """Time for one action, loading aside, over the first caves in which she explores at all."""
    _play("scout", range(1000, 1005))
    seconds, actions, seed = 0.0, 0, 0
    while games:
        game = _game("scout", seed, size, pits=0.02)
        game.start()
        spent = timed(game.play)["seconds"]
        seed += 1
        if (done := len(game.ending().actions)) >= size * size // 4:
            seconds, actions, games = seconds + spent, actions + done, games - 1
    return {"seconds": seconds / actions}


def series() -> Figures:
    """The same twenty games, played after ten others and again after a thousand."""
    sample = partial(_play, "cassie", range(5000, 5020))
    _play("cassie", range(10))
    early = sample()
    _play("cassie", range(10, 980))
    return sample() | {f"baseline {name}": value for name, value in early.items()}
