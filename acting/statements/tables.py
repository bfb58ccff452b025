"""Facts from a table, and the solutions of a condition as one."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from acting.statements.interpreter import Interpreter
from acting.statements.loader import beside
from acting.statements.questions import find
from acting.statements.saving import write
from kr.errors import InputError
from kr.statements import LoadTable, SaveTable, Tell
from kr.terms import GROUP, Compound, Term, Var, conjuncts, free_variables

if TYPE_CHECKING:
    from acting.tables.columns import Columns


def load(interpreter: Interpreter, statement: LoadTable) -> list[Tell]:
    from acting.tables.reading import CsvTable

    patterns, variables, most = _prepared(interpreter, statement.patterns)
    text, file = interpreter.loader.read_table(statement.file, statement.place.file)
    table = CsvTable(text, file, variables, interpreter.kb.limits, interpreter.listeners.warn)
    return _tell(interpreter, patterns, table.columns(most))


def tell_rows(
    interpreter: Interpreter, written: Sequence[Term], mappings: Iterable[Mapping[Any, object]]
) -> None:
    from acting.tables.mappings import columns_of

    patterns, variables, most = _prepared(interpreter, written)
    _tell(interpreter, patterns, columns_of(mappings, variables, most, interpreter.kb.limits))


def _prepared(
    interpreter: Interpreter, written: Sequence[Term]
) -> tuple[list[Term], list[Var], int]:
    """The patterns, their variables, and how many rows the limit allows."""
    patterns = [part for each in written for part in conjuncts(each)]
    most = interpreter.kb.limits.table_facts // len(patterns)
    if not (variables := free_variables((GROUP, *patterns))):
        raise InputError("these patterns name no column; write one as a variable, as in P(?name)")
    return patterns, variables, most


def _tell(interpreter: Interpreter, patterns: list[Term], columns: Columns) -> list[Tell]:
    rows = zip(*map(columns.instances, patterns), strict=True)
    facts = [
        Tell(place, fact)
        for place, row in zip(columns.places, rows, strict=True)
        for fact in row
        if fact is not None
    ]
    interpreter.run_all([*facts], has_names=False)
    return facts


def save(interpreter: Interpreter, statement: SaveTable) -> None:
    rows, _ = find(interpreter.executive, statement.condition, positive=True, negative=False)
    _write(interpreter, statement, rows)
    if not rows:
        interpreter.hint(statement.condition)


def vet_save(interpreter: Interpreter, statement: SaveTable) -> None:
    """A rehearsal keeps the header, against which a later `load` is checked."""
    _write(interpreter, statement, [])


def _write(interpreter: Interpreter, statement: SaveTable, rows: list[Compound]) -> None:
    from acting.tables.writing import csv_text

    variables, limits = free_variables(statement.condition), interpreter.kb.limits
    if not variables:
        raise InputError("a table has a column for each ?variable, and this condition has none")
    path = beside(statement.file, statement.place.file)
    write(interpreter, path, lambda: csv_text(variables, rows, statement.file, limits))
