import os
import subprocess
import sys
from importlib.util import find_spec

import pytest

from acting.plans.search import downward
from acting.plans.search.solve import solve
from acting.plans.task import Effort, GaveUpError, Operator, Task
from kr.errors import InputError, ThinkaloudError
from kr.limits import Limits
from tests.acting.plans.search.tasks import cost, is_plan, least_cost, random_task

ONE_STEP = Task(1, (), (0,), (), [Operator((), (), (0,), (), (), 1)], [])


def by_downward(task, optimal=False):
    return solve(task, Effort(Limits()), optimal, "fast-downward")


@pytest.mark.skipif(not find_spec("up_fast_downward"), reason="needs the extra fast-downward")
@pytest.mark.parametrize("optimal", [False, True])
def test_fast_downward_agrees_with_breadth_first_search(optimal):
    for seed in range(int(os.environ.get("THINKALOUD_SEEDS", 100))):
        task = random_task(seed)
        least, plan = least_cost(task), by_downward(task, optimal)
        assert (plan is None) == (least is None), seed
        if plan is not None:
            assert is_plan(task, plan), seed
            assert not optimal or cost(task, plan) == least, seed
    assert "up_fast_downward" not in sys.modules


def test_it_says_how_to_install_fast_downward(monkeypatch):
    monkeypatch.setattr(downward, "find_spec", lambda name: None)
    with pytest.raises(InputError, match=r"pip install .*\[fast-downward\]"):
        by_downward(ONE_STEP)


@pytest.mark.parametrize(
    ("ending", "error", "words"),
    [
        (subprocess.TimeoutExpired("", 60), GaveUpError, "for 60 s, so there may yet be a plan"),
        (subprocess.CompletedProcess("", 22), GaveUpError, "out of memory"),
        (subprocess.CompletedProcess("", 33, "", "Oh"), ThinkaloudError, "status 33\nOh"),
        (PermissionError("denied"), ThinkaloudError, "could not be run: denied"),
    ],
)
def test_a_run_that_ends_badly_is_not_taken_for_there_being_no_plan(
    monkeypatch, ending, error, words
):
    def run(*arguments, **options):
        if isinstance(ending, Exception):
            raise ending
        return ending

    monkeypatch.setattr(downward, "executable", lambda: "downward")
    monkeypatch.setattr(subprocess, "run", run)
    with pytest.raises(error, match=words):
        downward.downward_plan(ONE_STEP, Effort(Limits()), False)


def test_an_unknown_planner_is_refused():
    with pytest.raises(InputError, match="built-in or fast-downward"):
        solve(ONE_STEP, Effort(Limits()), planner="lama")
