"""The time that the viewer takes to draw a step: `python -m benchmarks.viewer [FILE.jsonl]`.

It is the CPU time of Chromium's main thread for a press of the right arrow: the script, the styles,
the layout and the paint, less the time for a key that does nothing. The baseline is the same for
the published run, in its cave of 4 by 4.
"""

from __future__ import annotations

import shutil
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from acting.transcripts.logbook import Logbook
from acting.worlds import Episode
from domains.registry import find_agent, make_world
from thinkaloud.replay.page import page_of
from thinkaloud.replay.released import open_transcript
from thinkaloud.replay.timeline import Timeline
from thinkaloud.session.recording import Recording

STEPS = 100
_PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
_QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


def record_large_cave(path: Path) -> Path:
    world = make_world("wumpus", size=(32, 32), pits=0.04)
    episode = Episode(world, find_agent(world, "scout"), seed=2, max_actions=400)
    recording = Recording(Logbook(episode), path)
    episode.play()
    recording.close()
    return path


def milliseconds(page: Page, transcript: Path, folder: Path, keys: str = "") -> list[float]:
    """For each of the last steps of a run, once these keys have been pressed."""
    timeline = Timeline(open_transcript(transcript))
    first, file = max(0, len(timeline.frames) - 1 - STEPS), folder / "page.html"
    file.write_text(page_of(timeline, first), encoding="utf-8")
    page.goto("about:blank")
    page.goto(file.as_uri())
    page.keyboard.type(keys)
    meter = page.context.new_cdp_session(page)
    meter.send("Performance.enable", {"timeDomain": "threadTicks"})

    def spent() -> float:
        page.evaluate(_PAINTED)
        metrics = meter.send("Performance.getMetrics")["metrics"]
        return next(float(each["value"]) for each in metrics if each["name"] == "TaskDuration")

    def pressing(key: str, count: int) -> Iterator[float]:
        before = spent()
        for _ in range(count):
            page.keyboard.press(key)
            yield 1000 * ((now := spent()) - before)
            before = now

    idle = median(pressing("q", 15))
    return [each - idle for each in pressing("ArrowRight", len(timeline.frames) - 1 - first)]


def main() -> None:
    with tempfile.TemporaryDirectory() as name, sync_playwright() as playwright:
        folder = Path(name)
        large = Path(sys.argv[1]) if sys.argv[1:] else record_large_cave(folder / "large.jsonl")
        small = Path(__file__).parent.parent / "transcripts" / "published.jsonl"
        path = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path, args=_QUIET.split())
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        rows = {
            "The published run": milliseconds(page, small, folder),
            f"{large.name}, as it opens": milliseconds(page, large, folder),
            f"{large.name}, at its other zoom": milliseconds(page, large, folder, "z"),
        }
    print("| A step of | Median | 95th percentile | Ratio of medians |\n|---|---|---|---|")
    baseline = median(rows["The published run"])
    for title, times in rows.items():
        usual, slow = median(times), quantiles(times, n=20)[-1]
        print(f"| {title} | {usual:.1f} ms | {slow:.1f} ms | {usual / baseline:.1f} |")


if __name__ == "__main__":
    main()
