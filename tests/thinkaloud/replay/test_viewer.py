"""The HTML viewer. What browsers may do differently is tried in Firefox as well as Chromium."""

import json
import time
from urllib.parse import unquote_plus

import pytest

from tests.thinkaloud.replay import browsers
from thinkaloud.replay.page import page_of
from thinkaloud.replay.released import open_transcript
from thinkaloud.replay.timeline import Timeline

in_both = pytest.mark.parametrize("browser", ["chromium", "firefox"])
WIDE, UPRIGHT, SIDEWAYS = (1440, 900), (390, 720), (844, 390)
SPY = "<script>faults = []; addEventListener('error', (e) => faults.push(e.message))</script>"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    with browsers.chromium(tmp_path_factory.mktemp("chromium")) as page:
        yield page


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    with browsers.firefox(tmp_path_factory.mktemp("firefox")) as page:
        yield page


@pytest.fixture
def browser():
    return "chromium"


class Reader:
    """Somebody at a page, which must raise no error and fetch nothing."""

    def __init__(self, page, curated, folder):
        self.page, self._curated, self._folder, self._count = page, curated, folder, 0
        self.click, self.hover, self.fill = page.click, page.hover, page.fill

    def open(self, name, fragment="", size=WIDE):
        """A curated transcript, x.jsonl, or a page that has been written."""
        self.leave()
        if name.endswith(".html"):
            text = (self._folder / name).read_text(encoding="utf-8")
        else:
            folder = self._folder if name == "x" else self._curated
            self.timeline = Timeline(open_transcript(folder / f"{name}.jsonl"))
            text = page_of(self.timeline)
        self._count += 1
        file = self._folder / f"page-{self._count}.html"
        file.write_text(text.replace("<head>", f"<head>{SPY}", 1), encoding="utf-8")
        self.page.set_viewport_size(dict(zip(("width", "height"), size, strict=True)))
        self.page.goto(f"{file.as_uri()}#{fragment}")

    def leave(self):
        if self._count:
            fetched = "performance.getEntriesByType('resource').map((each) => each.name)"
            assert self.page.evaluate(f"[...faults, ...{fetched}]") == []

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def each(self, selector, expression):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.page.evaluate(
            f"{found}.filter((e) => e.checkVisibility()).map((e) => {expression})"
        )

    def texts(self, selector):
        return self.each(selector, "e.textContent")

    def text(self, selector):
        return "\n".join(self.texts(selector))

    def step(self):
        return int(self.text("#position").split()[1])

    def fragment(self):
        return unquote_plus(self.page.evaluate("location.hash"))

    def until(self, holds):
        deadline = time.monotonic() + 20
        while not holds():
            assert time.monotonic() < deadline
            time.sleep(0.03)


@pytest.fixture
def at(request, browser, curated, tmp_path):
    reader = Reader(request.getfixturevalue(browser), curated, tmp_path)
    yield reader
    reader.leave()


def room(x, y):
    return f"figure:not([hidden]) [data-place='cell({x}, {y})']"


def step(number, action="wait"):
    return {"event": "step", "step": number, "action": action, "reward": 0, "score": 0, "chain": []}


def belief(number, formula, by="rule", **more):
    return {"id": number, "formula": formula, "english": formula, "by": by, **more}


def instead(*events):
    return lambda lines: lines.__setitem__(slice(1, None), events)


@pytest.fixture
def lesson(doctored):
    """A proof in its short form, with a percept, a rule, a lemma used twice and background."""
    rule = {"kind": "rule", "text": "A pit would blow.", "place": "cave.snlog:56"}
    rule["formulas"] = ["Near(cell(0, 0), cell(1, 0))"]
    beaten = {"kind": "beaten", "text": "That beats the fear of pits."}
    seen = [
        belief(0, "Near(cell(0, 0), cell(1, 0))", "told", fixed=True),
        belief(1, "Calm(cell(0, 0))", "taken", sentence="I felt no breeze.", step=1),
    ]
    proved = [
        belief(2, "Free(cell(1, 0))", premises=[0, 1], reasons=[rule, 1, beaten]),
        belief(3, "Fine(cell(1, 0))", premises=[2], reasons=[2]),
        belief(4, "Safe(cell(1, 0))", premises=[2, 3], reasons=[2, 3], sentence="It is safe."),
    ]
    mark = {"kind": "ground", "name": "safe", "colour": "green", "formulas": ["Safe(cell(1, 0))"]}
    places = [{"name": f"cell({x}, 0)", "x": x, "y": 0, "marks": [mark] * x} for x in (0, 1)]
    doctored("published", instead(
        {"event": "scene", "places": [places[0]]},
        step(1), {"event": "beliefs", "gained": seen},
        step(2), {"event": "beliefs", "gained": proved}, {"event": "scene", "places": places},
        step(3),
    ))  # fmt: skip


@in_both
def test_the_timeline_moves_the_map_the_narration_and_the_next_action(at):
    at.open("published")
    assert at.text(room(1, 1)) == "(1, 1): not yet mapped"
    at.press("ArrowRight")
    assert (at.step(), at.text(room(1, 1))) == (1, "(1, 1): safe")
    assert at.timeline.frames[1].lines[-1].text in at.text(".frame.now")
    assert at.text(".upcoming") == f"Next: {at.timeline.frames[2].action}"
    assert "(1, 1) is safe" in at.text("#doing")
    assert len(at.texts(".frame")) == 35
    at.click("#speed")
    at.press("Escape")
    at.page.evaluate("document.getElementById('speed').focus()")
    at.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowDown", " ")
    at.until(lambda: at.step() == 34)
    assert at.page.evaluate("document.getElementById('speed').value") == "60"
    assert at.text("#position") == "Step 34 of 34 Score 966"


@in_both
def test_a_proof_opens_short_lights_its_places_and_leads_to_its_sources(at, lesson):
    at.open("x", "step=2")
    at.click(room(1, 0))
    proof = "#inspector [data-belief='4']"
    short = ["It is safe.", "Free(cell(1, 0)).", "A pit would blow.", "I felt no breeze."]
    short += ["That beats the fear of pits.", "Fine(cell(1, 0)).", "Free(cell(1, 0))."]
    assert at.texts(f"{proof} .words") == short
    at.hover(f"{proof} [data-belief='1'] .line")
    assert at.each(".lit", "e.dataset.ring") == ["cell(0, 0)"]
    at.click(f"{proof} .rule .line")
    assert at.each(".lit", "e.dataset.ring") == ["cell(0, 0)", "cell(1, 0)"]
    source = at.timeline.sources["cave.snlog"][1]
    assert at.text(".source .cited") == source.split("\n")[55]
    top = "e.offsetTop - e.parentNode.scrollTop"
    assert 0 < at.each(".cited", top)[0] < 150

    at.click(".title .more")
    assert at.texts(f"{proof} .background .words") == ["Near(cell(0, 0), cell(1, 0))."]
    at.click(f"{proof} [data-belief='1'] .line")
    assert at.step() == 1 and "do not yet believe" in at.text("#inspector")
    assert "I felt no breeze." not in at.texts(".unheld > .line .words") != []
    at.page.go_back()
    at.until(lambda: at.step() == 2)
    assert at.fragment() == "#step=2&place=cell(1, 0)"


@in_both
def test_stepping_keeps_branches_scroll_and_focus(at):
    at.open("published", "step=20&place=cell(1,1)", (1440, 540))
    at.click("#inspector .fold[aria-expanded=false]")
    at.page.evaluate("document.getElementById('inspector').scrollTop = 60")
    now = "[document.activeElement.dataset.what, document.getElementById('inspector').scrollTop]"
    before = at.page.evaluate(now), at.texts("#inspector [aria-expanded=true]")
    at.press("ArrowRight", "ArrowRight")
    assert before[0][0] and before[0][1] == 60
    assert (at.page.evaluate(now), at.texts("#inspector [aria-expanded=true]")) == before
    at.until(lambda: at.fragment() == "#step=22&place=cell(1, 1)")


def test_the_keyboard_alone_reaches_a_proof(at, lesson):
    at.open("x", "step=2")
    while not at.each("figure svg:focus", "1"):
        at.press("Tab")
    at.press("ArrowRight")
    assert (at.step(), at.text("#inspector h3")) == (2, "(1, 0)")
    while not at.each("#inspector .fold:focus", "1"):
        at.press("Tab")
    at.press(" ")
    assert at.texts("#inspector [data-belief='4'] .words") == ["It is safe."]
    assert at.each("#play", "e.ariaLabel") == ["Play"]


def test_a_transcript_with_no_short_forms_shows_rules_and_premises(at, doctored):
    gained = [belief(0, "P() => Q()", "told"), belief(1, "P()", "taken")]
    gained.append(belief(2, "Q()", premises=[1], rules=[0]))
    doctored("tiger", instead(step(1), {"event": "beliefs", "gained": gained}))
    at.open("x", "step=1&belief=Q()")
    assert at.texts("#inspector .line") == ["Q().", "§P() => Q().", "P().step 1"]


def test_a_place_gives_the_working_of_its_chance_and_why_not(at):
    at.open("risk", "step=16")
    assert "20%" in at.texts(f"{room(3, 1)} text")
    at.click(room(3, 1))
    assert "So the chance is 0.2" in at.text("#inspector")
    at.click("#inspector [data-key='whynot Safe(cell(3, 1))'] .fold")
    assert "no pit in (3, 1)" in at.text("#inspector [data-key='whynot Safe(cell(3, 1))'] ul")
    at.press("ArrowRight")
    assert "cannot prove that (3, 1) is safe" not in at.text("#inspector")


def test_a_plan_shows_its_purposes_and_when_it_was_dropped(at, command):
    command("wumpus --agent seeker --cave nrac05 --max-actions 3 --record x.jsonl")
    at.open("x")
    plan = at.timeline.plans["agent"][0]
    frame, end = plan["history"][-1]
    current = plan["steps"][end["done"] - 1]
    assert current["purpose"] in at.text("#doing .current") and not at.texts("#doing .dropped")
    at.click(".flag.replanned[data-step]")
    assert at.step() == frame and f"because {end['dropped']}" in at.text("#doing .dropped")


def test_beliefs_that_matter_lead_and_all_can_be_found(at):
    at.open("published", "step=1")
    assert at.texts(".belief.gained")[0].endswith("is safe")
    at.fill("#search", "SAFE (1,1)")
    assert "(1, 1) is safe" in at.texts(".belief")
    assert all("(1, 1)" in each for each in at.texts(".belief"))
    at.fill("#search", "In(cell(0,0))")
    at.click(".belief.dropped")
    lines = at.texts("#inspector .line")
    assert "a new value took its place" in lines[0] and "(1, 0)" in lines[1]

    at.open("published", "step=34")
    total = int(at.text(".group[data-key*=held]").split("(")[1].rstrip(")"))
    scroll = "document.getElementById('inspector').scrollTop += 600"
    at.until(lambda: at.page.evaluate(scroll) and len(at.texts(".belief.held")) == total)
    assert total > 60
    at.fill("#find", "(1,1) safe")
    assert at.texts(".frame button")[0] == "1. forward" and "(1, 1)" in at.texts("#narration mark")
    at.click(".frame button")
    assert at.step() == 1


def test_a_revision_pauses_at_its_step_and_has_a_url(at):
    at.open("noise")
    frame, _, revision = at.timeline.revisions[0]
    at.click("#tab-revisions")
    at.click("#play")
    at.click(".revision")
    assert (at.step(), at.each("#play", "e.ariaLabel")) == (frame, ["Play"])
    at.open("noise", at.fragment()[1:])
    assert at.step() == frame and revision["text"] in at.text("#inspector")
    at.click("#inspector [data-key=minor] .fold")
    assert len(at.texts("#inspector [data-belief]")) == len(revision["conflict"])
    at.open("noise", "step=x&place=nowhere&revision=99&actor=nobody&tab=none")
    at.until(lambda: at.fragment() == "#step=0")


def test_death_is_marked_and_the_real_world_is_told_as_it_is(at):
    at.open("death", "view=real")
    pit = next(p for p in at.timeline.real.at(0).places.values() if p["marks"][0]["name"] == "pit")
    at.click(room(pit["x"], pit["y"]))
    assert "In the real world: pit" in at.text("#inspector") and not at.texts(".pawn.dead")
    at.press("End", "r")
    assert at.texts(".pawn.dead") and at.texts(".now .death") and at.texts("#flags .died")
    assert {"died here", "pit", "breeze", "not yet mapped"} <= set(at.texts("#legend li"))


@in_both
def test_a_small_screen_has_the_map_and_four_lines_of_narration(at):
    for size in (UPRIGHT, SIDEWAYS):
        at.open("team", "step=2", size)
        assert at.page.evaluate("[innerWidth, innerHeight]") == list(size)
        assert at.text("#welcome").count(".") >= 2
        lines = "e.clientHeight / parseFloat(getComputedStyle(e).lineHeight)"
        assert at.each("#narration", lines)[0] >= 4
        assert at.each(room(0, 0), "e.getBoundingClientRect().width")[0] > 25
        assert at.each("html", "[e.scrollWidth, e.scrollHeight]") == [list(size)]


def test_a_team_has_a_map_and_a_mind_for_each(at):
    at.open("team", "step=6")
    assert at.texts(".caption") == ["alfa", "bravo"]
    at.fill("#search", "Teammate(bravo)")
    assert len(at.texts(".belief")) == 1
    at.click("#actors [data-what='1']")
    assert at.texts(".belief") == []
    at.until(lambda: "actor=bravo" in at.fragment())


def test_two_runs_open_side_by_side_where_they_part(at, command, curated):
    command("wumpus --cave nrac05 --seed 10 --agent scout --max-actions 4 --record x.jsonl")
    said = command(f"replay '{curated}/published.jsonl' x.jsonl --html both.html").out
    at.open("both.html")
    assert said.startswith(at.text("#parting")) and at.step() == 1
    assert at.texts(".next") == ["Next: right", "Next: forward"]
    at.click(f"#scene2 {room(2, 0)}")
    at.press("End")
    assert at.text("#inspector2 h3") == "(2, 0)" and "966" in at.text("#narration .now")
    at.until(lambda: at.fragment() == "#step=34&place2=cell(2, 0)")


@pytest.fixture
def large(doctored):
    odds = {"kind": "chance", "name": "pit", "chance": 0.25}
    spots = [{"name": f"cell({x}, {y})", "x": x, "y": y} for x in range(32) for y in range(32)]
    spots[33]["marks"] = [odds]
    agents = [{"name": "agent", "place": "cell(0, 0)"}]
    found = {"event": "scene", "places": [spots[-1] | {"marks": [odds]}]}
    doctored(
        "published", instead({"event": "scene", "places": spots, "agents": agents}, step(1), found)
    )


def test_a_large_map_has_readable_chances_and_redraws_only_what_changed(at, large):
    pixels = "e.getAttribute('font-size') * e.getScreenCTM().a"
    for size in (UPRIGHT, SIDEWAYS, WIDE):
        at.open("x", size=size)
        assert at.each(".tile .chance", pixels)[0] >= 10
    if at.text("#zoom") == "Whole map":
        at.click("#zoom")
    assert at.each(".tile .chance", pixels)[0] >= 10
    at.each(".tile rect", "e.classList.add('old')")
    at.press("ArrowRight")
    assert len(at.texts(".tile rect.old")) == 32 * 32 - 1


def test_a_large_map_is_dragged_wheeled_and_pinched(at, large):
    def spot():
        box = at.page.locator(room(3, 3)).bounding_box()
        return box["x"], box["y"], box["width"]

    at.open("x", size=UPRIGHT)
    mouse, (x, y, width) = at.page.mouse, spot()
    mouse.move(x + 5, y + 5)
    mouse.down()
    mouse.move(x - 35, y - 25, steps=2)
    mouse.up()
    assert spot() == pytest.approx((x - 40, y - 30, width), abs=1) and not at.texts(".chosen")
    mouse.wheel(0, -100)
    at.until(lambda: spot()[2] > width * 1.1)

    (x, y, width), fingers = spot(), at.page.context.new_cdp_session(at.page)
    for kind, gaps in ("Start", [-20, 20]), ("Move", [-40, 40]), ("End", []):
        points = [{"x": x + gap, "y": y} for gap in gaps]
        fingers.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    at.until(lambda: spot()[2] == pytest.approx(2 * width, abs=2))
    at.page.tap(room(3, 3))
    assert at.text("#inspector h3") == "(3, 3)"


@in_both
def test_recorded_text_stays_text(at, doctored):
    nasty = "</script><!--<script>{{script}}<img src=x onerror='document.title=1'>\x1b[2J"

    def plant(lines):
        lines[0]["world"] = nasty
        lines[0]["agent"]["sources"]["a"] = nasty
        said = {"kind": nasty, "text": nasty, "place": "a:1", "formulas": [nasty]}
        held = belief(0, nasty, nasty, sentence=nasty, premises=[0, 99], reasons=[said, 0, 99])
        mark = {"kind": "mark", "name": nasty, "sign": nasty, "colour": "red"}
        place = {"name": nasty, "title": nasty, "x": 0, "y": 0, "marks": [mark]}
        icons = {"__proto__": [{"d": nasty}]}
        steps = [{"act": nasty, "purpose": nasty}]
        lines[1:-1] = [
            {"event": "say", "text": nasty},
            {"event": "beliefs", "gained": [held]},
            {"event": "plan", "id": 0, "done": 0, "aim": nasty, "steps": steps},
            {"event": "answers", "whynot": [{"formula": "P", "lines": [nasty, 0, 99, -5]}]},
            {"event": "scene", "places": [place], "notes": [nasty], "key": [mark], "icons": icons},
        ]

    doctored("tiger", plant)
    at.open("x")
    at.fill("#search", "<img [")
    at.click(".belief")
    at.click("#inspector button.line")
    for part in ("h1", "#narration", "#inspector", ".source", "#doing", "#notes", "#legend"):
        assert nasty.replace("\x1b", r"\x1b") in at.text(part)
    at.click("figure:not([hidden]) .tile")
    assert at.page.evaluate("document.images.length") == 0


def test_a_mind_with_no_world_has_presumptions_and_open_questions(at, command):
    typed = "normally Bird(?x) => Flies(?x)\nall(x)(Flies(x) => Free(x)).\nBird(a).  Flies(b)."
    command("repl", f"record x.jsonl\n{typed}\nFree(c)?")
    at.open("x", "step=99")
    rows = at.texts(".belief")
    marked = sorted(each for each in rows if each.endswith(", presumably"))
    assert marked == ["Flies(a), presumably", "Free(a), presumably"] and "Free(b)" in rows
    at.click("#inspector .fold")
    assert "Flies(c)" in at.text("#inspector .outline") and not at.texts("#scene")
    at.click(".belief[title='Flies(a)']")
    at.click("#inspector button.line")
    assert "Why I presume it" in at.text("#inspector") and at.text(".cited") in typed.split("\n")

    background = "getComputedStyle(document.body).backgroundColor"
    light = at.page.evaluate(background)
    at.page.emulate_media(color_scheme="dark")
    at.until(lambda: at.page.evaluate(background) != light)
    at.click("#theme")
    assert at.page.evaluate(background) == light
    at.page.emulate_media(color_scheme="light")


def test_an_agent_that_keeps_no_map_is_shown_in_the_real_cave(at, command, tmp_path):
    (tmp_path / "blind.snlog").write_text("ActPlan(main(), forward()).")
    command("wumpus --cave nrac05 --agent blind.snlog --record x.jsonl")
    at.open("x")
    assert at.text(room(2, 1)).startswith("(2, 1): pit")
    at.click("#believed")
    assert "no beliefs to map" in at.text("#notes")


def test_a_block_moves_to_its_pile_and_gives_its_proof(at):
    at.open("blocks")
    at.press("End")
    a, b, table = (at.page.locator(f"figure:visible [data-place={n}]") for n in ("a", "b", "table"))
    boxes = [each.bounding_box() for each in (a, b, table)]
    assert len({round(box["x"]) for box in boxes}) == 1
    assert boxes[0]["y"] < boxes[1]["y"] < boxes[2]["y"]
    a.click()
    assert "a is on b" in at.text("#inspector").lower()


def test_roads_are_lines_and_one_way_streets_have_heads(at, command):
    roads = "Road(a, b). Road(b, a). Road(b, c).\ndraw link(?p, ?q) for Road(?p, ?q)"
    command("repl", f"record x.jsonl\n{roads}")
    at.open("x", "step=9")
    assert [len(at.texts(each)) for each in (".links .link", ".link .head", "#real")] == [2, 1, 0]
