"""Following each possible initial state, for conditional effects whose conditions are unknown.

`Would(t, F)` says that F would hold now if `Initially(t)`. Actions change it by conditions that are
always known, and what is sensed rules starts out.
"""

from __future__ import annotations

from collections.abc import Iterator

from domains.pddl.model import PddlProblem
from domains.pddl.names import Spellings
from domains.pddl.uncertainty import Uncertainty
from kr.syntax import show

_KNOWING = """\
condition Surely(?f) := Part(?f, ?p) and
    unless(Start(?t, ?p) and unless(Would(?t, ?f)) and unless(~Initially(?t)))
condition SurelyNot(?f) := unless(Would(?t, ?f) and unless(~Initially(?t)))"""


def following_starts(
    pddl: PddlProblem, names: Spellings, uncertainty: Uncertainty
) -> Iterator[str]:
    if not uncertainty.tracked:
        return
    yield _KNOWING
    sensed = {each: None for each in uncertainty.sensed() if each[0] in uncertainty.tracked}
    for name, size in dict.fromkeys((row[0], len(row)) for row in sensed):
        atom = show(names.atom((name, *(f"?x{n}" for n in range(1, size)))))
        yield f"{{Initially(?t), Would(?t, {atom})}} &=> {atom}."
        yield f"{{Initially(?t), ~Would(?t, {atom})}} &=> ~{atom}."
    count = 0
    for part, (atoms, starts) in enumerate(uncertainty.components, 1):
        tags = range(count + 1, (count := count + len(starts)) + 1)
        visible = [each for each in atoms if each in sensed]
        pddl.allow(len(starts) * len(visible), "facts about the possible initial states")
        yield from (f"Part({show(names.atom(each))}, part{part})." for each in atoms)
        yield f"xor{{{', '.join(f'Initially(start{tag})' for tag in tags)}}}."
        for tag, true in zip(tags, map(dict.fromkeys, starts), strict=True):
            yield f"Start(start{tag}, part{part})."
            for each in (*true, *(each for each in visible if each not in true)):
                yield f"{'~' * (each not in true)}Would(start{tag}, {show(names.atom(each))})."
