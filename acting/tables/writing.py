"""Rows of terms as CSV text that reads back as the same terms."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence

from acting.tables import cells
from kr.errors import InputError
from kr.excerpts import abridged
from kr.limits import Limits
from kr.terms import Compound, Term, Var


def csv_text(variables: Sequence[Var], rows: Iterable[Compound], file: str, limits: Limits) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t" if file.lower().endswith(".tsv") else ",")
    writer.writerow(variable.name for variable in variables)
    writer.writerows([_cell(term, limits) for term in row] for row in rows)
    # Without a byte-order mark, Excel takes UTF-8 for the local encoding.
    return "\ufeff" * (not text.getvalue().isascii()) + text.getvalue()


def _cell(term: Term, limits: Limits) -> str:
    cell = cells.written(term)
    is_lost = cell and cells.read(cell, ".", limits) != term
    if is_lost or "\0" in cell or len(cell) > csv.field_size_limit():
        raise InputError(f"the table is not saved, as {abridged(term)} could not be read back")
    return cell
