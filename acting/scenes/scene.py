"""A scene as neutral data, which is all that the terminal and the viewer know of a world."""

from __future__ import annotations

from dataclasses import dataclass, field, fields

from acting.events import Json


@dataclass
class Scene:
    """Its parts are those of a transcript's `scene` event, and none is ever changed in place."""

    #: By name. Each has an `x` and a `y`, even in a graph.
    places: dict[str, Json] = field(default_factory=dict)
    agents: list[Json] = field(default_factory=list)
    links: list[Json] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    #: What the signs mean.
    key: list[Json] = field(default_factory=list)
    #: The place to keep in view if there is no agent: where something last changed.
    focus: str | None = None

    def centre(self, actor: str | None = None) -> Json | None:
        """The place of this actor, or else of any, or else the focus."""
        agents = sorted(self.agents, key=lambda agent: agent["name"] != actor)
        return self.places.get(agents[0]["place"] if agents else self.focus or "")

    def changes_since(self, old: Scene) -> Json:
        """The fields of a `scene` event. All but `places` and `gone` replace what was there."""
        before = old.places.get
        listed = {
            "places": [
                place
                for name, place in self.places.items()
                if place is not before(name) and place != before(name)
            ],
            "gone": sorted(old.places.keys() - self.places.keys()),
        }
        rest = {name: new for name in WHOLES if (new := getattr(self, name)) != getattr(old, name)}
        return {name: each for name, each in listed.items() if each} | rest


WHOLES = tuple(each.name for each in fields(Scene))[1:]
