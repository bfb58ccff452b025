"""Opening a transcript, whose maps may be in the form that the first release wrote."""

from __future__ import annotations

import os
from functools import cache
from typing import TYPE_CHECKING

from acting.transcripts.reader import Transcript, read_transcript
from kr.limits import Limits

if TYPE_CHECKING:
    from domains.wumpus.released import PictureReader


def open_transcript(path: str | os.PathLike[str], limits: Limits | None = None) -> Transcript:
    @cache
    def reader() -> PictureReader:
        from domains.wumpus.released import PictureReader

        return PictureReader()

    return read_transcript(path, limits, {"picture": lambda event: reader()(event)})
