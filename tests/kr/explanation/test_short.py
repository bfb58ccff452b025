"""`why` gives a proof as a tutor would."""

import random
import re
from textwrap import dedent

import pytest

from acting.explaining.conditions import prover_of
from kr.engine.rules import ABSURD
from kr.explanation.steps import By
from kr.syntax import parse_program, show, show_statement
from kr.terms import ANDOR, disjunction, negate
from tests.inside import conditions_of
from tests.kr import generate
from tests.kr.explanation.cuts import assert_is_a_cut, fits
from tests.kr.explanation.test_proofs_against_truth_table import SEEDS
from tests.kr.truth_table import entails, models_of_all
from thinkaloud import Mind


def short(program, question, margins=False):
    mind = program if isinstance(program, Mind) else Mind(dedent(program))
    explanation = mind.why(question)
    assert_is_a_cut(explanation)
    lines = explanation.short.splitlines()
    return [re.sub(r"(?<=\.)   +(.*)", r" [\1]" if margins else "", line) for line in lines]


def test_the_rule_comes_first_with_its_values_and_its_tests():
    program = """\
        Weighs(bag, 12).
        all(x, n)({Weighs(x, n), n * 2 > 20} &=> {Heavy(x), Slow(x)}).
    """
    assert short(program, "Heavy(bag)", margins=True) == [
        "Heavy(bag).",
        "  If Weighs(bag, 12) and 12 * 2 > 20, then Heavy(bag). [<text>:2]",
        "  I was told that Weighs(bag, 12). [<text>:1]",
    ]


@pytest.mark.parametrize(
    ("program", "question", "rule"),
    [
        ("all(x)(P(x) => Q(x)). ~Q(a).", "~P(a)", "If P(a), then Q(a)."),
        ("all(x)({P(x), R(x)} => Q(x)). R(a).", "Q(a)", "If R(a), then Q(a)."),
        ("A or B. ~A.", "B", "A or B."),
        ("xor{A, B, C, D}. B.", "~D", "It cannot be both that B and that D."),
        ("all(x)(P(x)).", "P(a)", "I was told that for all x, P(x)."),
        (
            'gloss In(r) "I am in {r}"\nnexists(_, 1, _)(r)(In(r): In(r)). In(hall).',
            "~In(loft)",
            "It cannot be both that I am in hall and that I am in loft.",
        ),
    ],
)
def test_a_rule_is_said_as_the_step_used_it(program, question, rule):
    assert short(program, question)[1] == f"  {rule}"


def test_a_long_line_pushes_no_margin_off_the_terminal():
    name = "A" * 60
    lines = Mind(f"{name}. B. {{{name}, B}} &=> C.").why("C").short.splitlines()
    assert lines[-1] == "  I was told that B.   <text>:1"


def test_an_author_words_a_step_and_leaves_the_rule_as_it_was():
    mind = Mind("""
        gloss inferred({Calm(r), Next(r, ?c)} &=> ~Pit(?c)) "a pit there would make {r} breezy"
        all(r, c)({Calm(r), Next(r, c)} &=> ~Pit(c)).
        all(c)(Seen(c) => ~Pit(c)).
        Calm(a). Next(a, b). Seen(d).
    """)
    assert short(mind, "~Pit(b)")[1] == "  A pit there would make a breezy."
    assert short(mind, "~Pit(d)")[1] == "  If Seen(d), then Pit(d) is false."
    assert "breezy" not in mind.why("~Pit(b)").text


LEAK = """\
    all(x, y)({Leaks(x), Above(x, y), Room(y)} &=> Damp(y)).
    Above(loft, hall). Room(hall).
"""


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        ("Leaks(loft).", ["Leaks", "Above", "Room"]),
        ("Leaks(loft). Room(den). Room(loft).", ["Leaks", "Above"]),
        ("Leaks(loft). Room({den, loft}).", ["Leaks", "Above"]),
        ("perform believe(Leaks(loft))", ["Leaks"]),
        ("fluent Leaks\nLeaks(loft).", ["Leaks"]),
        ("Leaks(loft).\nbackground Room", ["Leaks", "Above"]),
        ("Leaks(loft).\nforeground Above", ["Above"]),
        ("fluent Leaks\nLeaks(loft).\nforeground Room", ["Leaks", "Room"]),
        ("Leaks(loft).\nbackground Room, Above, Leaks", ["Leaks", "Above", "Room"]),
        ("fluent Room\nnormally Leaks(loft).", ["Leaks", "Room"]),
    ],
)
def test_what_is_fixed_is_folded_beside_what_is_observed(more, shown, tmp_path):
    mind = Mind(dedent(LEAK) + more)
    mind.save(tmp_path / "mind.snlog")
    again = Mind()
    again.load(tmp_path / "mind.snlog")
    for each in (mind, again, mind.copy()):
        under = each.why("Damp(hall)").lines[0].under
        assert [line.formula.split("(")[0] for line in under if line.formula] == shown


def test_an_observation_has_its_step_and_its_source():
    mind = Mind("""
        {Hear(bell), Open(door)} &=> Guest.
        whendo(Hear(knock), consider(Open(door), porter)).
    """)
    mind.external("wait")
    run = mind.begin("snsequence(wait(), wait(), wait())")
    for percept in ("Hear(bell)", "Hear(knock)"):
        run.advance()
        mind.perceive([percept])
    run.advance()
    assert short(mind, "Guest", margins=True)[2:] == [
        "  I perceived Hear(bell). [step 1]",
        "  porter told me that Open(door). [step 2]",
    ]
    assert "accepted" not in mind.why("Guest").text


@pytest.mark.parametrize("default", ["", "normally Bird(?x) => Flies(?x)"])
def test_cases_in_a_game_build_on_what_is_proved(default):
    mind = Mind(f"Hum => or{{F, G, H}}. Calm => ~H. F => W. G => W. H => W.\n{default}")
    mind.external("wait")
    run = mind.begin("snsequence(wait(), wait())")
    run.advance()
    mind.perceive(["Hum", "Calm"])
    run.advance()
    assert short(mind, "W")[4:7] == [
        "  I perceived Hum.",
        "  H is false.",
        "    If Calm, then H is false.",
    ]


def test_cases_are_shown():
    assert short("or{A, B, C}. {A, C} => E. B => D. D => E.", "E") == [
        "E.",
        "  A, B or C.",
        "  If A or C, then E.",
        "  If B, then D; so E.",
    ]


def test_a_denial_that_leads_to_a_contradiction_is_one_case():
    assert short("A <=> B. C <=> ~B. A => C.", "~B") == [
        "B is false.",
        "  Suppose that B.",
        "    Then A.",
        "    Then C is false.",
        "    Then I have a contradiction: if A, then C.",
    ]


def test_cases_within_cases():
    rules = "".join(f"{{{p}, {q}}} &=> W. " for p in "AB" for q in "CD")
    lines = short(f"A or B. C or D. {rules}", "W")
    assert [line for line in lines if "Suppose" in line] == [
        "  Suppose that A.",
        "  Suppose that A is false.",
    ]
    assert lines.count("    If D, then W.") == 2


def test_nothing_is_proved_twice():
    lines = short("A. A => B. B => C. {B, C} &=> D.", "D", margins=True)
    assert lines.count("    If A, then B. [<text>:1]") == 1
    assert lines[-1] == "    B. [see above]"


def test_an_instance_is_opened_though_an_earlier_one_had_no_room_for_it():
    program = "A. B. C. D. {A, B, C, D} &=> P(z). F. G. {P(z), F, G} &=> P(b)."
    lines = short(program, "P(?x)", margins=True)
    assert lines[2] == "  P(z). [see below]"
    assert lines[5:7] == ["P(z).", "  If A, B, C and D, then P(z). [<text>:1]"]


def test_a_long_proof_says_how_to_go_on():
    mind = Mind("N(0). all(n)({N(n), n < 500} &=> N(n + 1)).")
    assert fits(mind.why("N(500)"))
    assert short(mind, "N(500)", margins=True)[-1] == "      N(497). [why N(497)]"


def test_many_premises_share_a_line():
    members = [f"P({n})" for n in range(300)]
    mind = Mind(f"{'. '.join(members)}. {{{', '.join(members)}}} &=> Q.")
    assert short(mind, "Q")[-1].endswith("P(7) and 292 more of the kind.")
    assert fits(mind.why("Q"))


def test_a_dropped_belief_leads_with_what_displaced_it():
    mind = Mind("xor{Up, Down}. Up => Light.\nperform believe(Up)\nperform believe(Down)")
    displaced = "I came to believe that Down, so I gave up believing that Up."
    assert short(mind, "Up")[0] == displaced
    assert short(mind, "Light") == ["I do not know whether Light.", displaced]


def test_why_all_gives_the_whole_of_this_or_of_the_last_question(pipe):
    whole = str(Mind("A. A => B.").why("B")).replace("<text>", "<stdin>").splitlines()
    assert pipe("A. A => B.", "why all B").out == whole
    assert pipe("A. A => B.", "why B", "why all").out[3:] == whole


@pytest.mark.parametrize(
    ("text", "word", "question"),
    [
        ("why all P(a)", "why all", "P(a)"),
        ("why all ~P", "why all", "~P"),
        ("why all (A or B)", "why all", "A or B"),
        ("why all all(x)(P(x))", "why all", "all(x)(P(x))"),
        ("why all(x)(P(x))", "why", "all(x)(P(x))"),
        ("why all (x)(P(x))", "why", "all(x)(P(x))"),
        ("why allies", "why", "allies"),
    ],
)
def test_all_is_still_a_quantifier(text, word, question):
    (statement,) = parse_program(text)
    assert (statement.word, show(statement.question)) == (word, question)
    assert parse_program(show_statement(statement))[0][1:] == statement[1:]


def test_the_new_words_are_still_symbols():
    mind = Mind("background. foreground(a). background => Dim.")
    assert mind.why("Dim").hypotheses == ["background", "background => Dim"]


def assert_is_sound(split, goal, supposed, grounds):
    """Each step is valid, each case reaches the goal or cannot be, and no case is left out."""
    for step in split.steps():
        table = models_of_all([*step.premises, *step.rules])
        assert not table if step.formula == ABSURD else entails(table, step.formula)
        assert set(step.rules) <= set(grounds)
    ways = disjunction([goal, *(case.supposed for case in split.cases)])
    assert entails(models_of_all([*supposed, *(each.formula for each in split.cover)]), ways)
    for case in split.cases:
        reached = [*supposed, case.supposed, *(each.formula for each in case.steps)]
        if case.split:
            assert_is_sound(case.split, goal, reached, grounds)
        else:
            assert reached[-1] in (ABSURD, goal, *(goal[3:] if goal[0] is ANDOR else ()))


def test_the_cases_of_random_clauses_are_sound():
    splits = 0
    for seed in SEEDS:
        rng = random.Random(seed)
        told = []
        for _ in range(14):
            clause = disjunction([generate.literal(rng) for _ in range(rng.choice([2, 2, 3]))])
            told += [clause] * bool(models_of_all([*told, clause]))
        mind = Mind("".join(f"{show(each)}.\n" for each in told))
        prover = prover_of(conditions_of(mind))
        for goal in filter(prover.believes, [*generate.ATOMS, *map(negate, generate.ATOMS)]):
            if (step := prover.step(goal)).by is By.CASES:
                split, _ = prover.cases(step)
                assert_is_sound(split, goal, [], step.grounds)
                splits += 1
    assert splits >= len(SEEDS) // 3
