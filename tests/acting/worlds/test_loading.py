"""A game is the same whether its mind has loaded the agent, or is a copy of one that has."""

from unittest import mock

import pytest

from acting.statements.saving import saved_text
from acting.worlds import Episode, loading
from acting.worlds.stencils import Stencil
from acting.worlds.webs import UncopyableError
from domains.registry import find_agent
from domains.wumpus import WumpusWorld
from thinkaloud import InputError, Mind, Said


@pytest.fixture(autouse=True)
def short_series(monkeypatch):
    monkeypatch.setattr(loading, "_LOADS_BEFORE_COPYING", 1)
    loading._series.cache_clear()
    yield
    loading._series.cache_clear()


@pytest.fixture
def agent(tmp_path):
    def write(text, name="agent"):
        (path := tmp_path / f"{name}.snlog").write_text(text)
        return path

    return write


def started(agent, seed=0, world=None):
    return Episode(world or WumpusWorld(), agent, seed=seed).mind


def answers(mind, question):
    return [str(each) for each in mind.ask(question)]


def test_a_copy_plays_and_explains_as_a_loaded_mind_does():
    scout = find_agent(WumpusWorld(), "scout")

    def played(seed):
        game = Episode(WumpusWorld(), scout, seed=seed, max_actions=12)
        ending, mind = game.play(), game.mind
        proofs = [str(mind.why(safe)) for safe in answers(mind, "Safe(?c)")]
        return ending, proofs, mind._interpreter.runtime.said.items, saved_text(mind._interpreter)

    loaded = played(3)
    with mock.patch.object(Mind, "load", side_effect=AssertionError):
        assert played(4) != loaded
        assert played(3) == loaded


def test_an_edit_to_any_file_is_seen_by_the_next_game(agent):
    main, part = agent("load part"), agent("Colour(red).", "part")
    assert [answers(started(main), "Colour(?c)") for _ in range(2)] == [["Colour(red)"]] * 2
    part.write_text("Colour(tan).")
    assert answers(started(main), "Colour(?c)") == ["Colour(tan)"]
    part.unlink()
    with pytest.raises(InputError, match="part"):
        started(main)


def test_a_load_that_throws_the_dice_throws_each_games_own(agent):
    main = agent("perform withsome(?n, between(1, 1000, ?n), believe(Drawn(?n)))")
    drawn = [answers(started(main, seed), "Drawn(?n)") for seed in (1, 2, 1)]
    assert drawn[0] == drawn[2] != drawn[1]


class Numbered(WumpusWorld):
    def __init__(self, number, is_told=False):
        super().__init__()
        self.number, self.is_told = number, is_told

    def equip(self, mind, actor):
        if self.is_told:
            mind.tell("Number(?n)", n=self.number)
        else:
            mind.predicate("Number")(lambda _n: [self.number])


@pytest.mark.parametrize("is_told", [False, True])
@pytest.mark.parametrize(
    "text", ["condition Got(?n) := Number(?n)", "perform withall(?n, Number(?n), believe(Got(?n)))"]
)
def test_each_game_has_what_its_own_world_gave_it(agent, text, is_told):
    main = agent(text)
    got = [answers(started(main, world=Numbered(n, is_told)), "Got(?n)") for n in (1, 2)]
    assert got == [["Got(1)"], ["Got(2)"]]


def test_a_load_saves_and_is_heard_in_every_game(agent, tmp_path):
    saving, talking, heard = agent("save kept.snlog"), agent("perform say(hello)", "talker"), []
    for _ in range(2):
        started(saving), started(talking)
        (tmp_path / "kept.snlog").unlink()
    game = Episode(WumpusWorld(), talking)
    game.subscribe(lambda _actor, said: heard.append(said.text), Said)
    game.start()
    assert heard == ["hello"]


def test_what_cannot_be_taken_apart_is_refused():
    with pytest.raises(UncopyableError, match="generator"):
        Stencil([(each for each in "ab")], twin=[])
    with pytest.raises(UncopyableError, match="too large"):
        Stencil([], twin=[[] for _ in range(100_001)])
