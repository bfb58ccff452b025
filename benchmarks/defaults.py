"""Birds under defaults, with a penguin for every ten and a tie for every hundred."""

from __future__ import annotations

from benchmarks.inference import answering, warm_up
from benchmarks.table import Figures
from benchmarks.timing import require, timed
from thinkaloud import Mind, Truth

_DEFAULTS = """
    normally Bird(?x) => Flies(?x)
    normally Penguin(?x) => ~Flies(?x)
    normally Caged(?x) => ~Flies(?x)
    all(x)(Penguin(x) => Bird(x)).
"""
# As many rules, with nothing to conflict.
_STRICT = """
    all(x)(Bird(x) => Flies(x)).
    all(x)(Penguin(x) => ~Sings(x)).
    all(x)(Caged(x) => ~Sings(x)).
    all(x)(Penguin(x) => Bird(x)).
"""
_CHANGES = 500


def _flock(size: int) -> list[str]:
    birds = [f"Bird(b{n})." for n in range(size)]
    penguins = [f"Penguin(b{n})." for n in range(0, size, 10)]
    return birds + penguins + [f"Caged(b{n})." for n in range(1, size, 100)]


def birds(size: int) -> Figures:
    Mind(_DEFAULTS + "Bird(a). Caged(a).").ask("Flies(a)")
    return answering([_DEFAULTS, *_flock(size)], "Flies(?x)", size - size // 10 - size // 100)


def strict(size: int) -> Figures:
    return answering([_STRICT, *_flock(size)], "Flies(?x)", size)


def exceptions(size: int) -> Figures:
    mind = Mind("\n".join([_DEFAULTS, *_flock(size)]))

    def work() -> None:
        for _ in range(_CHANGES):
            mind.believe("Penguin(b2)")
            require(mind.ask("Flies(b2)").truth, Truth.FALSE)
            mind.disbelieve("Penguin(b2)")
            require(mind.ask("Flies(b2)").truth, Truth.TRUE)

    return timed(work)


def tested(size: int) -> Figures:
    warm_up()
    mind = Mind("""
        all(x)({Person(x), unless(Parent(?p, x))} &=> Founder(x)).
        all(x, n)({Person(x), count(?c, Parent(x, ?c), n)} &=> Children(x, n)).
    """)

    def work() -> None:
        mind.tell(" ".join(f"Person({n})." for n in range(size)))
        for n in range(1, size):
            mind.believe(f"Parent({n // 2}, {n})")
            require(mind.ask(f"Founder({n})").truth, Truth.UNKNOWN)
        require(len(mind.ask("Founder(?x)")), 1)

    return timed(work)
