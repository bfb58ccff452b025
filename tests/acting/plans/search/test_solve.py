import os

import pytest

from acting.plans.search.astar import cheaper_plan
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.solve import solve
from acting.plans.search.space import StateSpace
from acting.plans.task import Effort
from kr.limits import Limits
from tests.acting.plans.search.tasks import cost, is_plan, least_cost, random_task

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", 600)))


@pytest.mark.parametrize("optimal", [False, True])
def test_the_search_agrees_with_breadth_first_search(optimal):
    for seed in SEEDS:
        task = random_task(seed)
        least, plan = least_cost(task), solve(task, Effort(Limits()), optimal)
        assert (plan is None) == (least is None), seed
        if plan is not None:
            assert is_plan(task, plan), seed
            assert cost(task, plan) == least, seed


def test_a_star_alone_finds_a_cheapest_plan():
    for seed in SEEDS:
        task = random_task(seed)
        plan = cheaper_plan(StateSpace(task), Relaxation(task), 10**6, Effort(Limits()))
        assert (None if plan is None else cost(task, plan)) == least_cost(task), seed
        assert plan is None or is_plan(task, plan), seed
