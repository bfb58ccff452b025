"""Record the transcripts in this folder again: `make transcripts`.

Each keeps its seed if the game still shows what README.md says of it, or takes the first that does.
"""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from acting.events import Json
from acting.transcripts.logbook import Logbook
from acting.transcripts.writer import as_line
from acting.worlds import Episode
from domains.registry import find_agent, make_world
from kr.files import write_atomically
from thinkaloud.session.recording import recorder_of

HERE = Path(__file__).parent
MOST_ACTIONS = 40


class Run:
    def __init__(self, events: list[Json]) -> None:
        self.events = events
        self.outcome, self.score = events[-1]["outcome"], events[-1]["score"]
        self.actions = [step["action"] for step in self.all("step")]

    def all(self, kind: str) -> list[Json]:
        return [event for event in self.events if event["event"] == kind]

    def believed(self, pattern: str) -> list[Json]:
        gained = (each for event in self.all("beliefs") for each in event.get("gained", ()))
        return [belief for belief in gained if re.fullmatch(pattern, belief["formula"])]

    def did(self, act: str) -> bool:
        """Whether an act of this name led to some action."""
        return any(
            link.startswith(f"{act}(") for step in self.all("step") for link in step["chain"]
        )

    def said(self, pattern: str) -> bool:
        return any(re.search(pattern, event["text"]) for event in self.all("say"))


def is_published(run: Run) -> bool:
    return (run.outcome, run.score) == ("gold", 966) and run.did("risky-move")


def is_kill(run: Run) -> bool:
    located = run.believed(r"Holds\(.*, wumpus\)")
    return run.outcome == "gold" and bool(located and run.believed(r"Dead\(wumpus\)"))


def is_death(run: Run) -> bool:
    last_chain = " ".join(run.all("step")[-1]["chain"])
    return run.outcome == "died" and len(run.actions) > 10 and "risky-move" in last_chain


def is_weighed_risk(run: Run) -> bool:
    dared = run.said(r"\d% chance of a pit")
    return run.outcome == "gold" and dared and len(run.actions) > 15 and "shoot" not in run.actions


def is_recovery(run: Run) -> bool:
    dropped = (each for event in run.all("beliefs") for each in event.get("dropped", ()))
    acquitted = any(re.fullmatch(r"Holds\(.*, (pit|wumpus)\)", each["formula"]) for each in dropped)
    return run.outcome == "gold" and 1 <= len(run.all("revision")) <= 2 and acquitted


def is_teamwork(run: Run) -> bool:
    accused = run.said("bravo was wrong")
    doubted = [event for event in run.all("revision") if event["actor"] == "alfa"]
    return run.outcome == "gold" and len(run.actions) > 15 and bool(doubted) and accused


def is_misheard(run: Run) -> bool:
    both = run.believed(r"Growl\(\d+, left\)") and run.believed(r"Growl\(\d+, right\)")
    return run.outcome == "treasure" and bool(both) and len(run.actions) < 8


def is_rebuilding(run: Run) -> bool:
    return run.outcome == "built" and run.said("in the way") and len(run.actions) > 8


class Showcase(NamedTuple):
    shows: Callable[[Run], bool]
    world: str
    agent: str | None
    options: dict[str, Any]
    narration: str = "beliefs"
    seeds: Iterable[int] = range(2000)


_makefile = (HERE.parent / "Makefile").read_text(encoding="utf-8")
DEMO_SEEDS = [int(seed) for seed in re.findall(r"--cave nrac05 --seed (\d+)", _makefile)]

SHOWCASES = {
    "published": Showcase(is_published, "wumpus", "cassie", {"cave": "nrac05"}, seeds=DEMO_SEEDS),
    "kill": Showcase(is_kill, "wumpus", "cassie", {}, "reasons"),
    "death": Showcase(is_death, "wumpus", "cassie", {}),
    "risk": Showcase(is_weighed_risk, "wumpus", "scout", {}),
    "noise": Showcase(is_recovery, "wumpus", "cassie", {"noise": 0.05}),
    "team": Showcase(is_teamwork, "wumpus", None, {"team": 2, "faulty": ["bravo"], "noise": 0.1}),
    "tiger": Showcase(is_misheard, "tiger", None, {}),
    "blocks": Showcase(is_rebuilding, "blocks", None, {}),
}


def lines_of(showcase: Showcase, seed: int) -> list[Json] | None:
    """The transcript of this seed's game, unless that is too long to sit through."""
    world = make_world(showcase.world, **showcase.options)
    agent = find_agent(world, showcase.agent) if showcase.agent else None
    episode = Episode(world, agent, seed=seed, narration=showcase.narration)
    lines: list[Json] = []
    recorder = recorder_of(Logbook(episode), lines.append)
    while (stepped := episode.step()) is not None:
        if stepped.number > MOST_ACTIONS:
            return None
    recorder.close()
    return lines


def record(name: str) -> None:
    showcase, path = SHOWCASES[name], HERE / f"{name}.jsonl"
    last = re.findall(r'"seed":(\d+)', path.read_text() if path.exists() else "")[:1]
    for seed in sorted(showcase.seeds, key=lambda seed: [str(seed)] != last):
        lines = lines_of(showcase, seed)
        if lines and showcase.shows(Run(lines[1:])):
            write_atomically(path, "".join(f"{as_line(x)}\n" for x in lines))
            print(f"{name}.jsonl: seed {seed}")
            return
    sys.exit(f"{name}.jsonl: no seed gives a game that passes {showcase.shows.__name__}")


if __name__ == "__main__":
    for each in sys.argv[1:] or SHOWCASES:
        record(each)
