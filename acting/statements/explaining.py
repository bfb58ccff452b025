"""`why`, `whynot` and `show`. What does the work is imported only when one of them is used."""

from __future__ import annotations

from typing import TYPE_CHECKING

from acting.answers import Explanation, Truth
from acting.events import Listed
from acting.statements.interpreter import Interpreter
from acting.statements.loader import beside
from kr.files import write_atomically
from kr.statements import AskWhy, Show

if TYPE_CHECKING:
    from acting.explaining.questions import Inquiry


def inquiry(interpreter: Interpreter) -> Inquiry:
    from acting.explaining.questions import Inquiry

    return Inquiry(interpreter.executive, interpreter.loader.files.library)


def why(interpreter: Interpreter, statement: AskWhy) -> None:
    asked, (_, question, word) = inquiry(interpreter), statement
    if word == "why all" and question is None:
        question = interpreter.last_question.value
    interpreter.last_question.set(question)
    if word == "whynot" and question is not None:
        explanation: Explanation = asked.whynot(question)
    else:
        explanation = asked.why(question, in_short=word == "why")
    interpreter.listeners.emit(explanation)
    if question is not None and explanation.truth is Truth.UNKNOWN:
        interpreter.hint(question)


def show(interpreter: Interpreter, statement: Show) -> None:
    from kr.explanation.pictures import as_dot, as_svg

    asked, (place, subjects, of_proof, file, _) = inquiry(interpreter), statement
    graph = asked.draw_proof(subjects) if of_proof else asked.draw_network(subjects)
    if file is None:
        interpreter.listeners.emit(Listed(as_dot(graph).split("\n")))
        return
    path = beside(file, place.file)
    picture = as_svg(graph) if file.lower().endswith(".svg") else as_dot(graph)
    if not interpreter.loader.files.sealed:
        write_atomically(path, picture + "\n")
    interpreter.listeners.emit(Listed([f"I drew it in {path}."]))
