"""The work of `thinkaloud run`, apart from its options, so that it can start without typer."""

from __future__ import annotations

import os
from collections.abc import Sequence

from kr.limits import Limits
from thinkaloud.views.output import Output


def run_files(
    files: Sequence[str | os.PathLike[str]], as_json: bool, seed: int, limits: Limits
) -> None:
    from acting.mind import Mind
    from thinkaloud.session.wording import SHOWN

    mind = Mind(seed=seed, limits=limits)
    mind.subscribe(Output(as_json).event, *SHOWN)
    for file in files:
        mind.load(file)
