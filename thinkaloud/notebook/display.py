"""Which objects a notebook shows as more than their `repr`, and how."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from acting.answers import Answers, Explanation
from acting.planned import Planned
from acting.solutions import Solution
from acting.transcripts.reader import Transcript
from acting.worked import WorkedChance
from acting.worlds.episode import Episode
from acting.worlds.events import Ending
from thinkaloud.evaluation.report import Report
from thinkaloud.notebook import tables, viewer
from thinkaloud.notebook.markup import Bundle
from thinkaloud.notebook.proofs import proof_tree, working_text

DRAWERS: dict[type, Callable[[Any], Bundle]] = {
    Answers: tables.answers_table,
    Ending: viewer.ending_text,
    Episode: viewer.episode_viewer,
    Explanation: proof_tree,
    Planned: tables.plan_table,
    Report: tables.report_table,
    Solution: tables.solution_text,
    Transcript: viewer.transcript_viewer,
    WorkedChance: working_text,
}


def bundle_of(shown: object) -> Bundle | None:
    """The entry point that `Displayed` objects call."""
    return next((draw(shown) for kind, draw in DRAWERS.items() if isinstance(shown, kind)), None)
