"""`check` and `run` refuse the same programs."""

import random
import re
from pathlib import Path

import pytest

from acting.check import Rehearsal, check
from acting.form import Kind, Slot
from acting.language import FORMS
from acting.statements.table import HANDLERS
from kr.errors import InputError, ThinkaloudError
from kr.syntax import parse_program
from thinkaloud import Limits, Mind

# Refusals that turn on what is believed or has been done, which `check` cannot know.
NEEDS_RUNNING = re.compile(
    "no proof to show|not done anything|priors do not settle|also has the prior"
    "|(must be a|needs) number|no prior covers|is undefined"
)
FAULTS = ("refused", "misuse", "arity", "unbound")

ATOMS = ["P(a)", "P(b)", "Q(a, 1)", "p", "Named(a)", "P(?x)", "wff1", "wff9", "unknown(a, b)"]
VALUES = ["a", "2", "2", "?x", "{a, b}", "?x + 1", "max(a, 1)", "P(a)", "wff2"]
FORMULAS = [
    *["@A"] * 8,
    *("~@F", "(@F and @F)", "(@F or @F)", "(@F => @F)", "nor @A", "all(y)(P(y) => @F)"),
    *("~all(y)(P(y))", "nexists(_, 1, _)(y)(P(y): Q(y, 1))", "@V < @V", "P(@V)", "@K"),
]
STATEMENTS = [
    *("@F.", "@F!", "@F?", "askifnot @F", "taken @F", "expect @F", "expect fails(@D)"),
    *["perform @D"] * 8,
    *("@B.", "ActPlan(remark(?x), noop()).", "ActPlan(go(), noop()).", "spent @B, @A"),
    *("chance @F", "why @F", "whynot @F", "show @A", "show why @F", "condition Named(?x) := P(?x)"),
    *("prior @A 0.5", "prior P(?x) 0.5 for Q(?x, 1)", "prior one @A for Q(?x, 1) of 2"),
    *("prior one {@A: 0.5, @A: 0.5}", "prior one {p: 0.3}", 'gloss P(x) "{x}"', "fluent P"),
    *(
        "chance @F given @F",
        "why chance @F",
        "why all @F",
        "background P",
        "foreground P",
        "likeliest @A",
        "likeliest @F, @A given @F",
    ),
    *("prior @A 0.5 given @F", "prior one {P(?x): 1} given @A for Q(?x, 1)", "load net.bif"),
    *("set-context @C {@F}", "add-to-context @C {@F}", "remove-from-context @C {@F}"),
    *("set-default-context @C", "describe-context @C", "list-asserted-wffs @C", "list-contexts"),
    *("br-mode auto", "br-mode often", "set-order source", "set-order best", "uvbr on", "expert"),
    *("trace acting", "trace all", "format 1", "format 99", "random-state 3", "random-state x"),
    *("part ?p = a", "clearkb", "set-mode-3", 'define-frame P(nil a) "[a]"', "list-terms @A"),
    *("^(attach-primaction try own)", "^(attach-primaction go believe)", "^(f)", "~s. s.\na"),
    *("load library", "load library", "load missing", "load main", "load saved"),
    *("save saved.snlog", "save main.snlog"),
    *("load rows.csv as @F", "load rows as @A, @A", "load rows as P(?y)", "load ragged as P(?x)"),
    *("save saved.csv from @F", "save saved.csv from P(?x)", "save main.snlog from P(?x)"),
    *("load saved.csv as Q(?x, 1)", "load rows.csv"),
    *("normally @F", "normally c: @F", "normally @C: @K => @A", "prefer c to @C", "abandon @C"),
    *("@K => @A.", "unless(@A) => @A.", "cost @A @V", "solutions @A", "best @F"),
    *("draw mark(?x, m) for @F", "draw label(a, @V)", "draw @A"),
    *("plan @F", "plan best @A", "planner built-in", "planner other"),
]
SLOTS = {
    Slot.NAMES: ["?x", "?x", "?x", "3"],
    Slot.ACT: ["@D"],
    Slot.FALLBACK: ["@D"],
    Slot.BRANCH: ["@R", "@R", "@R", "@D"],
    Slot.POLICY: ["@B", "@F"],
    Slot.VALUE: ["@V"],
    Slot.RESULT: ["?n", "@A"],
    Slot.PLANNED: ["other()"],
}


class Programs:
    """Templates in which `@` and a letter stands for a part, which is often a wrong one."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pick = self.random.choice

    def fill(self, template, depth=0):
        return re.sub(
            "@(.)", lambda found: self.fill(self.part(found[1], depth), depth + 1), template
        )

    def part(self, letter, depth):
        kinds = {"K": [Kind.CONDITION], "R": [Kind.BRANCH], "B": [Kind.POLICY, Kind.ABOUT_ACTS]}
        if letter in kinds:
            return self.form(*kinds[letter])
        if letter == "D" and depth < 3 and self.random.random() < 0.8:
            return self.form(Kind.MENTAL, Kind.CONTROL)
        others = ["noop()", "go()", "go(a)", "try(a)", "snsequence/2(noop(), noop())", "~p", "?x"]
        formulas = FORMULAS if depth < 3 else ATOMS
        return self.pick({"A": ATOMS, "V": VALUES, "F": formulas, "C": "cd", "D": others}[letter])

    def form(self, *kinds):
        name, form = self.pick(list(FORMS.only(*kinds).items()))
        count = max(0, len(form.slots) + self.pick([0] * 8 + [-1, 1, 2]))
        slots = [form.slot(position) if form.slots else Slot.VALUE for position in range(count)]
        return f"{name}({', '.join(self.pick(SLOTS.get(slot, ['@F'])) for slot in slots)})"

    def statement(self):
        """One that parses, since `check` and `run` have one parser."""
        text = self.fill(self.pick(STATEMENTS))
        try:
            parse_program(text)
        except InputError:
            return self.statement()
        return text


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("library.snlog").write_text("Named(b).\nset-context d {Q(b, 2)}")
    Path("rows.csv").write_text("x,n\nb,1\n,2\n")
    Path("net.bif").write_text("variable v {type discrete[1] {s};} probability (v) {table 1;}")
    Path("ragged.csv").write_text("x,n\nb\n")


def verdicts(text):
    """The error of `run`, and the places and kinds of what `check` reports."""
    Path("main.snlog").write_text(text)
    for saved in Path().glob("saved.*"):
        saved.unlink()
    try:
        program = Rehearsal()
        program.read(Path("main.snlog"))
        reports = [(finding.place[:2], finding.kind) for finding in check(program)]
    except ThinkaloudError as error:
        reports = [(error.place[:2], "refused")]
    assert not list(Path().glob("saved.*"))
    try:
        Mind(limits=Limits(acts=50)).load("main.snlog")
    except ThinkaloudError as error:
        return error, reports
    return None, reports


def disagreement(seed, seen):
    """Grows a program that runs, one statement at a time, and drops those that stop it."""
    programs, lines = Programs(seed), ["P(a). Q(a, 1)."]
    for _ in range(8):
        statement = programs.statement()
        seen.update(map(type, parse_program(statement)))
        error, reports = verdicts(text := "\n".join([*lines, statement]))
        if error is None:
            lines.append(statement)
            if any(kind == "refused" for _, kind in reports):
                return f"{text}\n-> only check refuses: {reports}"
        elif isinstance(error, InputError) and not NEEDS_RUNNING.search(error.message):
            seen.add(InputError)
            last = "main.snlog", text.count("\n") + 1
            if not any(
                place in (error.place[:2], last) and kind in FAULTS for place, kind in reports
            ):
                return f"{text}\n-> only run refuses: {error.message}"
    return None


def test_check_and_run_refuse_the_same():
    seen = set()
    for seed in range(80):
        assert disagreement(seed, seen) is None, seed
    assert seen == {*HANDLERS, InputError}


@pytest.mark.parametrize(
    "text",
    [
        "perform snsequence(say(a), say(b))",
        "perform snsequence/2(say(a), say(b))",
        "unknown(a, b).\nexpect unknown(a, b).",
        "^(attach-primaction try own)\nperform try(door)",
        "ActPlan(go(), try(door)).\n^(attach-primaction try own)\nperform go()",
        "save saved.snlog\nload saved",
    ],
)
def test_both_accept(text):
    assert verdicts(text) == (None, [])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("set-default-context nowhere", "refused"),
        ("describe-context nowhere", "refused"),
        ("unknown(P(a)).", "refused"),
        ("save main.snlog", "refused"),
        ("perform snif(else(noop()), else(say(a)))", "misuse"),
        ("perform snsequence(noop(), 3)", "misuse"),
        ("perform believe(~all(x)(P(x)))", "misuse"),
        ("P(a). ~all(x)(P(x))?", "misuse"),
        ("P(a).\naskifnot all(x)(P(x))", "misuse"),
        ("P(a). perform believe(P(?x) => Q(?x))", "misuse"),
        ("perform say(max(a, 1) + 1)", "misuse"),
        ("p. ?x < 1 or p?", "misuse"),
        ("Chance(P(?x) or p, ?n)?", "misuse"),
        ("P(a). Chance(p given P(?x), ?n)?", "misuse"),
        ("p. likeliest ~p", "refused"),
        ("P(a). best P(a) < ?x + 1", "unbound"),
        ("perform first(?x)", "unbound"),
        ("whendo(~all(y)(P(y)), noop()).\nP(a).", "misuse"),
        ("expect fails(believe(a, b))", "arity"),
    ],
)
def test_both_refuse(text, kind):
    error, reports = verdicts(text)
    assert isinstance(error, InputError)
    assert reports == [(error.place[:2], kind)]


def test_a_programs_own_remark_has_its_own_arity():
    error, reports = verdicts("ActPlan(remark(?x), say(?x)).\nperform remark(a, b)")
    assert reports == [(error.place[:2], "arity")]


@pytest.mark.parametrize(("depth", "is_refused"), [(49, False), (60, True)])
def test_both_limit_nested_loads(depth, is_refused):
    for level in range(1, depth + 1):
        Path(f"{level}.snlog").write_text(f"load {level + 1}" if level < depth else "p.")
    error, reports = verdicts(f"load {depth // 2}\nload 1")
    assert (error is not None) == is_refused
    assert reports == ([(error.place[:2], "refused")] if is_refused else [])
