"""The four orders, `consider`, the two modes, and ties."""

import os
import random
from itertools import combinations, pairwise, permutations

import pytest

from acting.driver import Driver
from kr.formulas import key_of
from kr.syntax import show
from kr.terms import negate
from tests.acting.running import printed
from tests.inside import kb_of
from tests.kr import generate
from tests.kr.truth_table import greedy, models
from thinkaloud import ContradictionError, Mind

SEEDS = range(int(os.environ.get("THINKALOUD_SEEDS", "30")))
AUTO = "br-mode auto\n"
EXPLICIT, SOURCE = AUTO + "set-order explicit\n", AUTO + "set-order source\n"
TOLD = "nand{p, q}. p. q. "


@pytest.mark.parametrize(
    ("program", "believed"),
    [
        (AUTO + TOLD, "q and ~p"),
        (AUTO + TOLD + "p.", "p and ~q"),
        (AUTO + "fluent q\n" + TOLD, "p and ~q"),
        (AUTO + "p. q. nand{p, q}.", "q and ~p"),
        ("p. perform believe(p => q)\nperform consider(~q)\n", "p and ~q"),
        ("p. p => q. perform consider(~q)\n", "~p and ~q"),
        ("p and q. perform consider(~q)\n", "q"),
        ("p and q. perform believe(~q)\n", "~q and unknown(p)"),
        ("nand{At(a), At(b), q}. q. At(a). perform believe(At(b))\n", "q and ~At(a)"),
        (AUTO + "set-order null-order\n" + TOLD + "IsLessEntrenched(q, p).", "q and ~p"),
        (EXPLICIT + TOLD + "IsLessEntrenched(q, p). IsLessEntrenched(p, wff1).", "p and ~q"),
        (EXPLICIT + TOLD + "IsLessEntrenched(wff1, {p, q}).", "p and q"),
        (EXPLICIT + TOLD + "IsLessEntrenched(p, z). IsLessEntrenched(z, p).", "q and ~p"),
        (EXPLICIT + "p. ~p. IsLessEntrenched(~p, z). IsLessEntrenched(z, p).", "p"),
        (EXPLICIT + "p. ~p. all(x)(Sure(x) => IsLessEntrenched(~x, x)). Sure(p).", "p"),
        (EXPLICIT + "p. IsLessEntrenched(~p, p). perform believe(~p)\n", "~p"),
        (SOURCE + TOLD + "HasSource(q, rumour).", "p and ~q"),
        (SOURCE + TOLD + "HasSource(p, a). HasSource(q, b). IsBetterSource(a, b).", "p"),
        (
            SOURCE + TOLD + "HasSource(p, {a, c}). HasSource(q, b). "
            "IsBetterSource(a, b). IsBetterSource(b, c).",
            "p",
        ),
        (
            SOURCE + "IsBetterSource(a, b). perform consider(p, a)\nperform consider(~p, b)\n",
            "p and HasSource(~p, b)",
        ),
        (
            SOURCE + "IsBetterSource(a, b). IsBetterSource(b, a).\n"
            "perform consider(p, a)\nperform consider(~p, b)\n",
            "~p",
        ),
    ],
)
def test_what_stays(program, believed):
    Mind(f"{program}\nexpect {believed}.")


def test_a_revision_reports_its_conflict():
    lines = printed(Mind("p. p => q. r."), "perform believe(~q)")
    assert lines[0] == "I give up p, which conflicts with:"
    assert [line.split("  ")[1] for line in lines[1:]] == ["p => q", "~q"]


def test_manual_mode_with_nobody_to_ask_lists_a_minimal_conflict():
    mind = Mind("p. r. p => q.")
    with pytest.raises(ContradictionError) as raised:
        mind.tell("~q.")
    assert [line.split("  ")[1] for line in raised.value.message.split("\n")[1:]] == [
        "p",
        "p => q",
        "~q",
    ]
    mind.tell("expect q.")


@pytest.mark.parametrize(
    ("modes", "offered"),
    [
        ("br-mode manual\n", [["nand{p, q}", "p", "q"]]),
        (SOURCE + "br-tie-mode manual\n", [["p", "q"]]),
        (SOURCE + "br-tie-mode manual\nIsBetterSource(a, b).", []),
    ],
)
def test_a_person_is_asked_only_what_the_order_leaves_open(modes, offered):
    mind, asked = Mind(modes + " HasSource(p, a). HasSource(q, b)."), []

    def drop_q(candidates):
        asked.append(sorted(show(each.formula) for each in candidates))
        return [each for each in candidates if each.formula == "q"]

    Driver(mind).appoint(drop_q)
    mind.tell(TOLD + "expect p and ~q.")
    assert asked == offered


def conflicting(rng, count):
    """Different formulas that could each be true alone. None has a variable, which would range
    over the formulas themselves once the order names them."""
    formulas = {}
    while len(formulas) < count:
        formula = rng.choice([generate.literal, generate.compound])(rng)
        for each in (formula, negate(formula))[: rng.choice([1, 1, 2])]:
            if models(each):
                formulas[key_of(each)] = each
    return list(formulas.values())[:count]


def kept_by(program, formulas):
    told = "".join(f"{show(each)}.\n" for each in (*generate.CAST, *formulas))
    mind = Mind(f"{program}\n{told}expect Known(a).")
    return {key_of(each) for each in formulas} & set(kb_of(mind).hypotheses)


@pytest.mark.parametrize("order", ["explicit", "source"])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_total_order_keeps_what_brute_force_keeps(seed, order):
    rng = random.Random(seed)
    formulas = conflicting(rng, 14)
    ranked = rng.sample(formulas, len(formulas))
    names = [show(each) for each in ranked]
    if order == "explicit":
        facts = [f"IsLessEntrenched({low}, {high})." for high, low in pairwise(names)]
    else:
        facts = [f"IsBetterSource(s{n}, s{n + 1})." for n in range(len(names))]
        for n, name in enumerate(names):
            facts += [f"HasSource({name}, s{m})." for m in (n, rng.randint(n, len(names)))]
    program = f"{AUTO}set-order {order}\n" + "\n".join(facts)
    assert kept_by(program, formulas) == set(map(key_of, greedy(ranked)))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_partial_order_keeps_what_one_of_its_extensions_keeps(seed):
    rng = random.Random(seed)
    formulas = conflicting(rng, 6)
    hidden = rng.sample(formulas, len(formulas))
    pairs = [pair for pair in combinations(hidden, 2) if rng.random() < 0.4]
    facts = [f"IsLessEntrenched({show(low)}, {show(high)})." for high, low in pairs]
    extensions = (
        ranked
        for ranked in permutations(formulas)
        if all(ranked.index(high) < ranked.index(low) for high, low in pairs)
    )
    kept = kept_by(EXPLICIT + "\n".join(facts), formulas)
    assert any(kept == set(map(key_of, greedy(ranked))) for ranked in extensions)
