"""Belief revision: ranking hypotheses, and giving up the fewest and least that conflict."""
