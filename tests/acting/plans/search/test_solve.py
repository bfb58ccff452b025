import os
import random

import pytest

from acting.plans.search.astar import cheaper_plan
from acting.plans.search.improve import drop_needless
from acting.plans.search.relaxation import Relaxation
from acting.plans.search.simplify import simplify
from acting.plans.search.solve import complete_searches, solve
from acting.plans.search.space import StateSpace
from acting.plans.task import Effort, GaveUpError, Operator, Task
from kr.limits import Limits
from tests.acting.plans.search.tasks import cost, is_plan, least_cost, random_task

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", 500)))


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


def finish(search):
    try:
        while True:
            next(search)
    except StopIteration as end:
        return end.value


def test_each_search_alone_is_sound_and_complete():
    for seed in SEEDS:
        task = random_task(seed)
        space, is_solvable = StateSpace(task), least_cost(task) is not None
        facts = space.facts(space.initial)
        if space.is_goal(facts):
            continue
        searches = complete_searches(space, Relaxation(task), facts)
        assert searches or not is_solvable, seed
        for plan in (finish(search) for search, _ in searches):
            assert (plan is not None) == is_solvable, seed
            if is_solvable:
                assert is_plan(task, plan), seed
                shorter = drop_needless(space, plan)
                assert is_plan(task, shorter), seed
                assert not any(
                    is_plan(task, shorter[:n] + shorter[n + 1 :]) for n in range(len(shorter))
                ), seed


def act(needs=(), adds=(), deletes=(), cost=1):
    return Operator(needs, (), adds, deletes, (), cost)


def switches(count):
    """Facts 0 to count - 1 go on and off freely."""
    return [act(adds=(n,)) for n in range(count)] + [act(deletes=(n,)) for n in range(count)]


def one_coin_for(wishes, count=30):
    """Each wish needs all the switches on, and uses a coin up. There is one coin too few."""
    coins = range(count, count + wishes - 1)
    goal = tuple(range(coins.stop, coins.stop + wishes))
    buy = [act((*range(count), coin), (wish,), (coin,)) for coin in coins for wish in goal]
    toggles = [act((), (n,), ((n + 1) % count,)) for n in range(count)]
    return Task(goal[-1] + 1, tuple(coins), goal, (), switches(count) + toggles + buy, [])


def test_goals_that_exclude_each_other_need_no_search():
    effort = Effort(Limits())
    assert solve(one_coin_for(2), effort) is None
    assert effort.spent == 0


@pytest.mark.parametrize("optimal", [False, True])
def test_past_the_limit_it_gives_up_and_does_not_deny_a_plan(optimal):
    with pytest.raises(GaveUpError, match="may yet be a plan"):
        solve(one_coin_for(3), Effort(Limits(plan_states=500)), optimal)


def test_what_does_not_bear_on_the_goal_is_left_out():
    task = Task(40, (), (0,), (), switches(40), [])
    assert simplify(task).origins == [0]


def test_a_task_of_a_few_thousand_states_gets_a_cheapest_plan_unasked():
    rng, side = random.Random(0), 50
    roads = [
        act((here,), (there,), (here,), rng.randint(0, 9))
        for here in range(side * side)
        for there in (here + 1, here + side)
        if there < side * side
    ]
    task = Task(side * side, (0,), (side * side - 1,), (), roads, [])
    paid = {0: 0}
    for (here,), _, (there,), _, _, price in roads:
        paid[there] = min(paid.get(there, 10**6), paid[here] + price)
    assert cost(task, solve(task, Effort(Limits()))) == paid[side * side - 1]
