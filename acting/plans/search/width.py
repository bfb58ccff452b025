"""Best-first width search. It prefers a state that shows a fact, or a pair, not seen before among
states that have got as far. That costs little, and crosses plateaus where heuristics are lost."""

from __future__ import annotations

from collections import defaultdict
from heapq import heappop, heappush

from acting.plans.search.ff import RelaxedPlanner
from acting.plans.search.landmarks import Landmarks
from acting.plans.search.relaxation import Relaxation, effects
from acting.plans.search.space import Parents, Search, StateSpace, bits_of, path


class _Seen:
    def __init__(self) -> None:
        self._facts = 0
        self._pairs: dict[int, int] = defaultdict(int)

    def novelty(self, state: int, fresh: int) -> int:
        """The size of the least new set of facts, or 3. Any such set has one of `fresh`."""
        pairs, novelty = self._pairs, 3
        for fact in bits_of(fresh):
            if new := state & ~pairs[fact]:
                pairs[fact] = pairs[fact] | new if pairs[fact] else state
                if novelty == 3 and any(not pairs[other] >> fact & 1 for other in bits_of(new)):
                    novelty = 2
        if state & ~self._facts:
            self._facts |= state
            return 1
        return novelty


def by_width(
    space: StateSpace, graph: Relaxation, relaxed: RelaxedPlanner, landmarks: Landmarks
) -> Search:
    operators, meter = space.task.operators, space.meter
    parents: Parents = {space.initial: None}
    # How far a state has got: the landmarks ahead, and the facts of a relaxed plan made true.
    seen: dict[tuple[int, int], _Seen] = defaultdict(_Seen)
    # `wanted` is 0 where a landmark has just been gained, and a new relaxed plan is due.
    queue = [(1, 0, 0, space.initial, 0, 0, 0)]
    while queue:
        _, ahead, _, state, past, wanted, done = heappop(queue)
        facts = space.facts(state)
        if facts is None:
            continue
        if not wanted:
            nodes = graph.nodes(facts)
            hints = relaxed.plan(nodes)
            if hints is None:
                continue
            past, ahead = landmarks.progress(past, nodes)
            for number in hints:
                for effect in effects(operators[number]):
                    wanted |= space.mask(effect.adds)
            # A spare bit keeps it from being 0.
            wanted = wanted & ~state | 1 << space.task.size
        for number in space.applicable(facts):
            after = space.after(number, state, facts)
            if after in parents:
                continue
            parents[after] = state, number
            yield
            its_facts = space.facts(after)
            if its_facts is None:
                continue
            if space.is_goal(its_facts):
                return path(parents, after)
            its_past, its_ahead = landmarks.progress(past, graph.nodes(its_facts))
            its_wanted, its_done = (0, 0) if its_ahead < ahead else (wanted, done | after & wanted)
            fresh = after & ~state if (its_ahead, its_done) == (ahead, done) else after
            meter.ticks += 40 + 3 * fresh.bit_count()
            novelty = seen[its_ahead, its_done.bit_count()].novelty(after, fresh)
            rank = novelty, its_ahead, len(parents)
            heappush(queue, (*rank, after, its_past, its_wanted, its_done))
    return None
