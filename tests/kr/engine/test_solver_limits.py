"""The solver is limited by its work, so that a busy machine changes no answer."""

import itertools

import pytest

from kr.engine import solver
from kr.engine.problems import Problem
from thinkaloud import ContradictionError, LimitError, Limits, Mind


def pigeons(holes):
    return f"""
        Bird({{{", ".join(f"b{n}" for n in range(holes + 1))}}}).
        Hole({{{", ".join(f"h{n}" for n in range(holes))}}}).
        all(b)(Bird(b) => nexists(1, 1, {holes})(h)(Hole(h): Sits(b, h))).
        all(h)(Hole(h) => nexists(_, 1, _)(b)(Bird(b): Sits(b, h))).
    """


def test_hard_work_is_refused_by_its_conflicts():
    with pytest.raises(LimitError, match=r"(?s)3000 conflicts.*solver_conflicts=N.*Sits\(b, h\)"):
        Mind(pigeons(14), limits=Limits(solver_conflicts=3000))


def test_a_slow_machine_changes_no_answer(monkeypatch):
    clock = itertools.count(step=0.2)
    monkeypatch.setattr(solver.time, "monotonic", lambda: next(clock))
    with pytest.raises(ContradictionError):
        Mind(pigeons(6))


def test_the_clock_is_the_only_limit_for_whoever_sets_only_the_clock():
    problem = Problem(0, ())
    assert solver.Allowance(problem, Limits(solver_seconds=60)).conflicts > 10**12
    both = Limits(solver_seconds=60, solver_conflicts=7)
    assert solver.Allowance(problem, both).conflicts == 7
    with pytest.raises(LimitError, match=r"0\.05 seconds.*solver_seconds=N"):
        Mind(pigeons(14), limits=Limits(solver_seconds=0.05))


def crowded(holes, escape):
    """Pigeons that cannot all sit, and need not if the atom `escape` is true."""
    seats = [[bird * holes + hole + 2 for hole in range(holes)] for bird in range(holes + 1)]
    rows = [(holes, ((-escape, 1), *((-seat, 1) for seat in own))) for own in seats]
    rows += [(1, tuple((seat, 1) for seat in hole)) for hole in zip(*seats, strict=True)]
    return Problem(holes * (holes + 1) + 1, tuple(rows))


def test_consequences_that_were_cut_short_are_not_given():
    assert solver.consequences(crowded(5, 1), True, Limits()) == (1,)
    with pytest.raises(LimitError):
        solver.consequences(crowded(12, 1), True, Limits(solver_conflicts=500))


def test_the_solves_of_one_question_share_the_limit():
    problem = crowded(6, 1)
    allowance = solver.Allowance(problem, Limits(solver_conflicts=10_000))
    with pytest.raises(LimitError):
        for solves in range(1000):  # noqa: B007
            assert not solver.Search(problem, allowance, []).solve([-1])
    assert solves > 1
