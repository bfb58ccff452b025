"""A picture of a tournament: how the scores are spread, and how each mean settles."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from kr.errors import InputError
from kr.extras import require_extra

FORMATS = (".png", ".svg", ".pdf")
_BINS = 60


def check_plot(path: Path) -> None:
    """Refuse before the games a plot that could not be drawn after them."""
    if path.suffix.lower() not in FORMATS:
        raise InputError(f"a plot's name ends in {', '.join(FORMATS)}, and {path} does not")
    if not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: there is no folder called {path.parent}")
    require_extra("plot", "matplotlib", "--plot")


def plot_scores(scores: Mapping[str, Sequence[float]], path: Path) -> None:
    """Draw each named agent's scores, given in the order of the seeds."""
    import numpy as np
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4), layout="constrained")
    spread, settling = figure.subplots(1, 2)
    edges = np.histogram_bin_edges([score for each in scores.values() for score in each], _BINS)
    lines = []
    for each in scores.values():
        values = np.array(each, dtype=float)
        games = np.arange(1, len(values) + 1)
        means = values.cumsum() / games
        variances = np.maximum((values**2).cumsum() / games - means**2, 0)
        errors = np.sqrt(variances / np.maximum(games - 1, 1))
        lines += settling.plot(games, means)
        settling.fill_between(games, means - errors, means + errors, alpha=0.2, rasterized=True)
        spread.hist(values, list(edges), alpha=0.6)
    spread.set(title="Scores", xlabel="score", ylabel="games")
    settling.set(title="Mean so far, with its standard error", xlabel="games", ylabel="score")
    for label in settling.legend(lines, list(scores)).get_texts():
        label.set_parse_math(False)
    try:
        figure.savefig(path)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
