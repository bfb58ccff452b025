"""The CSV file of a tournament: a row for each game, from which an interrupted run resumes."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest
from pathlib import Path

from kr.errors import InputError, Place
from kr.files import write_atomically
from kr.syntax import decode
from thinkaloud.evaluation import cells
from thinkaloud.evaluation.games import KEY_LENGTH, UNFINISHED, Result, Tournament

_LAST_COLUMNS = ("problem", "key")
_DELIMITERS = ",;\t|"
# Empty cells alone, or the line that tells Excel the delimiter.
_NO_ROW = re.compile(r'[\s,;|"]*|"?sep=.*')


class Scoresheet:
    """Holds the results by game number and, given a path, keeps that file up to date."""

    def __init__(self, tournament: Tournament, path: Path | None = None) -> None:
        self.tournament = tournament
        self.results: dict[int, Result] = {}
        self._path = path
        varied = [tournament.settings.varied] if tournament.settings.varied else []
        self._columns = ["agent", "seed", *varied, "score", "outcome", "actions", "seconds"]
        self._figures: dict[str, None] = {}
        if path is not None:
            with _reporting(path):
                if path.exists():
                    self._resume(path)
            self.tidy()

    def record(self, number: int, result: Result) -> None:
        self.results[number] = result
        if not result.figures.keys() <= self._figures.keys():
            self._figures |= dict.fromkeys(result.figures)
            self.tidy()
        elif self._path is not None:
            with _reporting(self._path), self._path.open("ab") as file:
                file.write(_as_csv([self._row(number)]).encode())

    def tidy(self) -> None:
        """Put the rows in the order of the games, replacing the file in one step."""
        if self._path is not None:
            heading = [*self._columns, *self._figures, *_LAST_COLUMNS]
            write_atomically(self._path, _as_csv([heading, *map(self._row, sorted(self.results))]))

    def results_of(self, side: int) -> list[Result]:
        """One contestant's results, seed by seed, once all are in."""
        sides = len(self.tournament.contestants)
        return [self.results[number] for number in range(side, len(self.tournament), sides)]

    def _row(self, number: int) -> Sequence[object]:
        game, result = self.tournament[number], self.results[number]
        return (
            _inert(game.contestant.label),
            game.seed,
            *([_inert(game.case.file)] if game.settings.varied else []),
            result.score,
            _inert(result.outcome),
            result.actions,
            f"{result.seconds:.4f}",
            *map(result.figures.get, self._figures),
            _inert(result.problem),
            game.key,
        )

    def _resume(self, path: Path) -> None:
        """Take over the finished games. A file that holds anything else is never overwritten."""
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file, so it cannot hold the scores")
        columns = [*self._columns, *_LAST_COLUMNS]
        figures, rows = _rows_of(path, columns, self.tournament.has_figures)
        self._figures = dict.fromkeys(figures)
        numbers = {game.key: number for number, game in enumerate(self.tournament)} if rows else {}
        for line, row in rows.items():
            try:
                result, key = _read(row, figures), row["key"]
                number = numbers[key] if key in numbers else self._with_rounded_key(row)
            except ValueError:
                raise InputError(
                    "this row is damaged; delete it, and its game will be played again",
                    Place(str(path), line),
                ) from None
            if number is None:
                raise InputError(
                    "this game is not part of this run (the agent, the world or the settings "
                    "differ); choose another file, or delete this one to start afresh",
                    Place(str(path), line),
                )
            if result.score is not None:
                self.results[number] = result

    def _with_rounded_key(self, row: dict[str, str]) -> int | None:
        """One key in 700 reads as a number, and loses digits. The seed then says which it was."""
        sides = len(self.tournament.contestants)
        episode = cells.whole_number(row["seed"]) - self.tournament.first_seed
        if 0 <= episode < self.tournament.episodes:
            for number in range(episode * sides, (episode + 1) * sides):
                if cells.is_rounding_of(row["key"], self.tournament[number].key):
                    return number
        return None


def _rows_of(
    path: Path, columns: list[str], has_figures: bool
) -> tuple[list[str], dict[int, dict[str, str]]]:
    """The figures' names, and the rows by line number, however a spreadsheet has saved them."""
    refusal = InputError(
        f"{path} exists and is not a file of scores for this world, whose first line names "
        f"just the columns {', '.join(columns)}{' and its figures' * has_figures}; "
        "choose another name"
    )
    try:
        # A power cut can leave zeros in place of the last rows.
        text = decode(re.sub(rb"\0{8,}\Z", b"", path.read_bytes()))
    except InputError:
        raise refusal from None
    lines = {
        number: line
        for number, line in enumerate(text.split("\n"), 1)
        if not _NO_ROW.fullmatch(line)
    }
    if not lines:
        return [], {}
    heading = lines.pop(min(lines))
    delimiter = max(_DELIMITERS, key=heading.count)
    names = [
        each.lower() if each.lower() in columns else each for each in _cells(heading, delimiter)
    ]
    figures = [
        each for each in names if has_figures and each not in columns and each.isidentifier()
    ]
    if sorted(names) != sorted([*columns, *set(figures)]):
        raise refusal
    rows = {number: _cells(line, delimiter) for number, line in lines.items()}
    # What follows the last line end may be a row that an interruption cut short.
    last = text.count("\n") + 1
    if last in rows and len(dict(zip(names, rows[last], strict=False)).get("key", "")) < KEY_LENGTH:
        del rows[last]
    return figures, {n: dict(zip_longest(names, row, fillvalue="")) for n, row in rows.items()}


def _cells(line: str, delimiter: str) -> list[str]:
    """The cells of a line, up to the last that holds anything."""
    try:
        row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    while row and not row[-1].strip():
        row.pop()
    return [cell.strip() for cell in row]


def _read(row: dict[str, str], figures: list[str]) -> Result:
    # A cell past the last column has no name.
    if "" in row or not row["outcome"] or not row["key"]:
        raise ValueError(row)
    outcome, seconds = re.sub(r"^'(?=[=+@-])", "", row["outcome"]), row["seconds"]
    if outcome in UNFINISHED and not row["score"]:
        return Result(outcome)
    score, actions = cells.number_like(row["score"], seconds), cells.whole_number(row["actions"])
    found = {name: cells.number_like(row[name], seconds) for name in figures if row[name]}
    return Result(outcome, score, actions, cells.number(seconds), figures=found)


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _inert(text: str) -> str:
    """Text on one line, which a spreadsheet will not take for a formula."""
    text = cells.one_line(text)
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot keep the scores in {path}: {error.strerror}") from None
