"""`help` covers the language, and its examples work."""

import pytest

from acting.driver import FORMS
from kr.syntax import COMMANDS
from thinkaloud.repl.help import topic_names, topics
from thinkaloud.repl.session import GAME_COMMANDS
from thinkaloud.repl.vocabulary import CONNECTIVES

each_topic = pytest.mark.parametrize("topic", topics(), ids=lambda topic: topic.names[0])


def test_every_word_has_one_topic():
    names = topic_names()
    assert [
        each for each in (*COMMANDS, *CONNECTIVES, *FORMS, *GAME_COMMANDS) if each not in names
    ] == []
    assert len(names) == len(set(names))


def test_the_contents_list_every_topic(pipe):
    listed = " ".join(pipe("help").out).replace(",", " ").split()
    assert [topic.names[0] for topic in topics() if topic.names[0] not in listed] == []


@each_topic
def test_an_example_gives_what_its_page_shows(pipe, topic):
    world = " --world wumpus --cave nrac05" if topic.needs == "world" else ""
    example, page = pipe(topic.example, command=f"repl{world}"), pipe(f"help {topic.names[0]}")
    assert (example.status, example.err, page.status) == (0, "", 0)
    assert all(f"  {line}" in page.out for line in topic.example.splitlines())
    if topic.needs is None:
        shown = [
            line[4:].replace("<example>", "<stdin>") for line in page.out if line[:4] == "  | "
        ]
        assert shown == example.out != []


def test_help_leaves_the_mind_alone(pipe):
    assert pipe("help tell", "Owl(hoot)?").out[-1] == "I don't know: Owl(hoot)"
