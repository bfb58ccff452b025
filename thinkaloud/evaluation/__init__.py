"""Tournaments: many games, each in a process that may crash or hang without harming the rest."""
