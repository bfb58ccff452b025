"""The CSV file of a tournament: a row for each game, from which an interrupted run resumes."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from kr.errors import InputError, Place
from kr.files import write_atomically
from thinkaloud.evaluation.games import OUTCOMES, UNFINISHED, Result, Tournament

COLUMNS = ("agent", "seed", "cave", "score", "outcome", "actions", "seconds", "problem", "key")


class Scoresheet:
    """Holds the results by game number and, given a path, keeps that file up to date."""

    def __init__(self, tournament: Tournament, path: Path | None = None) -> None:
        self.tournament = tournament
        self.results: dict[int, Result] = {}
        self._path = path
        if path is not None:
            with _reporting(path):
                if path.exists():
                    self._resume(path)
            self.tidy()

    def record(self, number: int, result: Result) -> None:
        self.results[number] = result
        if self._path is not None:
            with _reporting(self._path), self._path.open("ab") as file:
                file.write(_as_csv([self._row(number)]).encode())

    def tidy(self) -> None:
        """Put the rows in the order of the games, replacing the file in one step."""
        if self._path is not None:
            write_atomically(self._path, _as_csv([COLUMNS, *map(self._row, sorted(self.results))]))

    def results_of(self, side: int) -> list[Result]:
        """One contestant's results, cave by cave, once all are in."""
        sides = len(self.tournament.contestants)
        return [self.results[number] for number in range(side, len(self.tournament), sides)]

    def _row(self, number: int) -> Sequence[object]:
        game, result = self.tournament[number], self.results[number]
        return (
            _inert(game.contestant.label),
            game.seed,
            _inert(game.cave_file),
            result.score,
            result.outcome,
            result.actions,
            f"{result.seconds:.4f}",
            _inert(result.problem),
            game.key,
        )

    def _resume(self, path: Path) -> None:
        """Take over the finished games. A file that holds anything else is never overwritten."""
        if not path.is_file():
            raise InputError(f"{path} is not an ordinary file, so it cannot hold the scores")
        text = path.read_text(encoding="utf-8-sig", errors="replace")
        heading, _, body = text.partition("\n")
        if text and heading != ",".join(COLUMNS):
            raise InputError(f"{path} exists and is not a file of scores; choose another name")
        # What follows the last line end is a row that an interruption cut short.
        rows = csv.reader(io.StringIO(body[: body.rfind("\n") + 1]))
        numbers = {game.key: number for number, game in enumerate(self.tournament)} if body else {}
        try:
            for row in filter(None, rows):
                result = _read(row)
                if row[-1] not in numbers:
                    raise InputError(
                        "this game is not part of this run (the agent, the caves or the settings "
                        "differ); choose another file, or delete this one to start afresh",
                        Place(str(path), rows.line_num + 1),
                    )
                if result.outcome not in UNFINISHED:
                    self.results[numbers[row[-1]]] = result
        except (ValueError, csv.Error):
            raise InputError(
                "this row is damaged; delete it, and its game will be played again",
                Place(str(path), rows.line_num + 1),
            ) from None


def _read(row: list[str]) -> Result:
    _, _, _, score, outcome, actions, seconds, _, _ = row
    if outcome in UNFINISHED:
        return Result(outcome)
    if outcome not in OUTCOMES:
        raise ValueError(outcome)
    return Result(outcome, int(score), int(actions), float(seconds))


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def _inert(text: str) -> str:
    """Text on one line, which a spreadsheet will not take for a formula."""
    text = "".join(letter if letter.isprintable() else " " for letter in text).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot keep the scores in {path}: {error.strerror}") from None
