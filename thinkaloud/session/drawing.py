"""What draws the scenes of a game."""

from __future__ import annotations

from acting.scenes.studio import Studio
from acting.worlds.episode import Episode
from domains.registry import spec_that_draws


def studio_for(episode: Episode | None) -> Studio:
    return Studio(episode.world, spec_that_draws(episode.world)) if episode else Studio()
