"""Notebooks, through a real kernel. One serves all the tests, and is cleared between them."""

import re
import signal
import tomllib
from textwrap import dedent
from typing import NamedTuple

import nbformat
import pytest
from bs4 import BeautifulSoup
from jupyter_client.manager import start_new_kernel
from nbclient import NotebookClient

from tests import ROOT

NOTEBOOKS = sorted(ROOT.glob("notebooks/*.ipynb"))
MARKUP = "<img src=x onerror=alert(1)> $a$ &amp;"
GAME = """
    from acting.worlds import Episode
    from domains.registry import make_world
    from thinkaloud.notebook import watch
    game = Episode(make_world("tiger"), seed=3)
"""


class Outputs(NamedTuple):
    status: str
    messages: list

    @property
    def printed(self):
        return "".join(each["text"] for each in self.messages if "text" in each)

    @property
    def error(self):
        assert self.status == "error"
        return "\n".join(self.messages[-1]["traceback"])

    @property
    def pages(self):
        assert self.status == "ok", self.messages
        shown = (each["data"] for each in self.messages if "data" in each)
        return [BeautifulSoup(each["text/html"], "html.parser") for each in shown]

    @property
    def tables(self):
        rows = (page.find_all("tr") for page in self.pages)
        return [[[cell.text for cell in row] for row in each] for each in rows]


class Kernel:
    def __init__(self, manager, client):
        self.manager, self.client = manager, client

    def __call__(self, code, interrupt_at=None):
        messages = []

        def hear(message):
            if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
                messages.append(message["content"])
                if interrupt_at and interrupt_at in message["content"].get("text", ""):
                    self.manager.signal_kernel(signal.SIGINT)

        options = {"output_hook": hear, "timeout": 120, "stop_on_error": False}
        reply = self.client.execute_interactive(dedent(code).strip(), **options)
        return Outputs(reply["content"]["status"], messages)

    def snlog(self, code, name="", **options):
        return self(f"%%snlog {name}\n{dedent(code).strip()}", **options)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder in which a kernel finds this checkout, with the entry point that it declares."""
    home = tmp_path_factory.mktemp("kernel")
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    [(name, target)] = project["entry-points"]["thinkaloud.display"].items()
    notes = home / "checkout-0.dist-info"
    notes.mkdir()
    (notes / "METADATA").write_text("Name: checkout")
    (notes / "entry_points.txt").write_text(f"[thinkaloud.display]\n{name} = {target}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        for variable in ("IPYTHONDIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"):
            patch.setenv(variable, str(home))
        yield home


@pytest.fixture(scope="module")
def started(home):
    """The kernel, and what it showed before the extension was loaded."""
    manager, client = start_new_kernel(startup_timeout=120, cwd=home)
    try:
        kernel = Kernel(manager, client)
        kernel(GAME + "    from thinkaloud import Mind")
        bare = kernel('mind = Mind("A. A => B.")\ndisplay(mind.ask("B"), mind.why("B"), game)')
        assert kernel("%load_ext thinkaloud").status == "ok"
        yield kernel, bare
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture
def run(started):
    kernel, _ = started
    kernel("del mind")
    kernel.snlog("; This makes a new one.")
    return kernel


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_shipped_notebook_runs(path, home):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    NotebookClient(notebook, timeout=120, shutdown_kernel="immediate").execute(cwd=home)
    for cell in notebook.cells:
        outputs = cell.get("outputs", ())
        has_failed = any(each.output_type == "error" for each in outputs)
        assert has_failed == ("raises-exception" in cell.metadata.get("tags", ()))
        assert not [each for each in outputs if each.get("name") == "stderr"]
        assert "cannot be shown" not in str(outputs)


def test_the_examples_of_the_manual_run(run):
    page = (ROOT / "docs" / "notebooks.md").read_text(encoding="utf-8")
    cells = re.findall(r"^```ipython\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert cells and [cell for cell in cells if run(cell).status != "ok"] == []


def test_objects_show_themselves_without_the_extension(started):
    answers, proof, game = started[1].pages
    assert answers.table and proof.details and game.iframe


def test_cells_and_python_share_one_mind_and_one_table(run):
    run.snlog("normally all(x)(Bird(x) => Flies(x)).\n~Flies(pingu).")
    run("mind.tell('Bird(?name)', name='Big Bird')")
    table = [
        ["?who", "Answer", "Belief"],
        ['"Big Bird"', "yes, presumably", 'Flies("Big Bird")'],
        ["pingu", "no", "~Flies(pingu)"],
    ]
    assert run.snlog("Flies(?who)?").tables == [table] == run("mind.ask('Flies(?who)')").tables
    denial = run.snlog("~Flies(pingu)?")
    assert denial.tables[0][1] == ["yes", "~Flies(pingu)"]
    assert denial.pages[0].div.div.text == "~Flies(pingu)?"
    assert run.snlog("Flies(rex)?").pages[0].text == "I don't know: Flies(rex)"


def test_a_proof_is_open_as_far_as_why_prints_it_and_unfolds_to_the_rest(run):
    run.snlog("P0.\n" + "\n".join(f"P{n} => P{n + 1}." for n in range(12)))
    outputs = run.snlog("why P12")
    [page] = outputs.pages
    assert [page] == run("mind.why('P12')").pages

    short, whole = page.div.children
    spans = short.find_all("span")
    seen = [
        span.text
        for span in spans
        if all(each.has_attr("open") or each.span is span for each in span.find_parents("details"))
    ]
    printed = outputs.messages[0]["data"]["text/plain"].split("\n")
    assert seen == [row.strip().partition("   ")[0] for row in printed]
    assert len(seen) < len(spans) and "P0" in spans[-1].text
    assert not whole.has_attr("open") and "I was told that P0" in whole.text


def test_what_a_rule_lacks_folds_under_it(run):
    [page] = run.snlog("Rain => Wet.\nwhynot Wet").pages
    assert "if Rain, then Wet" in page.summary.text
    assert page.details.div.text == "I do not know whether Rain"


def test_speech_and_answers_keep_their_order(run):
    outputs = run.snlog('perform say("one")\nA.\nA?\nperform say("two")')
    said = [each.get("text") or each["data"]["text/plain"] for each in outputs.messages]
    assert said == ["one\n", "A", "two\n"]
    assert run("mind.perform('say(three)')").printed == "three\n"


def test_users_text_stays_text(run):
    cell = f'gloss P(x) "{{x}} <b>is</b>"\nP("{MARKUP}").\nP(?x)?\nwhy P("{MARKUP}")'
    pages = run.snlog(cell).pages
    assert len(pages) == 2
    for page in pages:
        assert MARKUP in page.text and not page.find(["img", "b"])
        assert "mathjax_ignore" in page.div["class"]
    assert run("mind.perform('say(?x)', x='\\x1b[31m')").printed == "\\x1b[31m\n"


def test_an_error_has_a_caret_and_no_traceback_and_takes_its_cell_back(run):
    run.snlog("Old.")
    outputs = run.snlog("New.\nOwl(hoot rex).\nNewer.")
    heading, *rest = outputs.error.split("\n")
    assert re.match(r"<cell \d+>:3:10: ", heading)
    assert rest == ["    Owl(hoot rex).", " " * 13 + "^", "The mind is as it was before this cell."]
    assert [len(each) for each in run.snlog("Old?\nNew?\nNewer?").tables] == [2, 0, 0]


def test_an_error_names_its_cell_as_the_notebook_numbers_it(run):
    number = run("1").messages[0]["execution_count"]
    assert run.snlog("expect A.").error.startswith(f"<cell {number + 1}>:2:")


def test_an_error_in_python_names_the_line_that_called(run):
    lines = run("x = 1\nmind.tell('Owl(hoot rex).')").error.split("\n")
    assert lines[2:] == [" " * 13 + "^", "From line 2 of a cell: mind.tell('Owl(hoot rex).')"]


def test_a_fault_in_a_primitive_names_its_line(run):
    run("@mind.primitive\ndef boom():\n    return 1 / 0")
    assert run.snlog("perform boom()").error.endswith("From line 3 of a cell: return 1 / 0")
    assert run("watch(3)").error.startswith("expected a Mind or an Episode, not int")


def test_speech_comes_at_once_and_an_interrupt_leaves_the_mind_whole(run):
    run.snlog("Old.\nActPlan(spin(), sniterate({if(Old, spin-once())})).")
    run("import time\nmind.primitive('spin-once')(lambda: time.sleep(0.01))")
    cell = 'New.\nperform snsequence(believe(~Older), say("spinning"), spin())\nNewer.'
    outputs = run.snlog(cell, interrupt_at="spinning")
    assert outputs.printed == "spinning\n"
    assert outputs.error == "Interrupted.\nThe mind is as it was before this cell."
    assert [len(each) for each in run.snlog("Old?\nNew?\nOlder?\nNewer?").tables] == [2, 0, 0, 0]


def test_a_cell_may_name_another_mind_and_follows_the_variable(run):
    run("other, mind = Mind('A.'), Mind('B.')")
    assert [len(each) for each in run.snlog("A?\nB?", "other").tables] == [2, 0]
    assert [len(each) for each in run.snlog("A?\nB?").tables] == [0, 2]
    run.snlog("reload fresh\nC.")
    assert run("print(mind.ask('B'), mind.ask('C'))").printed == "<Answers unknown> <Answers C>\n"


@pytest.mark.parametrize(
    ("name", "cause"),
    [("nobody", "there is no `nobody`"), ("Mind", "not a Mind"), ("A.", "on the next line")],
)
def test_a_bad_name_is_refused(run, name, cause):
    outputs = run.snlog("A.", name)
    assert outputs.status == "error" and cause in str(outputs.messages)


def test_a_long_table_is_cut_and_says_so(run):
    run("mind.tell_rows('N(?n)', ({'n': n} for n in range(1001)))")
    for outputs in (run.snlog("N(?n)?"), run("mind.ask('N(?n)')")):
        html = outputs.messages[0]["data"]["text/html"]
        assert html.count("<tr>") == 1 + 1000 and "The first 1,000" in html


def test_a_plan_is_a_table(run):
    run.snlog("Effect(knock(), Heard).")
    for outputs in (run.snlog("plan Heard"), run("mind.plan('Heard')")):
        assert [row[:2] for row in outputs.tables[0]] == [["Step", "Act"], ["1", "knock()"]]


def test_tab_offers_what_the_mind_knows(run):
    run.snlog("Nocturnal(hoot).")
    reply = run.client.complete("%%snlog\nwhy Noct", reply=True, timeout=120)["content"]
    assert (reply["matches"], reply["cursor_start"]) == (["Nocturnal"], 12)


def test_a_game_is_the_sandboxed_viewer_whether_or_not_it_was_watched(run):
    run(GAME)
    [page] = run("ending = game.play()\ngame").pages
    assert page.iframe["sandbox"] == ["allow-scripts"] and "Outcome: " in page.text
    assert "listen" in page.iframe["srcdoc"] and "breaks off" not in page.iframe["srcdoc"]
    assert run("print(game.ending() == ending)").printed == "True\n"

    assert "> listen" in run(GAME + "    _ = watch(game).step()").printed
    assert "after 1 action." in run("game").pages[0].text
    outputs = run.snlog("continue", "game")
    assert outputs.pages[0].text == page.text and page.text in outputs.printed


def test_a_game_that_was_steered_is_shown_only_if_it_was_watched(run):
    steer = "game.mind.perform('open(left)')\ngame"
    run(GAME)
    [page] = run(steer).pages
    assert not page.iframe and "watch(" in page.text
    run(GAME + "    watch(game)")
    assert "open(left)" in run(steer).pages[0].iframe["srcdoc"]
