"""Keeping one mind's scene current. It only asks questions, so it changes nothing in a run."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice
from operator import attrgetter

from acting.driver import Driver
from acting.events import Json
from acting.mind import Mind
from acting.scenes.layout import arranged, distance, spot_of
from acting.scenes.scene import Scene
from acting.scenes.strokes import MOST_PLACES, Stroke, plain_text, stroke_of, style_of
from acting.shapes import MARKS
from kr.errors import LimitError, ThinkaloudError
from kr.matching import is_ground
from kr.statements import Draw
from kr.syntax import show
from kr.terms import GROUP, Term, free_variables, row_of, sort_key

#: Only so many chances are worked out, those nearest to the agent or to the last change.
MOST_CHANCES = 24
_LAYERS = ("mark", "label", "chance", "ground", "badge")
_IN_ORDER = attrgetter("order")


class Painter:
    """Every condition is asked each time, but only the places whose answers differ are redone."""

    def __init__(self, actor: str) -> None:
        self._actor = actor
        self._begin([])

    def _begin(self, drawings: Sequence[Draw]) -> None:
        self.drawings = list(drawings)
        #: Where the agent is, or else the last change.
        self.centre: Term | None = None
        self._new_places: dict[Term, None] = {}
        self._answers: list[dict[tuple[Term | None, ...], Stroke]] = [{} for _ in drawings]
        self._at: defaultdict[Term, dict[int, Stroke]] = defaultdict(dict)
        self._chances: dict[int, tuple[Stroke, float]] = {}
        self._grid: dict[str, Json] = {}
        self._named: dict[Term, None] = {}
        self._key: dict[str, Json] = {}
        self._focus: Term | None = None
        for kind, _place, *style in (row_of(each.shape) for each in drawings):
            if kind in MARKS and is_ground((GROUP, *style)):
                self._explain(style_of(kind, *style))

    def paint(self, mind: Mind, drawings: Sequence[Draw]) -> Scene:
        """A statement that cannot be drawn leaves a note in the scene, and stops nothing."""
        if drawings != self.drawings:
            self._begin(drawings)
        driver, faults = Driver(mind), []
        touched: dict[Term, None] = {}
        for number, drawing in enumerate(drawings):
            try:
                touched |= self._ask(number, driver)
            except ThinkaloudError as error:
                cause = error.message.partition("\n")[0]
                faults.append(f"Cannot draw {show(drawing.shape)}: {cause}")
        agents = self._agents()
        if touched:
            self._focus = _middle_of([place for place in touched if self._at[place]])
        self.centre = agents[0].places[0] if agents else self._focus
        touched |= self._weigh(driver)
        for place in sorted(touched, key=sort_key):
            self._redo(place)
        links = self._strokes("link")
        return Scene(
            self._grid | self._arrange(links),
            [{"name": self._actor} | each.data for each in agents],
            [each.data for each in links],
            [*dict.fromkeys(each.data["text"] for each in self._strokes("note")), *faults],
            list(self._key.values()),
            None if agents or self._focus is None else show(self._focus),
        )

    def take_new_places(self) -> list[Term]:
        """Those that have come into the scene since this was last called."""
        places, self._new_places = self._new_places, {}
        return sorted(places, key=sort_key)

    def chances(self) -> list[tuple[Term, Term, float]]:
        """The place, the formula and the figure of each that is drawn, the nearest first."""
        drawn = self._chances.values()
        return [(each.places[0], each.subject, chance) for each, chance in drawn if each.subject]

    def _ask(self, number: int, driver: Driver) -> dict[Term, None]:
        """Bring one statement's strokes up to date, and give the places that this touches."""
        drawing, old = self.drawings[number], self._answers[number]
        condition = drawing.range
        names = [] if condition is None else free_variables(condition)
        found = [{}] if condition is None else islice(driver.solve(condition), 4 * MOST_PLACES)
        rows = {tuple(map(each.get, names)): each for each in found}
        gained = {row: stroke_of(number, drawing, rows[row]) for row in rows.keys() - old.keys()}
        lost = [old.pop(row) for row in old.keys() - rows.keys()]
        old |= gained
        for stroke in lost:
            for place in stroke.places:
                self._at[place].pop(id(stroke), None)
        for stroke in gained.values():
            for place in stroke.places:
                if place not in self._at:
                    self._new_places[place] = None
                self._at[place][id(stroke)] = stroke
        return {place: None for each in (*lost, *gained.values()) for place in each.places}

    def _strokes(self, kind: str) -> list[Stroke]:
        pairs = zip(self.drawings, self._answers, strict=True)
        kept = (answers for drawing, answers in pairs if row_of(drawing.shape)[0] == kind)
        return sorted((each for answers in kept for each in answers.values()), key=_IN_ORDER)

    def _agents(self) -> list[Stroke]:
        """The first statement that puts somebody in a place says which way they face there."""
        found: dict[tuple[str, str], Stroke] = {}
        for each in self._strokes("agent"):
            found.setdefault((each.data.get("name", self._actor), each.data["place"]), each)
        return list(found.values())

    def _weigh(self, driver: Driver) -> dict[Term, None]:
        """Find the chances that the priors settle, and that are neither 0 nor 1."""
        before, self._chances = self._chances, {}
        wanted = self._strokes("chance") if driver.has_priors else []
        wanted.sort(key=lambda each: distance(each.places[0], self.centre))
        # What has been proved would only take the turn of something that is in doubt.
        doubted = (each for each in wanted if not self._is_proved(driver, each.subject))
        for stroke in islice(doubted, MOST_CHANCES):
            assert stroke.subject is not None
            try:
                low, high = driver.chance(stroke.subject)
            except LimitError:
                break
            except ThinkaloudError:
                continue
            if low == high and 0 < low < 1:
                self._chances[id(stroke)] = stroke, round(float(low), 3)
        return {each.places[0]: None for each, _ in (*before.values(), *self._chances.values())}

    def _is_proved(self, driver: Driver, formula: Term | None) -> bool:
        with suppress(ThinkaloudError):
            return formula is not None and driver.holds(("certain", formula))
        return False

    def _redo(self, place: Term) -> None:
        spot = spot_of(place)
        if not self._at[place]:
            del self._at[place]
            self._grid.pop(show(place), None)
            self._named.pop(place, None)
        elif spot is None:
            self._named[place] = None
        else:
            self._grid[show(place)] = self._described(place, {"x": spot[0], "y": spot[1]})

    def _described(self, place: Term, where: Json) -> Json:
        strokes = sorted(self._at[place].values(), key=_IN_ORDER)
        marks: dict[object, Json] = {}
        for layer in _LAYERS:
            for stroke in (each for each in strokes if each.kind == layer):
                mark = stroke.data
                if layer == "chance":
                    if id(stroke) not in self._chances:
                        continue
                    mark = mark | {"chance": self._chances[id(stroke)][1]}
                # A place has one ground, and each other mark once.
                which = layer == "ground" or (layer, mark.get("name"), mark.get("sign"))
                if marks.setdefault(which, mark) is mark and layer in MARKS:
                    self._explain(mark)
        reasons = [
            formula
            for each in strokes
            if each.kind in ("place", "on") and each.places[0] == place
            for formula in each.data.get("formulas", ())
        ]
        optional = {"marks": list(marks.values()), "formulas": reasons}
        return {"name": show(place), **where} | {k: v for k, v in optional.items() if v}

    def _explain(self, mark: Json) -> None:
        self._key.setdefault(mark["name"], {k: mark[k] for k in ("name", "sign", "colour")})

    def _arrange(self, links: list[Stroke]) -> dict[str, Json]:
        """The places that have no numbers of their own. They go below any that have."""
        if not self._named:
            return {}
        names = sorted(self._named, key=self._rank)
        bases = {each.places[0]: each.places[1] for each in reversed(self._strokes("on"))}
        spots = arranged(names, bases, ((each.places[0], each.places[1]) for each in links))
        left = top = 0
        if self._grid:
            left = min(each["x"] for each in self._grid.values())
            top = 1 + max(each["y"] for each in self._grid.values())
            top -= min(y for _, y, _ in spots.values())
        return {
            show(name): self._described(
                name,
                {"title": plain_text(name), "x": left + x, "y": top + y}
                | ({"width": width} if width > 1 else {}),
            )
            for name, (x, y, width) in spots.items()
        }

    def _rank(self, place: Term) -> tuple[object, ...]:
        """Those that `place` names come in the order of its statements, and the rest by name."""
        stated = [each.order[0] for each in self._at[place].values() if each.kind == "place"]
        return not stated, sorted(stated)[:1], sort_key(place)


def _middle_of(places: Iterable[Term]) -> Term | None:
    ordered = sorted(places, key=sort_key)
    return ordered[len(ordered) // 2] if ordered else None
