"""The attached predicates that find routes."""

import pytest

from acting.mind import Mind
from domains.wumpus.routes import attach, shortest_paths
from kr.errors import InputError, LimitError
from kr.limits import Limits

RING = "Open({cell(0, 0), cell(1, 0), cell(2, 0), cell(0, 1), cell(2, 1), cell(0, 2), cell(1, 2)})."


def mind_with(program, **options):
    mind = Mind(**options)
    attach(mind)
    mind.tell(program)
    return mind


def test_turns_count_so_the_way_ahead_wins():
    mind = mind_with(RING + "\nGoal(cell(2, 2)).")
    route = "snsequence(forward(), forward(), right(), forward())"
    mind.tell(f"expect Nearest(cell(0, 0), east, Open, Goal, cell(2, 2), {route}, 5).")
    route = route.replace("right", "left")
    mind.tell(f"expect Nearest(cell(0, 0), south, Open, Goal, cell(2, 2), {route}, 5).")


def test_route_gives_every_goal_that_can_be_reached_without_crossing_another():
    mind = mind_with(RING + "\nGoal({cell(1, 1), cell(3, 0), cell(4, 0), cell(9, 9)}).")
    found = mind.ask("Route(cell(0, 0), west, Open, Goal, ?to, ?route, ?steps)")
    assert sorted(answer["steps"] for answer in found) == [4, 5]
    assert len(mind.ask("Nearest(cell(0, 0), west, Open, Goal, ?to, ?route, ?steps)")) == 1


def test_the_search_stops_at_the_nearest_goal_of_an_endless_grid():
    asked = []
    paths = shortest_paths((0, 0, 1), lambda *c: asked.append(c) or True, lambda *c: c == (2, 0))
    assert next(paths) == [(0, 0, 1), (1, 0, 1), (2, 0, 1)]
    assert len(asked) < 5


def test_a_search_that_nothing_bounds_is_refused():
    mind = mind_with("condition Anywhere(?c) := ?c = ?c", limits=Limits(cave_rooms=25))
    with pytest.raises(LimitError, match="cave_rooms"):
        mind.ask("Nearest(cell(0, 0), east, Anywhere, Goal, ?to, ?route, ?steps)")


@pytest.mark.parametrize("start", ["?from, east", "cell(0, 0), up", "cell(a, 0), east"])
def test_a_route_needs_a_cell_and_a_direction(start):
    with pytest.raises(InputError, match="a route takes"):
        mind_with(RING).ask(f"Nearest({start}, Open, Goal, ?to, ?route, ?steps)")
