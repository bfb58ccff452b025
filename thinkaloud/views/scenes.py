"""A scene as lines of text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby
from math import ceil

from rich.cells import cell_len

from acting.events import Json
from acting.scenes.scene import Scene
from thinkaloud.views.output import printable

#: Some text, and its colour, or "agent" or "axis".
Span = tuple[str, str]

_ARROWS = {"north": "^", "east": ">", "south": "v", "west": "<", None: "@"}
# The room that a place on a grid gets, if the grid can spare it: enough for "20%".
_USUAL_ROOM = 3
_LONGEST_LABEL = 20
_MOST_LINKS_LISTED = 12


def scene_lines(
    scene: Scene, columns: int, rows: int, actor: str | None = None
) -> list[list[Span]]:
    """The scene within about this many columns and rows, cropped round the actor if need be."""
    drawing = _Drawing(scene, scene.centre(actor))
    numbered = [each for each in scene.places.values() if "title" not in each]
    named = [each for each in scene.places.values() if "title" in each]
    lines = drawing.block(numbered, columns, rows)
    lines += [[]] * bool(lines and named) + drawing.block(named, columns, rows)
    rest = drawing.links_left_out()
    if (more := len(rest) - _MOST_LINKS_LISTED) > 0:
        rest[_MOST_LINKS_LISTED:] = [f"and {more:,} more links"]
    return lines + [[(_one_line(text)[:columns], "grey")] for text in rest]


def key_of(scene: Scene) -> list[str]:
    """Each sign with its meaning."""
    return [_one_line(f"{each['sign']} {each['name']}") for each in scene.key if each["sign"]]


def text_of(line: Iterable[Span]) -> str:
    return "".join(text for text, _ in line).rstrip()


def width_of(line: Iterable[Span]) -> int:
    return sum(cell_len(text) for text, _ in line)


class _Drawing:
    def __init__(self, scene: Scene, centre: Json | None) -> None:
        self._scene, self._centre = scene, centre
        self._links = {(each["from"], each["to"]): each for each in scene.links}
        self._drawn: set[tuple[str, str]] = set()
        self._shown: set[str] = set()
        self._arrows: dict[str, list[Span]] = {}
        for agent in scene.agents:
            arrow = _ARROWS[agent.get("facing")], "agent"
            self._arrows.setdefault(agent["place"], []).append(arrow)

    def block(self, places: Sequence[Json], columns: int, rows: int) -> list[list[Span]]:
        if not places:
            return []
        is_grid = "title" not in places[0]
        centre = self._centre if self._centre in places else places[0]
        assert centre is not None
        every_x = [x for each in places for x in (each["x"], each["x"] + each.get("width", 1) - 1)]
        every_y = [each["y"] for each in places]
        margin = 1 + max(2, len(str(min(every_y))), len(str(max(every_y)))) if is_grid else 0
        room = self._room(places, (columns - margin) // (max(every_x) - min(every_x) + 1) - 1)
        gap = 1 if is_grid or not self._links else 3
        xs = _window(every_x, centre["x"], max(1, (columns - margin) // (room + gap)))
        within = [each for each in places if xs.start - each.get("width", 1) < each["x"] < xs.stop]
        most = max(1, (rows + 1) // 2 if self._links else rows)
        ys = _window([each["y"] for each in within] or [centre["y"]], centre["y"], most)
        at = {(max(each["x"], xs.start), each["y"]): each for each in within if each["y"] in ys}
        self._shown.update(each["name"] for each in at.values())
        lines = [[(" " * margin + _axis(xs, room), "axis")]] if is_grid else []
        for y in ys:
            line, under = [(f"{y:>{margin - 1}} " * is_grid, "axis")], " " * margin
            x = xs.start
            while x < xs.stop:
                place = at.get((x, y))
                span = min(place["x"] + place.get("width", 1), xs.stop) - x if place else 1
                width = span * (room + gap) - gap
                across = self._joint(place, at.get((x + span, y)), "-><")
                line += [
                    *self._cell(place, width),
                    (across.center(gap, "-" * (across != " ") or " "), "grey"),
                ]
                under += self._joint(place, at.get((x, y + 1)), "|v^").center(width) + " " * gap
                x += span
            lines += [line, [(under, "grey")]] if self._links and y != ys[-1] else [line]
        return lines

    def links_left_out(self) -> list[str]:
        """Those from a place in view that have words, or that no single sign could show."""
        told = []
        for (one, other), link in self._links.items():
            back = self._links.get((other, one))
            is_mutual = back is not None and back.get("text") == link.get("text")
            is_plain = (one, other) in self._drawn and "text" not in link
            if is_plain or not {one, other} <= self._shown or (is_mutual and other < one):
                continue
            ends = (str(self._scene.places[end].get("title", end)) for end in (one, other))
            words = f": {link['text']}" if "text" in link else ""
            told.append((" - " if is_mutual else " -> ").join(ends) + words)
        return told

    def _room(self, places: Sequence[Json], spare: int) -> int:
        """The width of a cell. On a crowded grid, chances and badges give way."""
        if "title" in places[0]:
            return max(map(self._room_for_named, places))
        needed = max(width_of(self._signs(each, 0)) for each in places)
        return max(1, needed, min(_USUAL_ROOM, spare) if spare >= needed else _USUAL_ROOM)

    def _room_for_named(self, place: Json) -> int:
        """Its signs and two edges, shared among the cells that it spans."""
        inside = max(_USUAL_ROOM, width_of(self._signs(place, 0)))
        return ceil((inside + 2) / int(place.get("width", 1)))

    def _signs(self, place: Json, room: int) -> list[Span]:
        """All that must be shown of a place, and as much more as there is room for."""
        layers = {k: list(v) for k, v in groupby(place.get("marks", ()), lambda mark: mark["kind"])}

        def spans(*kinds: str) -> list[Span]:
            marks = (mark for kind in kinds for mark in layers.get(kind, ()))
            return [
                (_one_line(m.get("sign", ""))[:_LONGEST_LABEL], m.get("colour", "")) for m in marks
            ]

        signs = self._arrows.get(place["name"], []) + spans("mark", "label")
        odds = [percent(each.get("chance", 0)) for each in layers.get("chance", ())]
        if "title" in place:
            title = _one_line(place["title"])[:_LONGEST_LABEL], ""
            words = [title, *(signs or spans("ground")), *spans("badge"), *((p, "") for p in odds)]
            return [span for word in words if word[0] for span in ((" ", ""), word)][1:]
        if not signs and odds and room >= _USUAL_ROOM - 1:
            return [(max(odds, key=lambda text: int(text[:-1]))[:room], "")]
        signs = signs or spans("ground") or [(".", "grey")]
        for badge in spans("badge"):
            signs += [badge] * (width_of([*signs, badge]) <= room)
        return signs

    def _cell(self, place: Json | None, width: int) -> list[Span]:
        if place is None:
            return [(" " * width, "")]
        edges = ("[", "]") if "title" in place else ("", "")
        signs = self._signs(place, width)
        spare = max(0, width - width_of(signs) - 2 * len(edges[0]))
        before, after = " " * (-(-spare // 2)), " " * (spare // 2)
        if "title" in place:
            before, after = after, before
        return [(edges[0] + before, "grey"), *signs, (after + edges[1], "grey")]

    def _joint(self, one: Json | None, other: Json | None, signs: str) -> str:
        """The sign between two neighbours: for a link both ways, onward, or back."""
        if one is None or other is None:
            return " "
        ways = (one["name"], other["name"]), (other["name"], one["name"])
        self._drawn.update(ways)
        onward, back = (way in self._links for way in ways)
        return signs[0] if onward and back else signs[1] if onward else signs[2] if back else " "


def percent(chance: float) -> str:
    """Never 0% or 100%, which would claim to know."""
    return f"{min(99, max(1, int(chance * 100 + 0.5)))}%"


def _axis(xs: range, room: int) -> str:
    """Where the numbers would run together, only some are given."""
    every = -(-(1 + max(len(str(xs[0])), len(str(xs[-1])))) // (room + 1))
    step = (room + 1) * every
    return "".join(f"{x:^{room + 1}}".ljust(step) for x in xs[::every]).rstrip()


def _window(values: list[int], centre: int, most: int) -> range:
    first, last = min(values), max(values)
    start = max(first, min(centre - most // 2, last - most + 1))
    return range(start, min(last + 1, start + most))


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())
