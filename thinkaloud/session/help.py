"""What `help` says. An example is shown with what it gives in a new mind, so it cannot go stale."""

from __future__ import annotations

import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from acting.driver import FORMS, Driver
from acting.events import Event
from acting.form import Kind
from acting.mind import Mind
from kr.errors import InputError
from kr.syntax import parse_program
from thinkaloud.session.entries import gather
from thinkaloud.session.events import Note
from thinkaloud.session.wording import SHOWN, words_for

_OPENING = """\
  Owl(hoot).                     tell me a fact
  all(x)(Owl(x) => Hunts(x)).    tell me a rule
  Hunts(?who)?                   ask
  why Hunts(hoot)                ask for reasons
  perform say("Hello.")          have me act
  undo                           take back the last change"""
_KEYS = "Tab completes, Up recalls, Ctrl-C stops a statement, and Ctrl-D leaves."
_GROUPS = {
    Kind.CONDITION: "Conditions",
    Kind.POLICY: "Plans",
    Kind.ABOUT_ACTS: "Plans",
    Kind.RANKING: "Revision",
}


@dataclass(frozen=True)
class Topic:
    """`needs` is what keeps an example from running in a bare mind: the repl, files or a world."""

    group: str
    names: list[str]
    text: str = ""
    example: str = ""
    needs: str | None = None


def topics() -> list[Topic]:
    """Those of help.toml, and one for each form that it does not name."""
    found = list(_written_topics())
    for form in FORMS.values():
        if not any(form.name in topic.names for topic in found):
            found.append(Topic(_GROUPS.get(form.kind, "Acts"), [form.name]))
    return found


@cache
def _written_topics() -> list[Topic]:
    groups = tomllib.loads(files(__package__).joinpath("help.toml").read_text(encoding="utf-8"))
    return [Topic(group, **topic) for group, members in groups.items() for topic in members]


def topic_names() -> list[str]:
    return [name for topic in topics() for name in _names_of(topic)]


def _names_of(topic: Topic) -> list[str]:
    aliases = (alias for name in topic.names if name in FORMS for alias in FORMS[name].aliases)
    return [*topic.names, *aliases]


def help_on(name: str) -> Iterator[Note]:
    """One topic, or with no name the list of them."""
    if not name:
        return _contents()
    wanted = name.strip('`"').removesuffix("()")
    if form := FORMS.named(wanted):
        wanted = form.name
    for spelling in (str, str.casefold):
        for topic in topics():
            if spelling(wanted) in map(spelling, _names_of(topic)):
                return _page(topic)
    close = get_close_matches(wanted, topic_names(), n=1)
    advice = f"did you mean `help {close[0]}`?" if close else "`help` lists the topics"
    raise InputError(f"there is no help on {name}; {advice}")


def _contents() -> Iterator[Note]:
    yield Note(_OPENING)
    yield Note("\nFor more, and an example, type `help` and one of these:", "heading")
    groups: dict[str, list[str]] = {}
    for topic in topics():
        groups.setdefault(topic.group, []).append(topic.names[0])
    margin = max(map(len, groups)) + 2
    for group, names in groups.items():
        yield Note(f"  {group:<{margin}}{', '.join(names)}", indent=margin + 2)
    yield Note(f"\n{_KEYS}", "aside", indent=0)


def _page(topic: Topic) -> Iterator[Note]:
    yield Note(", ".join(_names_of(topic)), "heading", indent=0)
    for form in (FORMS[name] for name in topic.names if name in FORMS):
        yield Note(f"`{form.usage}`: {form.help}", indent=4)
    if topic.example:
        yield Note(" ".join(topic.text.split()) + "\n" * bool(topic.text), indent=0)
        yield from _worked_example(topic)


def _worked_example(topic: Topic) -> Iterator[Note]:
    mind, events = Mind(), list[Event]()
    mind.subscribe(events.append, *SHOWN)
    for entry in gather(topic.example.strip().split("\n"), (), "<example>"):
        yield Note(textwrap.indent(entry.text, "  "))
        if topic.needs is None:
            for statement in parse_program(entry.text, entry.file, first_line=entry.line):
                Driver(mind).run(statement)
        for line in (line for event in events for line in words_for(event)):
            yield Note(textwrap.indent(line, "  | "), "example")
        events.clear()
