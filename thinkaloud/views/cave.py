"""A Wumpus game in a terminal: narration beside a map of the cave as the agent believes it."""

from __future__ import annotations

from acting.events import Event, Failed, Said
from acting.worlds.episode import Episode
from acting.worlds.events import Stepped
from domains.wumpus.beliefs import believed_picture
from domains.wumpus.picture import Picture, real_picture
from domains.wumpus.world import WumpusWorld
from thinkaloud.session.events import GameOver
from thinkaloud.views.lines import LineView, deed
from thinkaloud.views.maps import MAP_KEY, REAL_CAVE, print_beside
from thinkaloud.views.output import Output


class CaveView(LineView):
    """Frames that scroll: what was said, then what was done, beside the map as it was between."""

    def __init__(self, episode: Episode, output: Output) -> None:
        super().__init__(output)
        self._episode = episode
        self._actor: str | None = None
        self._said: list[str] = []
        self._deeds: list[str] = []
        self._picture: Picture | None = None
        self._has_shown_key = False

    def _show_of_actor(self, event: Event, actor: str | None) -> None:
        if not isinstance(event, Said | Stepped | Failed):
            self.output.event(event)
            return
        if self._episode.narration == "quiet":
            return
        if actor != self._actor or (self._deeds and not isinstance(event, Stepped)):
            self._show_frame()
        self._actor = actor
        if not isinstance(event, Stepped):
            self._said.append(event.text if isinstance(event, Said) else f"> {deed(event)}")
            return
        self._deeds.append(event.action)
        has_moved = event.action == "forward"
        if self._picture is None and (self._said or has_moved):
            # The mind hears of a step only afterwards, so this is the map on which she chose it.
            name = actor or self._episode.actor
            self._picture = believed_picture(self._episode.minds[name], name)
        if has_moved:
            self._show_frame()

    def flush(self) -> None:
        super().flush()
        self._show_frame()

    def _show_frame(self) -> None:
        text = [(line, "") for line in self._said]
        text += [(f"> {', '.join(self._deeds)}", "dim")] if self._deeds else []
        picture, self._said, self._deeds, self._picture = self._picture, [], [], None
        if text and not self._has_shown_key:
            self._has_shown_key = True
            print_beside(None, [(f"The map shows what she believes: {MAP_KEY}.", "dim")])
        if text:
            heading = [(self._actor, "bold")] if self._actor else []
            print_beside(picture, [*heading, *text])

    def _show_ending(self, over: GameOver) -> None:
        assert isinstance(self._episode.world, WumpusWorld)
        if self._episode.narration != "quiet":
            print_beside(real_picture(self._episode.world), [(REAL_CAVE, "")])
        super()._show_ending(over)
