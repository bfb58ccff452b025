"""`why` and `whynot` about beliefs."""

import json

import pytest

from kr.engine.reasoner import Reasoner
from kr.syntax import parse_term
from tests.inside import reasoner_of
from thinkaloud import Explanation, InputError, Limits, Mind, Said, Truth

WIDE = "andor(1, 1){" + ", ".join(f"At({n})" for n in range(40)) + "}"
CASES = "A or B. A => C. B => C."

# The program, the question, how its last step goes, and the premises of that step.
STEPS = [
    ("A => B. A.", "B", "rule", ["A"]),
    ("A => B. ~B.", "~A", "rule", ["~B"]),
    ("A and B.", "A", "rule", []),
    ("A and B. A.", "A", "told", []),
    ("all(x, y)({P(x), R(x, y)} &=> Q(y)). R(a, b). ~Q(b).", "~P(a)", "rule", ["R(a, b)", "~Q(b)"]),
    ("{A, B, C} 2=> D. A. B.", "D", "rule", ["A", "B"]),
    (f"{WIDE}. At(7).", "~At(9)", "rule", ["At(7)"]),
    (f"{WIDE}. At(7). Z => At(9).", "~Z", "rule", ["~At(9)"]),
    ("nexists(_, 1, _)(r)(At(r): At(r)). At(7).", "~At(9)", "rule", ["At(7)"]),
    ("S => nexists(1, 2, 2)(x)(R(x): Q(x)). R({a, b}). ~Q(a). ~Q(b).", "~S", "rule",
     ["R(a)", "R(b)", "~Q(a)", "~Q(b)"]),
    ("all(x)(P(x)). all(x)(P(x) => Q).", "Q", "rule", []),
    ("all(x)(P(x)). all(y)(P(y)) => R.", "R", "rule", []),
    ("all(n)({Num(n), n < 3} &=> Num(n + 1)). Num(0).", "Num(2)", "rule", ["Num(1)"]),
    ("all(r, x, y)({Sym(r), r(x, y)} &=> r(y, x)). Sym(W). W(a, b).", "W(b, a)", "rule",
     ["Sym(W)", "W(a, b)"]),
    ("P({a, b, c}).", "P({a, c})", "set", ["P({a, b, c})"]),
    (CASES, "C", "cases", []),
    (f"{CASES} C => D.", "D", "rule", ["C"]),
    (f"{CASES} C <=> D.", "D", "rule", ["C"]),
    (f"{CASES} C <=> D.", "C", "cases", []),
    ("P(a) or B. B => P(a). all(x)(P(x) => Q(f(x))).", "Q(f(a))", "rule", ["P(a)"]),
    ("A or B. A => C. B => D.", "C or D", "cases", []),
    ("A. A => (B or C).", "B or C", "rule", ["A"]),
    ("A. B.", "A and B", "parts", ["A", "B"]),
    ("B.", "A or B", "parts", ["B"]),
    ("A. ~B.", "~(A => B)", "parts", ["A", "~B"]),
    ("A => B. B => C.", "A => C", "supposition", []),
    ("all(x)(P(x) => Q(x)). all(x)(Q(x) => R(x)).", "all(x)(P(x) => R(x))", "supposition", []),
    ("", "1 < 2", "check", []),
    ("condition Idle(?x) := Owl(?x) and unless(Awake(?x))\nOwl(a).", "Idle(a)", "definition",
     ["Owl(a)", "unless(Awake(a))"]),
    ("B.", "either(A, B)", "parts", ["B"]),
    ("P(a). P(b).", "count(?x, P(?x), 2)", "parts", ["P(a)", "P(b)"]),
    ("all(x)(Owl(x) => ActPlan(greet(x), bow(x))). Owl(a).", "ActPlan(greet(a), ?p)", "rule",
     ["Owl(a)"]),
    ("all(n)(At(n) => Effect(go(), At(n + 1))). At(1).", "Effect(go(), ?p)", "rule", ["At(1)"]),
    ("Precondition({go(a), run(a)}, Up).", "Precondition(run(a), Up)", "rule", []),
]  # fmt: skip


@pytest.mark.parametrize(("program", "question", "by", "premises"), STEPS)
def test_the_last_step(program, question, by, premises):
    answer = Mind(program).why(question)
    steps = answer.proof
    assert (answer.truth, steps[0]["by"]) == (Truth.TRUE, by)
    assert sorted(steps[position]["formula"] for position in steps[0]["premises"]) == premises
    for step in steps:
        parse_term(step["formula"])
    assert (
        Mind("".join(f"{each}.\n" for each in answer.hypotheses) + definitions(program))
        .ask(question)
        .truth
        is Truth.TRUE
    )


def definitions(program):
    return "".join(line for line in program.splitlines() if line.startswith("condition"))


@pytest.mark.parametrize(
    ("formula", "english"),
    [
        ("~P(a)", "P(a) is false"),
        ("~(p and q)", "it is not the case that (p and q)"),
        ("~Owl(a)", "it is not the case that a is an owl"),
        ("{A, B} => {C, D}", "if A or B, then C and D"),
        ("{A, B, C} 2=> D", "if at least 2 of these hold: A; B; C, then D"),
        ("xor{A, B and C}", "exactly 1 of these holds: A; (B and C)"),
        ("nor{A, B}", "A is false and B is false"),
        ("A <=> B", "A exactly when B"),
        ("all(x, n)({Owl(x), Age(x, n), ~(n < 2)} &=> Next(x, n + 1))",
         "for all x and n, if x is an owl, Age(x, n) and n >= 2, then Next(x, n + 1)"),
        ("nexists(1, 2, 4)(x)(Owl(x): Wise(x))",
         "Wise(x) for 1 to 2 of the 4 values of x such that x is an owl"),
        ("Effect(go(), There, Sunny)", "after go(), There if Sunny"),
        ("all(x)(whendo(Owl(x), greet(x)))", "for all x, when x is an owl, I do greet(x)"),
    ],
)  # fmt: skip
def test_english_for_a_hypothesis(formula, english):
    mind = Mind(f'gloss Owl(x) "{{x}} is an owl"\n{formula}.')
    assert str(mind.why(formula)) == f"I was told that {english} (<text>:2)"


def test_an_open_question_proves_each_instance():
    mind = Mind("all(x)(Owl(x) => Hunts(x)). Owl(a). Owl(b). Cat(c).")
    answer = mind.why("Hunts(?x)")
    assert sorted(answer.hypotheses) == ["Owl(a)", "Owl(b)", "all(x)(Owl(x) => Hunts(x))"]
    assert answer.text.count("I believe that") == 2
    assert str(mind.why("Flies(?x)")) == "I know of no x such that Flies(x)."


def test_what_is_unknown_false_or_given_up():
    mind = Mind("A => B. A.")
    assert (str(mind.why("C")), mind.why("C").hypotheses) == ("I do not know whether C.", [])
    mind.believe("~B")
    answer = mind.why("A")
    assert (answer.truth, answer.hypotheses) == (Truth.FALSE, ["~B", "A => B"])
    assert answer.text.endswith("I gave up believing that A, because B is false.")
    mind.tell("clearkb")
    assert str(mind.why("A")) == "I do not know whether A."


def test_a_number_is_no_question():
    with pytest.raises(InputError, match="not a proposition"):
        Mind().why("3")


def test_shared_parts_are_spelled_out_once():
    rungs = "".join(f"{{a{n}, b{n}}} &=> {{a{n + 1}, b{n + 1}}}.\n" for n in range(40))
    answer = Mind(f"a0. b0.\n{rungs}").why("a40")
    assert answer.text.count(", because:") == 79
    assert "as shown above" in answer.text


@pytest.mark.parametrize("start", ["p0.", "a or b. a => p0. b => p0."])
def test_a_deep_chain_needs_no_recursion_and_prints_in_linear_size(start):
    depth = 2500
    answer = Mind(start + "".join(f"p{n} => p{n + 1}.\n" for n in range(depth))).why(f"p{depth}")
    assert sum(step["by"] == "rule" for step in json.loads(json.dumps(answer.proof))) == depth
    assert len(answer.text) < 120 * depth


def test_a_proof_visits_only_the_hypotheses_that_it_uses(monkeypatch):
    crowd = "".join(f"Owl({n}). " for n in range(500))
    mind = Mind(f"all(x)(Owl(x) => Hunts(x)). {CASES} {crowd}")
    sizes, settle = [], Reasoner.settle

    def noting(reasoner, *arguments, **options):
        if reasoner is not reasoner_of(mind):
            sizes.append(len(reasoner.hypotheses))
        return settle(reasoner, *arguments, **options)

    monkeypatch.setattr(Reasoner, "settle", noting)
    assert len(mind.why("Hunts(7)").proof) == 3
    assert not sizes
    assert len(mind.why("C").hypotheses) == 3
    assert max(sizes) == 4


def test_asking_leaves_no_trace():
    mind = Mind(f'{CASES} ifdo(Z, say("asked")). wheneverdo(~C, say("supposed")).')
    events = []
    mind.subscribe(events.append)
    luck = mind._interpreter.runtime.random.value.getstate()
    mind.tell("why C\nwhy Z\nwhynot Z")
    assert [event.name for event in events] == ["why", "why", "whynot"]
    assert isinstance(events[0], Explanation)
    assert mind._interpreter.runtime.random.value.getstate() == luck
    mind.tell("Z?")
    assert [event.text for event in events if isinstance(event, Said)] == ["asked"]


@pytest.mark.parametrize(
    ("program", "question", "missing"),
    [
        ("{A, B, C} &=> D. B.", "D", ["A", "C"]),
        ("A => C. B => C.", "C", ["A", "B"]),
        ("all(x, y, z)({P(x, y), P(y, z)} &=> G(x, z)). P(a, b).", "G(a, c)", ["P(b, c)"]),
        ("all(x, y)({P(x), Q(x, y), R(y)} &=> G). P({a, b}). Q(b, c).", "G", ["R(c)"]),
        ("all(x)(Owl(x) => Hunts(x)).", "Hunts(?who)", ["Owl(?x)"]),
        ("all(x, n)({Age(x, n), n >= 18} &=> Adult(x)). Age(al, 9).", "Adult(al)", ["9 >= 18"]),
        ("all(n)(Num(n) => Next(n + 1)).", "Next(4)", ["Num(3)"]),
        ("A => B.", "~A", ["~B"]),
        ("xor{A, B, C}. ~B.", "A", ["~C"]),
        ("A <=> B.", "A", ["B"]),
        ("A => (B => C). A.", "C", ["B"]),
        ("A => P({a, b}).", "P(a)", ["A"]),
        ("A => B. C => D. C.", "B and D", ["A"]),
        ("condition Idle(?x) := Owl(?x) and unless(Up(?x))\nOwl(a). Up(a).", "Idle(a)",
         ["unless(Up(a))"]),
        ("all(x)(Owl(x) => ActPlan(greet(x), bow(x))).", "ActPlan(greet(a), ?p)", ["Owl(a)"]),
        ("A => B.", "C", []),
    ],
)  # fmt: skip
def test_whynot_names_what_is_missing(program, question, missing):
    assert Mind(program).whynot(question).missing == missing


def test_whynot_locates_rules_and_says_what_speaks_against():
    mind = Mind("~A.\nA => B.\nC => ~D.\nC.")
    assert mind.whynot("B").rules == [
        {"rule": "A => B", "file": "<text>", "line": 2, "missing": ["A"]}
    ]
    assert mind.whynot("B").text.endswith("- I believe that A is false")
    against = mind.whynot("D")
    assert (against.truth, against.hypotheses) == (Truth.FALSE, ["C", "C => ~D"])
    assert mind.whynot("C").text.startswith("But I do believe it.")


def test_a_belief_has_a_proof_though_the_smallest_is_too_hard_to_find():
    pigeons, holes = range(7), range(6)
    rules = [f"or{{Crowded, {', '.join(f'In({p}, {h})' for h in holes)}}}" for p in pigeons]
    pairs = [(p, q) for p in pigeons for q in pigeons if p < q]
    rules += [f"nand{{In({p}, {h}), In({q}, {h})}}" for h in holes for p, q in pairs]
    mind = Mind(".\n".join([*rules, "Idle."]), limits=Limits(solver_conflicts=1200))
    assert len(mind.why("Crowded").hypotheses) == len(rules)
