"""Lists as terms: one object for each, and nothing that recurs on their length."""

import copy
import pickle

import pytest

from acting.values import Compound, List, to_term, to_value
from kr.errors import InputError
from kr.lists import list_of
from kr.matching import is_ground, is_too_big, matches, substitute
from kr.syntax import show
from kr.terms import EMPTY, Op, TermSet, Var, sort_key

HEAD, REST = Var("head"), Var("rest")


def test_equal_lists_are_one_object():
    assert list_of(["a"], list_of([("f", 1)])) is list_of(["a", ("f", 1)])
    assert list_of([HEAD], list_of(["a", REST])) == list_of([HEAD, "a", REST])


def test_a_pattern_takes_a_list_apart_and_puts_it_together():
    pattern, whole = list_of([HEAD, (Op.PLUS, HEAD, 1)], REST), list_of([1, 2, 9])
    [found] = matches(pattern, whole, {})
    assert found == {HEAD: 1, REST: list_of([9])}
    assert substitute(pattern, found) is whole
    assert is_ground(whole)
    for other in (EMPTY, list_of([1]), list_of([1, 3]), "a", ("f", 1, 2)):
        assert matches(pattern, other, {}) == []


def test_the_rest_of_a_list_is_a_list():
    with pytest.raises(InputError, match="must be a list, and b is not one"):
        substitute(list_of(["a"], REST), {REST: "b"})


def test_a_long_list_needs_no_stack():
    long = list_of(range(100_000))
    assert pickle.loads(pickle.dumps(long)) is copy.deepcopy(long) is long
    assert show(long).endswith("99998, 99999]")
    assert not is_too_big(("P", long), 1)
    assert sort_key(long) < sort_key(list_of([*range(99_999), "a"]))
    assert to_term(to_value(long)) is long


def test_nesting_counts_as_depth_and_so_does_doubling():
    nested = doubled = EMPTY
    for _ in range(30):
        nested, doubled = list_of([nested]), list_of([doubled, doubled])
    assert is_too_big(("P", nested), 30)
    assert not is_too_big(("P", nested), 31)
    assert is_too_big(("P", doubled), 100)


def test_one_order_on_all_terms():
    ordered = [-1, 2, "B", "a", ("f", 1), EMPTY, list_of([1]), list_of([1, 1]), list_of(["a"])]
    assert sorted(ordered[3:] + ordered[2::-1], key=sort_key) == ordered


def test_a_set_inside_a_list_prints_the_same_whichever_came_first():
    assert show(list_of([("f", TermSet(["b", "a"]))])) == "[f({a, b})]"


def test_lists_from_python():
    value = to_value(to_term(List(["a", List([0.5]), "a"])))
    assert value == ["a", [0.5], "a"]
    assert repr(value) == "[a, [0.5], a]"
    assert List(["f", 1]) != Compound(("f", 1))
    with pytest.warns(UserWarning, match="drops its repeats"):
        assert to_term(["a", "b", "a"]) == TermSet(["a", "b"])
