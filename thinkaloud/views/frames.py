"""A game in a terminal: narration beside the scene as the agent believes it to be."""

from __future__ import annotations

from acting.events import Event, Failed, Said
from acting.scenes.scene import Scene
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from thinkaloud.session.drawing import studio_for
from thinkaloud.session.events import GameOver
from thinkaloud.views.lines import LineView, deed
from thinkaloud.views.maps import AS_IT_IS, key_line, print_beside
from thinkaloud.views.output import Output


class FrameView(LineView):
    """Frames that scroll: what was said, then what was done, beside the map as it was between."""

    def __init__(self, episode: Episode, output: Output) -> None:
        super().__init__(output)
        self._episode = episode
        self._studio = studio_for(episode)
        self._actor: str | None = None
        self._said: list[str] = []
        self._deeds: list[str] = []
        self._scene: Scene | None = None
        self._told: set[str] = set()

    def _show_of_actor(self, event: Event, actor: str | None) -> None:
        if not self._has_scene():
            super()._show_of_actor(event, actor)
            return
        if not isinstance(event, Said | Stepped | Failed):
            self.output.event(event)
            return
        if actor != self._actor or (self._deeds and not isinstance(event, Stepped)):
            self._show_frame()
        self._actor = actor
        if not isinstance(event, Stepped):
            self._said.append(event.text if isinstance(event, Said) else f"> {deed(event)}")
            return
        # The mind hears of a step only afterwards, so this is the scene in which she chose it.
        name = actor or self._episode.actor
        scene = self._studio.believed(name, self._episode.minds[name])
        if self._scene and _outline(scene) != _outline(self._scene):
            self._show_frame()
        self._scene = self._scene or scene
        self._deeds.append(event.action)

    def flush(self) -> None:
        super().flush()
        self._show_frame()

    def _has_scene(self) -> bool:
        episode, studio = self._episode, self._studio
        return bool(studio.drawings(episode.mind) if episode.has_started else studio.of_world)

    def _show_frame(self) -> None:
        text = [(line, "") for line in self._said]
        text += [(f"> {', '.join(self._deeds)}", "dim")] if self._deeds else []
        scene, self._said, self._deeds, self._scene = self._scene, [], [], None
        if scene and (key := key_line(scene)) and key not in self._told:
            self._told.add(key)
            print_beside(None, [(f"The map shows what she believes: {key}.", "dim")])
        if text:
            heading = [(self._actor, "bold")] if self._actor else []
            notes = [(" ".join(scene.notes), "dim")] if scene else []
            print_beside(scene, [*heading, *text, *notes])

    def _show_ending(self, over: GameOver) -> None:
        if self._has_scene() and self._studio.has_truth:
            real = self._studio.real(self._episode.mind)
            print_beside(real, [(AS_IT_IS, ""), (" ".join(real.notes), "dim")])
        super()._show_ending(over)


def _outline(scene: Scene) -> object:
    """All but which way anybody faces, since a turn is not worth a frame."""
    return scene.places, scene.links, [agent["place"] for agent in scene.agents]
