"""The smallest problem of each domain of the benchmark, judged by the benchmark's validator."""

import pytest

from benchmarks.planning.problems import SIZES, generate
from benchmarks.planning.validate import Validator, read
from kr.limits import Limits
from thinkaloud.views.planning import plan_files


@pytest.fixture(scope="module")
def smallest(tmp_path_factory):
    problems = list(generate(tmp_path_factory.mktemp("problems"), 1))
    return {domain.stem: (domain, problem) for domain, problem in reversed(problems)}


@pytest.mark.parametrize("name", [maker.__name__ for maker in SIZES])
def test_the_plan_is_valid_and_needs_its_first_and_last_steps(name, smallest, capsys):
    domain, problem = smallest[name]
    assert plan_files(str(domain), str(problem), Limits(plan_states=50_000)) == 0
    steps, validator = read(capsys.readouterr().out), Validator(domain, problem)
    assert validator.is_plan(steps)
    assert not validator.is_plan(steps[1:])
    assert not validator.is_plan(steps[:-1])
