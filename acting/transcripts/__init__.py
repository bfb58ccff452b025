"""Recorded runs: writing them, reading them, and running them again. See docs/transcripts.md."""
