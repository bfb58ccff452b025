"""What a list of results adds up to."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from thinkaloud.evaluation.games import Result


class Estimate(NamedTuple):
    """A mean needs one game and its standard error two; without them they are None."""

    games: int
    mean: float | None
    stderr: float | None


def estimate(values: Sequence[float]) -> Estimate:
    count = len(values)
    mean = statistics.fmean(values) if count else None
    stderr = statistics.stdev(values) / math.sqrt(count) if count > 1 else None
    return Estimate(count, mean, stderr)


def values_of(results: Sequence[Result], figure: str | None = None) -> list[float]:
    """The scores, or one figure, of the games that have it. A crash or a hang has none."""
    return [value for result in results if (value := _value(result, figure)) is not None]


def figures_in(results: Iterable[Result]) -> list[str]:
    """The names of the figures that any game has."""
    return list(dict.fromkeys(name for result in results for name in result.figures))


def paired_difference(
    first: Sequence[Result], second: Sequence[Result], figure: str | None = None
) -> Estimate:
    """The first agent's lead, over the episodes in which both have a score, or that figure."""
    pairs = ((_value(a, figure), _value(b, figure)) for a, b in zip(first, second, strict=True))
    return estimate([one - other for one, other in pairs if one is not None and other is not None])


def count_outcomes(results: Sequence[Result]) -> dict[str, int]:
    """How many games ended in each way that any did, the commonest first."""
    return dict(Counter(result.outcome for result in results).most_common())


def _value(result: Result, figure: str | None) -> float | None:
    return result.score if figure is None else result.figures.get(figure)
