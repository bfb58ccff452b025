"""What `help` says. An example is shown with what it gives in a new mind, so it cannot go stale."""

from __future__ import annotations

import shutil
import textwrap
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.resources import files

from acting.driver import Driver
from acting.events import Event
from acting.mind import Mind
from kr.errors import InputError
from kr.syntax import parse_program
from thinkaloud.repl.entries import gather
from thinkaloud.wording import SHOWN, words_for

Line = tuple[str, str | None]

_WIDEST = 96
_OPENING = """\
  Owl(hoot).                     tell me a fact
  all(x)(Owl(x) => Hunts(x)).    tell me a rule
  Hunts(?who)?                   ask
  why Hunts(hoot)                ask for reasons
  perform say("Hello.")          have me act
  undo                           take back the last change"""
_KEYS = "Tab completes, Up recalls, Ctrl-C stops a statement, and Ctrl-D leaves."


@dataclass(frozen=True)
class Topic:
    """`needs` is what keeps an example from running in a bare mind: the repl, files or a world."""

    group: str
    names: list[str]
    text: str
    example: str
    needs: str | None = None


@cache
def topics() -> list[Topic]:
    groups = tomllib.loads(files(__package__).joinpath("help.toml").read_text(encoding="utf-8"))
    return [Topic(group, **topic) for group, members in groups.items() for topic in members]


def topic_names() -> list[str]:
    return [name for topic in topics() for name in topic.names]


def help_on(name: str) -> Iterator[Line]:
    """Lines and their styles: of one topic, or with no name of the list of them."""
    if not name:
        return _contents()
    wanted = name.strip('`"').removesuffix("()")
    for spelling in (str, str.casefold):
        for topic in topics():
            if spelling(wanted) in map(spelling, topic.names):
                return _page(topic)
    close = get_close_matches(wanted, topic_names(), n=1)
    advice = f"did you mean `help {close[0]}`?" if close else "`help` lists the topics"
    raise InputError(f"there is no help on {name}; {advice}")


def _contents() -> Iterator[Line]:
    yield _OPENING, None
    yield "\nFor more, and an example, type `help` and one of these:", "bold"
    groups = dict.fromkeys(topic.group for topic in topics())
    margin = max(map(len, groups)) + 2
    for group in groups:
        names = ", ".join(topic.names[0] for topic in topics() if topic.group == group)
        yield _wrapped(f"  {group:<{margin}}{names}", " " * (margin + 2)), None
    yield "\n" + _wrapped(_KEYS), "dim"


def _page(topic: Topic) -> Iterator[Line]:
    yield _wrapped(", ".join(topic.names)), "bold"
    yield _wrapped(" ".join(topic.text.split())) + "\n", None
    mind, events = Mind(), list[Event]()
    mind.subscribe(events.append, *SHOWN)
    for entry in gather(topic.example.strip().split("\n"), ()):
        yield textwrap.indent(entry.text, "  "), None
        if topic.needs is None:
            for statement in parse_program(entry.text, "<example>", first_line=entry.line):
                Driver(mind).run(statement)
        for line in (line for event in events for line in words_for(event)):
            yield textwrap.indent(line, "  | "), "cyan"
        events.clear()


def _wrapped(text: str, indent: str = "") -> str:
    width = max(40, min(_WIDEST, shutil.get_terminal_size().columns - 1))
    return textwrap.fill(text, width, subsequent_indent=indent, break_on_hyphens=False)
