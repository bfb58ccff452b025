"""Minds and games in Jupyter: `%%snlog` cells, and tables, trees and the viewer to show them."""

from __future__ import annotations

from typing import TYPE_CHECKING, TypeVar

from kr.extras import require_extra

if TYPE_CHECKING:
    from acting.mind import Mind
    from acting.worlds.episode import Episode

__all__ = ["watch"]

_Subject = TypeVar("_Subject", "Mind", "Episode")


def watch(subject: _Subject) -> _Subject:
    """Show what a mind or a game says from now on, and record the game for the viewer."""
    require_extra("notebook", "IPython", "watch()")
    from thinkaloud.notebook.cells import session_of

    session_of(subject)
    return subject
