"""Minesweeper, and an agent who proves what she can and guesses by exact chances."""
