"""Chromium through Playwright, and Firefox through Marionette with the same few methods."""

import gc
import shutil
from contextlib import contextmanager

import pytest

QUIET = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"


def program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    return found or pytest.skip(f"this test of the viewer needs {names[0]} on PATH")


@contextmanager
def chromium(_folder):
    from playwright.sync_api import sync_playwright

    path = program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET.split())
        yield browser.new_page(has_touch=True, reduced_motion="reduce")


@contextmanager
def firefox(folder):
    from marionette_driver.marionette import Marionette

    path = program("firefox", "firefox-esr")
    # Playwright drives only its own build of Firefox.
    prefs = {"ui.prefersReducedMotion": 1, "dom.ipc.processPrelaunch.enabled": False}
    client = Marionette(
        app="fxdesktop",
        bin=path,
        port=0,
        headless=True,
        gecko_log=str(folder),
        workspace=str(folder),
        prefs=prefs,
    )
    try:
        client.start_session()
        yield FirefoxPage(client)
    finally:
        client.cleanup()
        # Its profiles tidy up when they are collected, which fails if Python is exiting by then.
        client.instance = None
        gc.collect()


class FirefoxPage:
    def __init__(self, client):
        self._client = client
        self.keyboard = self
        self.go_back = client.go_back

    def goto(self, url):
        """Marionette may return while the last page is still there."""
        from marionette_driver import Wait

        self._client.navigate(url)
        loaded = f"location.href.startsWith({url.split('#')[0]!r}) && document.readyState"
        Wait(self._client, timeout=30).until(lambda _: self.evaluate(loaded) == "complete")

    def evaluate(self, expression):
        return self._client.execute_script(f"return {expression}", sandbox=None)

    def set_viewport_size(self, size):
        """A window has a least width, but the page within it has none."""
        with self._client.using_context("chrome"):
            self._client.execute_script(
                "const {style} = gBrowser.selectedBrowser, [w, h] = arguments;"
                "style.minWidth = style.maxWidth = `${w}px`;"
                "style.minHeight = style.maxHeight = `${h}px`",
                [size["width"], size["height"]],
            )

    def click(self, selector):
        self._pointing_at(selector).click().perform()

    def hover(self, selector):
        self._pointing_at(selector).perform()

    def fill(self, selector, text):
        self._find(selector).clear()
        self._find(selector).send_keys(text)

    def press(self, key):
        from marionette_driver.keys import Keys

        name = key.upper().replace("ARROW", "ARROW_")
        sign = key if len(key) == 1 else getattr(Keys, name)
        self._client.actions.sequence("key", "keys").key_down(sign).key_up(sign).perform()

    def _pointing_at(self, selector):
        box = self.evaluate(
            f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()"
        )
        mouse = self._client.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        return mouse.pointer_move(
            int(box["x"] + box["width"] / 2), int(box["y"] + box["height"] / 2)
        )

    def _find(self, selector):
        return self._client.find_element("css selector", selector)
