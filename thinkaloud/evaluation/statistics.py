"""What a list of results adds up to."""

from __future__ import annotations

import math
import statistics
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from thinkaloud.evaluation.games import OUTCOMES, Result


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


def scores_of(results: Sequence[Result]) -> list[float]:
    """The scores of the games that have one, which a crash or a hang has not."""
    return [result.score for result in results if result.score is not None]


def paired_difference(first: Sequence[Result], second: Sequence[Result]) -> Estimate:
    """The first agent's lead, over the caves in which both have a score."""
    return estimate(
        [
            one.score - other.score
            for one, other in zip(first, second, strict=True)
            if one.score is not None and other.score is not None
        ]
    )


def count_outcomes(results: Sequence[Result]) -> dict[str, int]:
    """How many games ended in each way that any did."""
    counts = Counter(result.outcome for result in results)
    return {outcome: counts[outcome] for outcome in OUTCOMES if counts[outcome]}
