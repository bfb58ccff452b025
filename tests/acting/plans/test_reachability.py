import tracemalloc

import pytest

from acting.plans.reachability import Join, Reachability, Reached
from acting.plans.task import Effort, GaveUpError
from kr.limits import Limits
from kr.terms import Var


def test_a_join_past_the_limit_is_refused_before_it_is_made():
    engine = Reachability(None, Effort(Limits(plan_states=10_000)).spend)
    engine.add_clause(Join([Reached(("Thing", Var(name))) for name in "xy"]))
    engine.add(("Thing", number) for number in range(1000))
    tracemalloc.start()
    try:
        with pytest.raises(GaveUpError):
            engine.advance()
        assert tracemalloc.get_traced_memory()[1] < 5_000_000
    finally:
        tracemalloc.stop()
