"""Running statements, and reading what they print."""

from tests.inside import kb_of
from thinkaloud import Mind
from thinkaloud.session.wording import SHOWN, words_for


def printed(mind, program):
    lines = []
    stop = mind.subscribe(lambda event: lines.extend(words_for(event)), *SHOWN)
    try:
        mind.tell(program)
    finally:
        stop()
    return lines


def held(mind):
    """The current hypotheses from old to new, and whether an act took each on."""
    return [(each.key, each.taken) for each in kb_of(mind).in_order()]


def reloaded(mind, folder):
    mind.save(folder / "mind.snlog")
    twin = Mind()
    twin.load(folder / "mind.snlog")
    return twin
