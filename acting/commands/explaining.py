"""`why`, `whynot` and `show`. What does the work is imported only when one of them is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.commands.files import beside
from acting.commands.table import command
from acting.events import Listed
from kr.statements import Command

if TYPE_CHECKING:
    from acting.core import Core
    from acting.explaining.questions import Inquiry


def inquiry(core: Core) -> Inquiry:
    from acting.explaining.questions import Inquiry

    return Inquiry(core)


@command("why")
def _why(core: Core, why: Command) -> None:
    core.listeners.emit(inquiry(core).why(why.terms[0] if why.terms else None))


@command("whynot")
def _whynot(core: Core, whynot: Command) -> None:
    core.listeners.emit(inquiry(core).whynot(whynot.terms[0]))


@command("show")
def _show(core: Core, show: Command) -> None:
    from kr.explanation.pictures import as_dot, as_svg
    from kr.files import write_atomically

    files = [word for word in show.words if word != "why"]
    asked = inquiry(core)
    graph = asked.draw_proof(show.terms) if "why" in show.words else asked.draw_network(show.terms)
    if not files:
        core.listeners.emit(Listed(as_dot(graph).split("\n")))
        return
    path = beside(files[0], show.place.file)
    picture = as_svg(graph) if files[0].lower().endswith(".svg") else as_dot(graph)
    # A run that is being replayed from a transcript touches no file.
    if not core.sealed:
        write_atomically(path, picture + "\n")
    core.listeners.emit(Listed([f"I drew it in {path}."]))
