"""The tests mirror the source. Programs that check themselves are in the other folders."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
