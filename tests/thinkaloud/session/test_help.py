"""`help` covers the language, and its examples work."""

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from acting.driver import FORMS
from acting.form import Form, Kind, Slot
from kr.syntax import COMMANDS, KEYWORDS
from thinkaloud.repl.completion import StatementCompleter
from thinkaloud.repl.highlighting import StatementLexer
from thinkaloud.session.base import GAME_COMMANDS
from thinkaloud.session.help import topic_names, topics
from thinkaloud.session.solitary import SolitarySession

each_topic = pytest.mark.parametrize("topic", topics(), ids=lambda topic: topic.names[0])


def test_every_word_has_one_topic():
    names = topic_names()
    assert [
        each for each in (*COMMANDS, *KEYWORDS, *FORMS, *GAME_COMMANDS, "map") if each not in names
    ] == []
    assert len(names) == len(set(names))


def test_the_contents_list_every_topic(pipe):
    listed = " ".join(pipe("help").out).replace(",", " ").split()
    assert [topic.names[0] for topic in topics() if topic.names[0] not in listed] == []


@each_topic
def test_an_example_gives_what_its_page_shows(pipe, topic):
    world = " --world wumpus --cave nrac05" if topic.needs == "world" else ""
    example, page = pipe(topic.example, words=f"repl{world}"), pipe(f"help {topic.names[0]}")
    assert (example.status, example.err, page.status) == (0, "", 0)
    assert all(f"  {line}" in page.out for line in topic.example.splitlines())
    if topic.needs is None:
        shown = [
            line[4:].replace("<example>", "<stdin>") for line in page.out if line[:4] == "  | "
        ]
        assert shown == example.out != []


def test_help_leaves_the_mind_alone(pipe):
    assert pipe("help tell", "Owl(hoot)?").out[-1] == "I don't know: Owl(hoot)"


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_described_by_the_table(pipe, name):
    assert f"`{FORMS[name].usage}`: {FORMS[name].help}" in " ".join(
        " ".join(pipe(f"help {name}").out).split()
    )


@pytest.mark.parametrize("kind", Kind)
def test_a_new_form_needs_only_its_entry_in_the_table(pipe, monkeypatch, kind):
    form = Form("ponder(P)", kind, (Slot.VALUE,), help="Thinks P over.", aliases=("mull",))
    for name in ("ponder", "mull"):
        monkeypatch.setitem(FORMS, name, form)
    page = ["ponder, mull", "`ponder(P)`: Thinks P over."]
    assert pipe("help ponder").out == pipe("help mull").out == page
    assert "ponder" in " ".join(pipe("help").out)

    completer = StatementCompleter(SolitarySession(print))
    for typed in ("help pond", "perform pond"):
        offered = completer.get_completions(Document(typed), CompleteEvent())
        assert [each.text for each in offered] == ["ponder"]
    assert ("class:form", "ponder") in StatementLexer(()).lex_document(Document("ponder(a)"))(0)


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("abandon d", "doves"),
        ("prefer doves t", "to"),
        ("prefer a to ", "doves"),
        ("Pac", "Pacific"),
    ],
)
def test_completion_knows_defaults_and_their_words(typed, word):
    session = SolitarySession(print)
    session.open()
    session.enter("normally doves: Quaker(?x) => Pacific(?x)")
    offered = StatementCompleter(session).get_completions(Document(typed), CompleteEvent())
    assert [each.text for each in offered] == [word]
