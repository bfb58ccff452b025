"""After any edits, the editor is told what `check` would say of the file."""

import os
import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from acting.check import check
from kr.errors import ThinkaloudError
from kr.limits import Limits
from tests import ROOT
from tests.acting.check.test_agreement import Programs
from thinkaloud.editing import project as projects
from thinkaloud.editing.buffers import Buffer
from thinkaloud.editing.diagnosis import Checker
from thinkaloud.editing.project import Project, Shelf
from thinkaloud.session.checking import given_to, new_rehearsal

SEEDS = int(os.environ.get("THINKALOUD_SEEDS", 10))
# Statements that change what others mean, or whether those can be held.
ENTANGLED = [
    *("member(a, b).", "member(?x, ?l) => P(?x).", "Role(a, length).", "Says(?p) => ?p."),
    *("length(?l, ?n)?", "perform remark(?x)", "condition P(?x) := Q(?x, 1)", "Named(?x) => p."),
    *("{Q(?x, 1), unless(R(?x))} &=> S(?x).", "S(?x) => R(?x).", "P(?x) => R(?x).", "plan p"),
    *("perform disbelieve(P(?x) => R(?x))", "Effect(go(?x), p).", "Precondition(go(?x), P(?x))."),
    *(
        "condition Named(?x) := unless(R(?x))",
        "normally c: R(?x) => Named(?x)",
        "Room1(a). Romo1(a)?",
    ),
    *("Effect(?a, ?e) => R(?a).", "unless(R(?x)) => Effect(?x, p).", "; check --given go, R"),
]


@pytest.fixture
def editor(folder):
    shelf, checker = Shelf(Limits()), Checker()

    def findings(text, path=folder / "main.snlog"):
        found = checker.findings(Project(shelf, {path: Buffer(text)}))
        return sorted(each for listed in found.values() for each in listed)

    return findings


def afresh(path):
    program = new_rehearsal(Limits())
    program.read(path)
    return check(program, given_to(program, None))


def test_random_edits(editor, folder):
    (folder / "library.snlog").write_text("Named(b).\nP(?x) => Q(?x, 2).")
    (folder / "rows.csv").write_text("x,n\nb,1\n,2\n")
    compared, path = 0, folder / "main.snlog"
    for seed in range(SEEDS):
        programs, dice = Programs(seed), random.Random(seed)
        lines = ["P(a). Q(a, 1).", *dice.sample(ENTANGLED, 7), "p.", "p.", "p."]
        for _ in range(6):
            new = dice.choice([programs.statement(), dice.choice(ENTANGLED)])
            at = dice.randrange(len(lines))
            lines[at : at + dice.randrange(2)] = [new] * (dice.random() < 0.8)
            path.write_text(text := "\nt.\nt.\n".join(lines))
            found = editor(text)
            try:
                expected = afresh(path)
            except ThinkaloudError as error:
                assert error.place[:3] in [each.place[:3] for each in found], (seed, text)
                lines = [line for line in lines if line != new]
            else:
                assert found == expected, (seed, text)
                compared += bool(expected)
    assert compared > SEEDS * 3


def test_a_shipped_agent_is_known_by_its_acts(editor):
    path = ROOT / "domains" / "tiger" / "listener.snlog"
    text = path.read_text(encoding="utf-8")
    assert editor(text, path) == []
    (finding,) = editor(text.replace("listen()", "lisen()"), path)
    assert finding.message.endswith("did you mean listen?")


def test_what_is_unchanged_is_not_compiled_again(editor, monkeypatch):
    from kr.knowledge import KnowledgeBase

    rules = "".join(f"P{n}(?x) => P{n + 1}(?x).\n" for n in range(30)) + "P0(a).\n"
    assert editor(rules) == []
    told, tell = [], KnowledgeBase.tell
    monkeypatch.setattr(KnowledgeBase, "tell", lambda *each: told.append(each[1]) or tell(*each))
    (finding,) = editor(f"Q(?x) => P3(?x).\n{rules}")
    assert (finding.kind, len(told)) == ("never-given", 1)


def test_nothing_is_run_written_or_waited_for(editor, folder):
    os.mkfifo(folder / "pipe") if hasattr(os, "mkfifo") else (folder / "pipe").mkdir()
    found = editor(
        "N(0). N(?n) => N(?n + 1).\nActPlan(spin(), spin()).\nperform spin()\n"
        "save out.snlog\nsave out.csv from N(?n)\nshow N(0) out.dot\n"
        "between(1, 10 ** 12, ?i) or N(?i)?\nexpect ~between(1, 10 ** 12, ?i)\nload pipe\n"
    )
    assert [(each.place.line, each.kind) for each in found][:: len(found) - 1] == [
        (1, "grounding"),
        (9, "error"),
    ]
    assert [each.name for each in folder.iterdir()] == ["pipe"]


def test_a_statement_that_takes_too_long_is_given_up(folder, monkeypatch):
    from kr.knowledge import KnowledgeBase

    def tell(_kb, formula, _place):
        while formula == ("Slow", "a"):
            has_begun.set()

    monkeypatch.setattr(KnowledgeBase, "tell", tell)
    checker, has_begun, path = Checker(), Event(), folder / "a.snlog"
    project = Project(Shelf(Limits()), {path: Buffer("Slow(a).\nSlow(?x) => Q(?x).\nR(a)?")})
    with ThreadPoolExecutor() as pool:
        checking = pool.submit(checker.findings, project)
        assert has_begun.wait(60)
        assert [checker.nudge() for _ in range(3)] == [False, False, True]
    assert [(each.place.line, each.kind) for each in checking.result()[path]] == [
        (1, "slow"),
        (3, "never-given"),
    ]


def test_a_long_table_is_read_only_in_part(editor, folder, monkeypatch):
    monkeypatch.setattr(projects, "MOST_ROWS", 4)
    (folder / "t.csv").write_text('x\na\nb\nc\n"d\ne"\nragged,row\n')
    assert editor("load t.csv as P(?x)\nP(?x)?") == []
    (folder / "t.csv").write_text("other\na\n")
    assert [each.kind for each in editor("load t.csv as P(?x)\nP(?x)?")] == ["refused"]
