"""Games of the shipped agents, with what a test needs to see of them."""

from acting.events import Believed, Said
from acting.worlds.episode import Episode
from domains.wumpus.world import AGENTS, WumpusWorld
from kr.terms import split_sign


class Game:
    """A game played to its end. `path` lists the rooms entered, and `said` the narration."""

    def __init__(self, agent, cave=None, seed=0, narration="beliefs", audit=False, **options):
        self.world = WumpusWorld(cave, **options)
        program = AGENTS / f"{agent}.snlog" if isinstance(agent, str) else agent
        episode = Episode(self.world, program, seed=seed, narration=narration)
        self.said, self.path, self.audited = [], [(0, 0)], []
        episode.subscribe(lambda _, event: self.said.append(event.text), Said)
        if audit:
            episode.subscribe(lambda _, event: self._audit(event.term), Believed)
        while episode.step():
            if (room := self.world.locate("agent")) != self.path[-1]:
                self.path.append(room)
        self.mind, ending = episode.mind, episode.ending()
        self.score, self.outcome, self.actions = ending.score, ending.outcome, ending.actions

    def _audit(self, belief):
        """Note whether a belief about the cave is true of it, at the moment it is formed."""
        atom, affirmed = split_sign(belief)
        cave = self.world.cave
        match atom:
            case ("Holds", ("cell", x, y), thing):
                truth = thing in cave.contents((x, y))
            case ("Safe", ("cell", x, y)):
                eaten = cave.wumpus == (x, y) and not self.world.wumpus_dead
                truth = not cave.has_pit((x, y)) and not eaten
            case ("Wall" | "Room" as kind, ("cell", x, y)):
                truth = ((x, y) in cave) == (kind == "Room")
            case _:
                return
        self.audited.append((belief, truth == affirmed))

    @property
    def false_beliefs(self):
        return [belief for belief, is_true in self.audited if not is_true]

    def lines_with(self, words):
        return [line for line in self.said if words in line]
