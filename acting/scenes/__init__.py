"""Scenes: what `draw` statements make of a mind's beliefs, or of a world's true facts."""
