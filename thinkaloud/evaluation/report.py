"""The results of a tournament, as lines of text or as JSON events."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterator
from itertools import chain

from acting.displayed import Displayed
from acting.events import Json
from thinkaloud.evaluation.games import Game, Result
from thinkaloud.evaluation.scoresheet import Scoresheet
from thinkaloud.evaluation.statistics import (
    Estimate,
    count_outcomes,
    estimate,
    figures_in,
    paired_difference,
    values_of,
)
from thinkaloud.session.wording import counted
from thinkaloud.views.output import Verbatim

Played = tuple[Game, Result]

_MEAN = "mean score"
_FAILURES_LISTED = 10
_MOST_PLACES = 6


class Report(Displayed):
    """`worst` is how many of each agent's lowest scores to name."""

    def __init__(self, sheet: Scoresheet, worst: int, seconds: float) -> None:
        self._tournament = sheet.tournament
        self._labels = [contestant.label for contestant in sheet.tournament.contestants]
        self._results = [sheet.results_of(side) for side in range(len(self._labels))]
        self._figures = figures_in(chain(*self._results))
        self._worst = worst
        self._seconds = seconds

    def scores(self) -> dict[str, list[float]]:
        return dict(zip(self._labels, map(values_of, self._results), strict=True))

    def failures(self) -> list[Played]:
        return [
            self._played(side, episode)
            for side, results in enumerate(self._results)
            for episode, result in enumerate(results)
            if result.score is None
        ]

    def events(self) -> Iterator[Json]:
        """Only the `time` event differs between two runs of one tournament."""
        for played in self.failures():
            yield {"event": "failure", **_describe(played), "problem": played[1].problem}
        for side in range(len(self._labels)):
            for played in self._worst_of(side):
                yield {"event": "worst", **_describe(played)}
        a_game = dict(zip(self._labels, map(_seconds_a_game, self._results), strict=True))
        yield {"event": "time", "seconds": self._seconds, "seconds_a_game": a_game}
        agents = [self._summary(side) for side in range(len(self._labels))]
        summary = {"event": "summary", **agents[0]}
        if len(agents) > 1:
            lead = self._lead()
            difference: Json = {"episodes": lead.games, "mean": lead.mean, "stderr": lead.stderr}
            difference |= self._means(self._lead)
            summary |= {"agents": agents, "difference": difference}
        yield summary

    def lines(self) -> Iterator[str]:
        for side in range(len(self._labels)):
            yield from self._lines_of(side)
            yield ""
        if len(self._labels) > 1:
            first, second = self._labels
            lead, unit = (
                self._lead(),
                self._tournament.settings.varied or "seed",
            )
            yield f"{first} minus {second}, {unit} by {unit}: {_figure(lead, unit)}"
            for name in self._figures:
                yield f"  {name:11} {_figure(self._lead(name), unit)}"
        yield from self.failure_lines()
        yield f"Took {self._seconds:.1f} s."

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def columns(self) -> dict[str, dict[str, str]]:
        """The same as a table, by agent and then by heading."""
        columns: dict[str, dict[str, str]] = {}
        for side, label in enumerate(self._labels):
            worst = (
                f"seed {game.seed}: {result.score:.10g}" for game, result in self._worst_of(side)
            )
            columns[label] = dict(self._facts_of(side), worst=", ".join(worst))
        if len(self._labels) > 1:
            leads = {name: _figure(self._lead(name), "seed") for name in self._figures}
            columns[" minus ".join(self._labels)] = {_MEAN: _figure(self._lead(), "seed"), **leads}
        return columns

    def failure_lines(self) -> Iterator[str]:
        if failures := self.failures():
            yield f"{counted(len(failures), 'game')} crashed or hung, and had no score to count:"
            for game, result in failures[:_FAILURES_LISTED]:
                yield f"  {result.outcome}: {result.problem}"
                yield Verbatim(f"    {game.command}")
            if len(failures) > _FAILURES_LISTED:
                yield f"  and {len(failures) - _FAILURES_LISTED:,} more; --json lists them all"

    def _facts_of(self, side: int) -> Iterator[tuple[str, str]]:
        results = self._results[side]
        outcomes = [
            f"{outcome} {count:,} ({count / len(results):.1%})"
            for outcome, count in count_outcomes(results).items()
        ]
        yield _MEAN, _figure(estimate(values_of(results)), "game")
        for name in self._figures:
            yield name, _figure(estimate(values_of(results, name)), "game")
        yield "outcomes", ", ".join(outcomes)
        yield "time", f"{_seconds_a_game(results) * 1000:,.0f} ms a game"

    def _lines_of(self, side: int) -> Iterator[str]:
        yield self._labels[side]
        yield from (f"  {heading:11} {fact}" for heading, fact in self._facts_of(side))
        for place, (game, result) in enumerate(self._worst_of(side)):
            heading = "" if place else "worst"
            yield Verbatim(f"  {heading:12}{result.score:<6.10g} {result.outcome:7} {game.command}")

    def _summary(self, side: int) -> Json:
        results = self._results[side]
        scored, mean, stderr = estimate(values_of(results))
        return {
            "agent": self._labels[side],
            "episodes": len(results),
            "scored": scored,
            "mean": mean,
            "stderr": stderr,
            "outcomes": count_outcomes(results),
            **self._means(lambda name: estimate(values_of(results, name))),
        }

    def _lead(self, figure: str | None = None) -> Estimate:
        return paired_difference(self._results[0], self._results[1], figure)

    def _means(self, estimate_of: Callable[[str], Estimate]) -> Json:
        """Each figure's mean by its name, and their standard errors."""
        found = {name: estimate_of(name) for name in self._figures}
        errors = {"stderrs": {name: each.stderr for name, each in found.items()}} if found else {}
        return {name: each.mean for name, each in found.items()} | errors

    def _worst_of(self, side: int) -> list[Played]:
        scored = [
            (result.score, episode)
            for episode, result in enumerate(self._results[side])
            if result.score is not None
        ]
        return [self._played(side, episode) for _, episode in heapq.nsmallest(self._worst, scored)]

    def _played(self, side: int, episode: int) -> Played:
        return self._tournament[episode * len(self._labels) + side], self._results[side][episode]


def _describe(played: Played) -> Json:
    game, result = played
    varied = game.settings.varied
    return {
        "agent": game.contestant.label,
        "seed": game.seed,
        **({varied: game.case.file or None} if varied else {}),
        "score": result.score,
        "outcome": result.outcome,
        "command": game.command,
    }


def _figure(found: Estimate, unit: str) -> str:
    if found.mean is None:
        return "none"
    # Enough places for two digits of the error, or with none, of the mean.
    places = max(1, 1 - math.floor(math.log10(found.stderr or abs(found.mean) or 1)))
    places = min(places, _MOST_PLACES)
    error = "" if found.stderr is None else f" (standard error {found.stderr:.{places}f})"
    return f"{found.mean:.{places}f}{error} over {counted(found.games, unit)}"


def _seconds_a_game(results: list[Result]) -> float:
    return sum(result.seconds for result in results) / len(results)
