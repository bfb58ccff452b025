"""Whole games of the Wumpus World, loading the agent included."""

from __future__ import annotations

import gc
import json
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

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
RELEASE = "108e3f7"
_IN_RELEASE = """
import json, sys
from benchmarks.games import GAMES, _play
_play(sys.argv[1], range(1000, 1005))
print(json.dumps(_play(sys.argv[1], range(GAMES))))
"""


def _game(agent: str, seed: int, size: int = 4, pits: float = 0.2) -> Episode:
    world = WumpusWorld(size=size, pits=pits)
    return Episode(world, find_agent(world, agent), seed=seed, narration="quiet")


def _play(agent: str, seeds: range) -> Figures:
    def play() -> None:
        for seed in seeds:
            _game(agent, seed).play()
            # As in `evaluate`, each game pays for collecting its own mind.
            gc.collect(1)

    return timed(play, len(seeds))


def whole(agent: str) -> Figures:
    _play(agent, range(1000, 1005))
    return _play(agent, range(GAMES))


def released(agent: str) -> Figures:
    """The same games as the released commit plays them, by its own benchmark."""
    with TemporaryDirectory() as folder:
        archive = _output(["git", "archive", RELEASE], Path(__file__).parents[1])
        subprocess.run(["tar", "x"], input=archive, cwd=folder, check=True)
        figures: Figures = json.loads(_output([sys.executable, "-c", _IN_RELEASE, agent], folder))
    return figures


def _output(command: list[str], folder: Path | str) -> bytes:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def against_regrounding(agent: str) -> Figures:
    """The baseline is clingo's time alone on the compiled program, once for each set of
    hypotheses that the game passes through. Writing that program out is not counted."""
    figures = whole(agent)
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
