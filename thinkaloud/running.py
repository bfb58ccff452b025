"""The work of `thinkaloud run`, apart from its options, so that it can start without typer."""

from __future__ import annotations

import os
from collections.abc import Sequence

from kr.limits import Limits
from thinkaloud.output import Output


def run_files(
    files: Sequence[str | os.PathLike[str]], as_json: bool, seed: int, limits: Limits
) -> None:
    from acting.mind import Mind

    mind = Mind(seed=seed, limits=limits)
    Output(as_json).follow(mind)
    for file in files:
        mind.load(file)
