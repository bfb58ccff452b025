"""Agents that reason in logic, act on what they believe, and say why."""
