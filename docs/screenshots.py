"""Retake the guide's screenshots: python -m docs.screenshots. It needs the test extra and chromium."""

import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from tests.browser.driver import Server, Visitor, launch


def shoot(user: Visitor, name: str) -> None:
    user.page.mouse.move(0, 0)
    user.page.wait_for_timeout(1500)
    user.page.screenshot(path=(path := Path(__file__).parent / "images" / f"{name}.png"))
    Image.open(path).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


with tempfile.TemporaryDirectory() as home, sync_playwright() as playwright:
    server = Server(home)
    try:
        user = Visitor(launch(playwright), server.url)
        user.click("Two kinds of leukaemia")
        shoot(user, "data")
        user.click("Next: rank")
        shoot(user, "rank")
        user.click("Next: set the cutoff")
        user.sees("always guess")
        shoot(user, "cutoff")
        user.click("Next: search")
        shoot(user, "search")
        user.click("Start the search")
        user.results()
        shoot(user, "results")
    finally:
        server.close()
