"""The scenes of one game: as each actor believes it to be, and as it is."""

from __future__ import annotations

from acting.driver import Driver
from acting.events import Json
from acting.mind import Mind
from acting.scenes.painter import Painter
from acting.scenes.scene import Scene
from acting.shapes import read_scene
from acting.worlds.specs import read_facts
from acting.worlds.world import World, WorldError, blamed_on_world
from acting.worlds.world_spec import WorldSpec
from kr.errors import ThinkaloudError
from kr.statements import Draw
from kr.terms import Term


class Studio:
    """A mind's own `draw` statements come before its world's. With no world, they are all."""

    def __init__(self, world: World | None = None, spec: WorldSpec | None = None) -> None:
        self._world, self._spec = world, spec
        self.of_world = read_scene(spec.scene) if spec else []
        self._painters: dict[str | None, Painter] = {}
        self._facts: dict[Term, None] = {}
        self._real: Mind | None = None
        self.icons: Json = dict(spec.icons) if spec else {}
        self.has_truth = bool(spec and spec.truth)

    def drawings(self, mind: Mind) -> list[Draw]:
        return [*Driver(mind).drawings(), *self.of_world]

    def painter(self, actor: str) -> Painter:
        return self._painters.setdefault(actor, Painter(actor))

    def believed(self, actor: str, mind: Mind) -> Scene:
        return self.painter(actor).paint(mind, self.drawings(mind))

    def real(self, mind: Mind) -> Scene:
        """The same statements as draw this mind, put to one that holds the true facts alone."""
        world, spec = self._world, self._spec
        if world is None or spec is None or spec.truth is None or not self.drawings(mind):
            return Scene()
        try:
            with blamed_on_world("giving its truth"):
                facts = dict.fromkeys(read_facts(spec.truth(world), "truth"))
            real = self._holding(facts, mind)
        except ThinkaloudError as error:
            self._facts, self._real = {}, None
            cause = "" if isinstance(error, WorldError) else "its truth cannot be believed: "
            return Scene(notes=[f"Cannot draw the world: {cause}{error.message}"])
        painter = self._painters.setdefault(None, Painter(world.actors[0]))
        return painter.paint(real, self.drawings(mind))

    def _holding(self, facts: dict[Term, None], like: Mind) -> Mind:
        if self._real is None:
            self._real = Mind(limits=Driver(like).limits)
        driver = Driver(self._real)
        driver.retract(fact for fact in self._facts if fact not in facts)
        driver.tell(fact for fact in facts if fact not in self._facts)
        self._facts = facts
        return self._real
