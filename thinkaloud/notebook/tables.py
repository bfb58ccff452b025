"""Answers, plans, solutions and scores, as tables."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, islice

from acting.answers import Answers
from acting.events import Answered, support_lines
from acting.planned import Planned
from acting.solutions import Solution
from kr.matching import substitute
from kr.syntax import show, show_statement
from kr.terms import Term, negate
from thinkaloud.evaluation.report import Report
from thinkaloud.notebook.markup import MOST_ROWS, Bundle, bundle, element, table
from thinkaloud.session.events import Abridged
from thinkaloud.session.wording import words_for

_ROWS_IN_SIGHT = 10
_UNKNOWN = "I don't know."


def answers_table(answers: Answers) -> Bundle:
    presumed = set(map(id, answers.presumed))
    signed = chain(((a, False) for a in answers.believed), ((a, True) for a in answers.denied))
    shown = list(islice(signed, MOST_ROWS))
    if not shown:
        return bundle(repr(answers), element("div", _UNKNOWN))
    rows = [
        [*each.written(), _verdict(is_denied, id(each) in presumed), str(each)]
        for each, is_denied in shown
    ]
    count = len(answers.believed) + len(answers.denied)
    tally = _tally(count)
    plain = "\n".join([*(row[-1] for row in rows), tally]) if count > MOST_ROWS else repr(answers)
    return bundle(plain, table(_headings(shown[0][0]), rows, footnote=tally))


def answered_table(answered: Answered, more: str = "") -> Bundle:
    plain = "\n".join([*words_for(answered), more]).rstrip("\n")
    if not answered.answers:
        return bundle(plain, element("div", plain))
    denial, presumed = negate(answered.question.formula), set(answered.presumed or ())
    headings = _headings(variable.name for variable in answered.answers[0][1])
    rows = [
        [
            *map(show, bindings.values()),
            _verdict(belief == substitute(denial, bindings), belief in presumed),
            show(belief),
        ]
        for belief, bindings in answered.answers[:MOST_ROWS]
    ]
    if answered.supports is not None:
        headings.append("Support")
        for row, (belief, _), why in zip(rows, answered.answers, answered.supports, strict=False):
            row.append(_support(belief, why))
    question = show_statement(answered.question._replace(most=None))
    return bundle(plain, table(headings, rows, question, more or _tally(len(answered.answers))))


def abridged_table(abridged: Abridged) -> Bundle:
    count = len(abridged.first.answers)
    return answered_table(abridged.first, f"The first {count:,} answers. `mind.ask` gives all.")


def plan_table(planned: Planned) -> Bundle:
    text = str(planned)
    if not planned.acts:
        return bundle(text, element("div", text))
    caption, *lines = text.split("\n")
    steps = enumerate(zip(planned, planned.reasons, strict=True), 1)
    # What is past the table's last row, and any remark.
    rest = "\n".join(lines[min(len(planned.acts), MOST_ROWS) :])
    rows = ([number, *step] for number, step in steps)
    return bundle(text, table(["Step", "Act", "Reason"], rows, caption, rest))


def solution_text(solution: Solution) -> Bundle:
    text = "\n".join(words_for(solution))
    return bundle(text, element("div", text))


def report_table(report: Report) -> Bundle:
    columns = report.columns()
    names = dict.fromkeys(chain(*columns.values()))
    rows = ([name, *(each.get(name, "") for each in columns.values())] for name in names)
    failures = "\n".join(report.failure_lines())
    html = table(["", *columns], rows) + (element("pre", failures) if failures else "")
    return bundle(str(report), html)


def _headings(variables: Iterable[str]) -> list[str]:
    return [*(f"?{name}" for name in variables), "Answer", "Belief"]


def _tally(count: int) -> str:
    if count > MOST_ROWS:
        return f"The first {MOST_ROWS:,} of {count:,} answers."
    return f"{count:,} answers." if count > _ROWS_IN_SIGHT else ""


def _verdict(is_denied: bool, is_presumed: bool) -> str:
    return ("no" if is_denied else "yes") + ", presumably" * is_presumed


def _support(belief: Term, support: Sequence[Term]) -> str:
    return "\n".join(line.strip() for line in support_lines(belief, list(support)))
