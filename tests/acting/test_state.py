"""One journal holds all of a mind's state: for errors, undo, Ctrl-C, copies and pickles."""

import copy
import gc
import os
import pickle
import sys
import threading
import tracemalloc
from collections import deque
from functools import partial
from itertools import count
from random import Random
from types import FunctionType, MethodType
from unittest import mock

import pytest

from acting.driver import Driver
from acting.events import Listeners
from acting.form import Forms
from acting.statements.saving import saved_text
from acting.statements.table import HANDLERS
from acting.worlds import Episode
from domains.wumpus import WumpusWorld
from kr.journal import Journal, Table
from tests.acting.running import printed
from tests.inside import reasoner_of
from thinkaloud import ActFailedError, ExpectationError, Limits, Mind, Said, Truth

START = """
fluent Lit
gloss Owl(x) "{x} is an owl"
condition Wise(?x) := Owl(?x) and unless(Young(?x))
all(x)(Owl(x) => Hunts(x)).
xor{Lit(hall), Lit(barn)}.
whendo(Hunts(?x), say(?x, " hunts")).
ifdo(Awake(?x), believe(Awake(?x))).
all(x)(ActPlan(wake(x), believe(~Asleep(x)))).
all(x)(Effect(wake(x), Owl(x))).
prior Rain 0.2
Owl(hoot). Lit(hall). Asleep(pip).
set-context night {Dark}
perform believe(~Lit(hall))
"""
MIXED = [
    "Owl(ann). Young(ann) or Old(ann). whendropped(Asleep(?x), say(up)). unknown(a, b).",
    "perform snsequence(wake(pip), do-one({say(a), say(b)}), disbelieve(Owl(hoot)))",
    "Awake(hoot)?\nOwl(bo)!\nwhy Hunts(bo)",
    'attach-primaction zap lispfn\ngloss Old(x) "old"\ncondition Hunts(?x) := Old(?x)\nexpert',
    "prior Snow 0.5\nchance Rain or Snow\nuvbr on\ntrace acting\nrandom-state 4\nfluent Owl",
    "br-mode auto\nset-default-context night\n~Dark.\nDark?",
    "clearkb",
    "perform believe(~Owl(hoot))\nexpect said(nothing)",
]
PROBE = """
list-asserted-wffs
list-terms
Wise(?x)?
why
why Lit(hall)
why Asleep(pip)
why Owl(hoot)
chance Rain
perform snsequence(try(wake(zed), noop()), do-one({say(1), say(2), say(3)}), try(zap(), say(none)))
Awake(zed)?
"""


def portrait(mind):
    """All that can be seen of a mind. Looking changes it, so this is the last thing to do."""
    said = list(mind._interpreter.runtime.said.items)
    return saved_text(mind._interpreter), said, printed(mind, PROBE)


def attempt(mind, program):
    try:
        mind.tell(program)
    except ExpectationError:
        return


def test_a_failed_call_leaves_no_act_defined():
    mind = Mind()
    with pytest.raises(ExpectationError):
        mind.tell("attach-primaction zap lispfn\nexpect P(a).")
    with pytest.raises(ActFailedError, match="no plan for zap"):
        mind.perform("zap()")


def test_why_does_not_cite_a_revision_that_was_rolled_back():
    mind = Mind("P(a).")
    with pytest.raises(ActFailedError):
        mind.perform("snsequence(believe(~P(a)), fail())")
    assert str(mind.why()) == "I have not done anything yet."
    mind.disbelieve("P(a)")
    assert str(mind.why("P(a)")) == "I do not know whether P(a)."


@pytest.mark.parametrize("program", MIXED)
def test_a_restore_takes_back_everything(program):
    mind = Mind(START)
    snapshot = Driver(mind).snapshot()
    attempt(mind, program)
    Driver(mind).restore(snapshot)
    assert portrait(mind) == portrait(Mind(START))


FORKS = [Mind.copy, copy.copy, copy.deepcopy, lambda mind: pickle.loads(pickle.dumps(mind))]


@pytest.mark.parametrize("fork", FORKS)
@pytest.mark.parametrize("program", MIXED)
def test_a_fork_is_the_same_mind_and_shares_nothing(program, fork):
    mind, witness = Mind(START), Mind(START)
    for each in (mind, witness):
        attempt(each, program + "\nuntrace")
    twin, expected = fork(mind), portrait(witness)
    assert portrait(twin) == expected
    twin.tell("clearkb")
    assert portrait(mind) == expected


def test_a_fork_says_what_was_given_up_and_why():
    assert "I gave up believing that Lit(hall)" in str(Mind(START).copy().why("Lit(hall)"))


def test_a_fork_does_the_policies_that_were_waiting():
    mind = Mind("whendo(Bell(), say(ring)).")
    mind.perceive(["Bell()"])
    assert printed(pickle.loads(pickle.dumps(mind)), "perform noop()") == ["ring"]


def double(number, result):
    return [(number, 2 * number)]


def twice(context, act):
    yield context.then(act)
    yield context.then(act)


def test_a_mind_is_pickled_with_the_functions_that_can_be():
    mind = Mind(limits=Limits(acts=77))
    mind.predicate(double), mind.control(twice), mind.primitive("size")(len), mind.external("step")
    mind.subscribe(lambda event: None)
    twin = pickle.loads(pickle.dumps(mind))
    act = "withsome(?n, double(4, ?n), twice(snsequence(size(abc), say(?n))))"
    assert printed(twin, f"perform {act}") == ["8", "8"]
    assert twin.begin("step()").advance() == ("step",)
    assert Driver(twin).limits.acts == 77


def test_a_mind_deep_in_an_act_or_a_game_is_pickled():
    deep = Mind("all(n)(n > 0 => ActPlan(down(n), snsequence(down(n - 1), noop()))).")
    deep.tell("ActPlan(down(0), say(bottom)).\nperform down(1200)")
    game = Episode(WumpusWorld("nrac05"), narration="quiet")
    game.play()
    for mind in (deep, game.mind):
        assert str(pickle.loads(pickle.dumps(mind)).why()) == str(mind.why())


def interrupted(work, moment):
    """Raise KeyboardInterrupt at the nth call. False if the work ends before that."""
    calls = count()

    def press(_frame, _event, _argument):
        if next(calls) == moment:
            raise KeyboardInterrupt

    sys.settrace(press)
    try:
        work()
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(None)
    return next(calls) > moment


def moments_of(work):
    """The first call from every third line; or with THINKALOUD_SEEDS set, every call."""
    calls = []
    sys.settrace(lambda frame, *_: calls.append((frame.f_back.f_code, frame.f_back.f_lineno)))
    try:
        work()
    finally:
        sys.settrace(None)
    firsts = {site: moment for moment, site in reversed(list(enumerate(calls)))}
    return range(len(calls)) if "THINKALOUD_SEEDS" in os.environ else sorted(firsts.values())[::3]


# Python drops an exception that is raised while a generator is being finalised, and says so.
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("program", MIXED)
def test_ctrl_c_at_any_call_leaves_the_mind_as_it_was_before_or_after(program):
    original = Mind(START)
    done = original.copy()
    attempt(done, program)
    before, after = portrait(original.copy()), portrait(done)

    def asked():
        mind = original.copy()
        mind.ask("Hunts(hoot)")
        return mind

    interruptions = 0
    for moment in moments_of(partial(attempt, asked(), program)):
        mind = asked()
        interruptions += interrupted(partial(attempt, mind, program), moment)
        assert portrait(mind) in (before, after), moment
    assert interruptions > 15


def test_an_undo_that_is_interrupted_is_finished():
    for moment in count(1):
        mind = Mind(START)
        driver = Driver(mind)
        snapshot = driver.snapshot()
        mind.tell(MIXED[0])
        was_interrupted = interrupted(lambda d=driver, s=snapshot: d.restore(s), moment)
        assert portrait(mind) in (portrait(Mind(START)), portrait(Mind(START + MIXED[0])))
        if not was_interrupted:
            break


def test_a_snapshot_costs_what_changes_after_it():
    def allocated(size):
        mind = Mind("all(x)(P(x) => Q(x))." + "".join(f"P({n})." for n in range(size)))
        tracemalloc.start()
        snapshot = Driver(mind).snapshot()
        mind.disbelieve("P(1)")
        Driver(mind).restore(snapshot)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert mind.ask("Q(1)").truth is Truth.TRUE
        return peak

    assert allocated(5000) < 2 * allocated(50)


def test_a_table_cannot_be_changed_behind_the_journal():
    table = Table(Journal())
    for change in (lambda: table.update(a=1), table.clear, lambda: table.__setitem__("a", 1)):
        with pytest.raises(TypeError, match="put"):
            change()


CONTAINERS = (dict, list, set, deque, bytearray, Random)


def strays(mind, exercise):
    """The attributes of a mind's parts that can change, but are neither state nor rebuilt.

    Listeners belong to the host. The reasoner is one view, and other tests hold it to its
    hypotheses.
    """
    journal = mind._interpreter.runtime.journal
    exempt = [journal, *journal.states, HANDLERS, reasoner_of(mind).hypotheses]
    parts, found = [mind], {}
    for part in parts:
        derived = set(_rebuilt_by(part)) if any(part is view for view in journal.views) else set()
        for name in {*getattr(part, "__dict__", ()), *getattr(part, "__slots__", ())} - derived:
            value = getattr(part, name)
            if isinstance(value, Listeners | Forms) or any(value is each for each in exempt):
                continue
            found[f"{type(part).__name__}.{name}"] = (part, name, value)
            is_ours = type(value).__module__.startswith(("acting.", "kr."))
            if is_ours and not any(value is each for each in parts):
                parts.append(value)
    exercise(mind)
    return sorted(
        label
        for label, (part, name, value) in found.items()
        if getattr(part, name) is not value or _holds_data(value)
    )


def _rebuilt_by(view):
    assigned = []

    def assign(self, name, value):
        assigned.append(name)
        object.__setattr__(self, name, value)

    with mock.patch.object(type(view), "__setattr__", assign):
        view.rebuild()
    return assigned


def _holds_data(value):
    is_wiring = type(value) is list and value and {*map(type, value)} <= {FunctionType, MethodType}
    return isinstance(value, CONTAINERS) and not is_wiring


def exercise(mind):
    for program in (START, *MIXED[:3], PROBE, *MIXED[3:]):
        attempt(mind, program)


def test_no_part_keeps_state_outside_the_journal():
    assert strays(Mind(), exercise) == []


def test_state_outside_the_journal_would_be_found():
    mind = Mind()
    runtime = mind._interpreter.runtime
    runtime.policies.grudges, runtime.plans.tries = [], 0
    mind.subscribe(lambda _: setattr(runtime.plans, "tries", runtime.plans.tries + 1), Said)
    assert strays(mind, exercise) == ["PlanLibrary.tries", "Policies.grudges"]


def test_minds_in_threads_leave_each_other_and_the_collector_alone():
    seen, thresholds = [], gc.get_threshold()

    def work():
        mind = Mind()
        mind.subscribe(lambda _: seen.append(gc.isenabled()))
        mind.tell(START + "".join(f"Owl(o{n})." for n in range(2000)))
        seen.append(len(mind.ask("Hunts(?who)")) == 2001)

    threads = [threading.Thread(target=work) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(seen) > 4000 and all(seen)
    assert gc.isenabled() and gc.get_threshold() == thresholds
