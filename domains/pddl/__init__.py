"""PDDL: reading it, saying it in the belief language, and a world that simulates it."""
