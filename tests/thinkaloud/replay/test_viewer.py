"""The HTML viewer, in Chromium."""

import shutil

import pytest

from thinkaloud.replay.page import page_of
from thinkaloud.replay.released import open_transcript
from thinkaloud.replay.timeline import Timeline

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"

pytestmark = pytest.mark.skipif(CHROMIUM is None, reason="the viewer's tests need chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture
def view(browser, curated, tmp_path):
    """Opens a transcript's page, which must raise no error and fetch nothing."""
    page, file, trouble = browser.new_page(), tmp_path / "page.html", []
    page.on("pageerror", trouble.append)
    page.on("request", lambda request: request.url == file.as_uri() or trouble.append(request.url))

    def open_page(name, frame=0):
        path = tmp_path / "x.jsonl" if name == "x" else curated / f"{name}.jsonl"
        timeline = Timeline(open_transcript(path))
        file.write_text(page_of(timeline, frame), encoding="utf-8")
        page.goto(file.as_uri())
        return page, timeline

    yield open_page
    page.close()
    assert trouble == []


def room(page, x, y):
    return page.locator(f"figure:visible [data-place='cell({x}, {y})']")


def test_the_timeline_moves_the_map_the_narration_and_the_chain(view):
    page, timeline = view("published")
    assert "not on the map" in room(page, 1, 1).text_content()
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#position").startswith("Step 1 of 34")
    assert room(page, 1, 1).text_content() == "(1, 1): safe"
    assert timeline.frames[1].lines[-1].text in page.inner_text(".frame.now")
    assert page.locator("#chain li").all_text_contents() == timeline.frames[2].chain
    page.keyboard.press("ArrowLeft")
    assert "not on the map" in room(page, 1, 1).text_content()
    page.click("#real")
    assert room(page, 2, 1).text_content().startswith("(2, 1): pit")
    page.locator("#scrub").fill("30")
    page.select_option("#speed", "60")
    page.click("#play")
    page.wait_for_selector(".frame.now .end")
    assert page.inner_text("#position") == "Step 34 of 34 Score 966"


def test_a_room_or_a_belief_gives_its_proof(view):
    page, _ = view("published", 1)
    room(page, 1, 1).click()
    proof = page.inner_text("#inspector")
    assert "Safe(cell(1, 1))" in proof and "no breeze in (1, 0)" in proof and "cave.snlog:" in proof
    page.click("#tab-beliefs")
    page.fill("#search", "In(cell(0, 0))")
    page.click(".belief.dropped")
    assert "at step 1: a new value took its place" in page.inner_text("#inspector")


def test_chances_and_revisions(view):
    page, timeline = view("risk")
    x, y, frame, chance = next(
        (place["x"], place["y"], frame, mark["chance"])
        for history in timeline.views["agent"].places.values()
        for frame, place in history
        for mark in (place or {}).get("marks", ())
        if mark["kind"] == "chance"
    )
    page.locator("#scrub").fill(str(frame))
    assert f"{round(chance * 100)}%" in room(page, x, y).locator("text").all_text_contents()

    page, timeline = view("noise")
    frame, _, revision = timeline.revisions[0]
    page.click("#tab-revisions")
    page.locator(".revision").first.click()
    assert page.inner_text("#position").startswith(f"Step {frame} of")
    assert revision["text"] in page.inner_text("#inspector")
    assert page.locator("#inspector > .proof").count() == len(revision["conflict"])


def test_a_team_has_a_view_for_each_and_fits_a_phone(view):
    page, _ = view("team", 6)
    page.set_viewport_size({"width": 360, "height": 740})
    assert page.locator("figure:visible .caption").all_text_contents() == ["alfa", "bravo"]
    page.fill("#search", "Teammate(bravo)")
    assert page.locator(".belief").count() == 1
    page.click("#actors >> text=bravo")
    assert page.locator(".belief").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_world_with_no_scene_in_light_and_dark(view, doctored):
    def undraw(lines):
        lines[1:] = [line for line in lines[1:] if line["event"] != "scene"]

    doctored("tiger", undraw)
    page, _ = view("x", 1)
    assert not page.is_visible("#scene") and "growl 1" in page.inner_text("#inspector")
    background = "getComputedStyle(document.body).backgroundColor"
    light = page.evaluate(background)
    page.emulate_media(color_scheme="dark")
    page.wait_for_selector("html.dark")
    assert page.evaluate(background) != light
    page.click("#theme")
    assert page.evaluate(background) == light


def test_an_agent_that_keeps_no_map_is_shown_in_the_real_cave(view, command, tmp_path):
    (tmp_path / "blind.snlog").write_text("ActPlan(main(), forward()).")
    command("wumpus --cave nrac05 --agent blind.snlog --record x.jsonl")
    page, _ = view("x")
    assert room(page, 2, 1).text_content().startswith("(2, 1): pit")
    page.click("#believed")
    assert "no beliefs to map" in page.inner_text("#notes")


def test_recorded_text_stays_text(view, doctored):
    nasty = "</script><!--<script>{{script}}<img src=x onerror='document.title=1'>\x1b[2J"

    def plant(lines):
        lines[0]["world"] = nasty
        belief = {"id": 0, "formula": nasty, "english": nasty, "by": nasty, "premises": [0, 99]}
        mark = {"kind": "mark", "name": nasty, "sign": nasty, "colour": "red"}
        place = {"name": nasty, "title": nasty, "x": 0, "y": 0, "marks": [mark]}
        icons = {"__proto__": [{"d": nasty}]}
        lines[1:-1] = [
            {"event": "say", "text": nasty},
            {"event": "beliefs", "gained": [belief]},
            {"event": "scene", "places": [place], "notes": [nasty], "key": [mark], "icons": icons},
        ]

    doctored("tiger", plant)
    page, _ = view("x")
    page.click(".belief")
    for part in ("h1", "#narration", "#inspector", "#notes", "#legend"):
        assert nasty.replace("\x1b", r"\x1b") in page.inner_text(part)
    page.click("figure:visible .tile")
    assert page.locator("img").count() == 0


def test_a_step_in_a_large_cave_redraws_only_what_changed(view, doctored):
    rooms = [{"x": x, "y": y, "marks": ["safe"]} for x in range(32) for y in range(32)]
    step = {"event": "step", "step": 1, "action": "grab", "reward": 0, "score": 0, "chain": []}
    found = {"event": "picture", "rooms": [{"x": 31, "y": 31, "marks": ["gold"]}]}

    def enlarge(lines):
        lines[1:] = [{"event": "picture", "rooms": rooms}, step, found]

    doctored("published", enlarge)
    page, _ = view("x")
    page.evaluate("document.querySelectorAll('.tile rect').forEach((r) => r.classList.add('old'))")
    page.keyboard.press("ArrowRight")
    assert page.locator("figure:visible .tile rect.old").count() == 32 * 32 - 1
    assert room(page, 31, 31).text_content().startswith("(31, 31): gold")


def test_a_presumption_is_marked_as_one(view, command):
    program = "normally Bird(?x) => Flies(?x)\nall(x)(Flies(x) => Free(x)).\nBird(a).  Flies(b)."
    command("repl", f"record x.jsonl\n{program}")
    _, timeline = view("x")
    page, _ = view("x", len(timeline.frames) - 1)
    rows = page.locator(".belief .words").all_text_contents()
    marked = sorted(each for each in rows if each.endswith(", presumably"))
    assert marked == ["Flies(a), presumably", "Free(a), presumably"] and "Free(b)" in rows
    page.click("text=Free(a), presumably")
    assert "why i presume it" in page.inner_text("#inspector").lower()


def test_a_block_moves_to_its_pile_and_gives_its_proof(view):
    page, timeline = view("blocks")
    page.emulate_media(reduced_motion="reduce")
    a, b, table = (page.locator(f"figure:visible [data-place={n}]") for n in ("a", "b", "table"))
    page.locator("#scrub").fill(str(len(timeline.frames) - 1))
    boxes = [each.bounding_box() for each in (a, b, table)]
    assert len({round(box["x"]) for box in boxes}) == 1
    assert boxes[0]["y"] < boxes[1]["y"] < boxes[2]["y"]
    a.click()
    assert "On(a, b)" in page.inner_text("#inspector")


def test_roads_are_lines_and_one_way_streets_have_heads(view, command):
    roads = "Road(a, b). Road(b, a). Road(b, c).\ndraw link(?p, ?q) for Road(?p, ?q)"
    command("repl", f"record x.jsonl\n{roads}")
    page, _ = view("x")
    page.keyboard.press("End")
    assert [page.locator(each).count() for each in (".link", ".link .head")] == [2, 1]
    assert not page.is_visible("#real")
