"""The record of what was given up can be copied without the reasoner."""

import copy
import pickle

import pytest

from acting.events import Revised
from thinkaloud import Mind


@pytest.mark.parametrize("twin_of", [copy.copy, lambda loss: pickle.loads(pickle.dumps(loss))])
def test_a_copy_has_its_conflict_and_no_reasoner(twin_of):
    mind, events = Mind("all(x)(P(x) => Q(x)). all(x)(Q(x) => R(x)). P(a). P(b)."), []
    mind.subscribe(events.append, Revised)
    mind.tell("perform believe(~R(a))")
    [loss] = events[0].losses
    twin = twin_of(twin_of(loss))
    assert len(twin.conflict) == 4
    assert [each.formula for each in twin.rivals] == [each.formula for each in loss.rivals]
    assert twin.hypothesis.formula == ("P", "a")
    assert twin.newcomer.formula == loss.newcomer.formula
    assert b"Reasoner" not in pickle.dumps(twin)
