"""A change costs what it touches, counted in atoms and instances instead of seconds."""

import pytest

from tests.inside import reasoner_of
from thinkaloud import Mind, Truth

PLACES = range(300)


def atoms_touched(mind, change):
    network, touched = reasoner_of(mind).grounder.network, []
    clear_logs = network.clear_logs

    def counting():
        touched.extend(network.changed_atoms())
        clear_logs()

    network.clear_logs = counting
    change()
    return len(set(touched))


@pytest.mark.parametrize(
    "constraint",
    [
        "andor(1, 1){" + ", ".join(f"At({n})" for n in PLACES) + "}.",
        "nexists(_, 1, _)(r)(Room(r): At(r)).",
        "nexists(1, 1, 300)(r)(Room(r): At(r)).",
    ],
    ids=["andor", "at most one", "exactly one"],
)
def test_moving_among_many_places_visits_few(constraint):
    mind = Mind("".join(f"Room({n}). " for n in PLACES) + constraint + " At(0).")
    assert 0 < atoms_touched(mind, lambda: mind.believe("At(7)")) < 12
    assert [each["r"] for each in mind.ask("At(?r)")] == [7]
    assert len(mind.ask("At(?r)").denied) == len(PLACES) - 1


def test_a_symmetric_rule_makes_instances_only_for_its_facts():
    facts = "".join(f"Wed(a{n}, b{n}). " for n in PLACES)
    mind = Mind("all(x, y)(Wed(x, y) <=> Wed(y, x)). " + facts)
    assert reasoner_of(mind).grounder.instance_count <= 4 * len(PLACES)
    assert atoms_touched(mind, lambda: mind.disbelieve("Wed(a5, b5)")) == 2
    assert mind.ask("Wed(b5, a5)").truth is Truth.UNKNOWN


def test_a_stream_of_values_leaves_nothing_behind():
    mind = Mind("""
        nexists(_, 1, _)(t)(Heat(t): Heat(t)).
        all(t)({Heat(t), t > 10} &=> Hot(degrees(t))).
        wheneverdo(Hot(?d), noop()).
    """)

    def size_after(values):
        for value in values:
            mind.believe("Heat(?t)", t=value)
        return sum(len(each.atoms) for each in reasoner_of(mind).ground.relations.values())

    assert size_after(range(20)) == size_after(range(20, 200))


@pytest.mark.parametrize("connective", ["xor", "iff"])
@pytest.mark.parametrize("depth", [7, 8, 40])
@pytest.mark.parametrize("shape", ["{}", "all(x)(Thing(x) => {})"])
def test_deeply_nested_parities_take_a_few_rules_each(connective, depth, shape):
    x = "x" if "x" in shape else "a"
    formula = f"P0({x})"
    for n in range(1, depth + 1):
        formula = f"{connective}{{P{n}({x}), {formula}}}"
    mind = Mind(f"Thing(a). {shape.format(formula)}.")
    assert sum(len(each.rules) for each in reasoner_of(mind).with_rules) < 10 * depth
    mind.tell(" ".join(f"P{n}(a)." for n in range(2, depth + 1)))
    assert mind.ask("P0(a)").truth is Truth.UNKNOWN
    mind.tell("P1(a).")
    holds = connective == "iff" or depth % 2 == 0
    assert mind.ask("P0(a)").truth is (Truth.TRUE if holds else Truth.FALSE)
    assert len(mind.why("P0(a)").hypotheses) == depth + 1 + ("x" in shape)
