"""Past the doors, for the few tests that count the engine's work or compare its state."""


def kb_of(mind):
    return mind._interpreter.kb


def conditions_of(mind):
    return mind._interpreter.conditions


def reasoner_of(mind):
    return kb_of(mind)._reasoner
