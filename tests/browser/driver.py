"""The real app, in a real browser. The screenshots and the browser benchmark use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PATIENCE = int(os.environ.get("FSLIB_PATIENCE", 180_000))  # milliseconds; the first run compiles the kernels
expect.set_options(timeout=PATIENCE)


class Server:
    def __init__(self, home, *options):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.home, self.options, self.url = Path(home), options, f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        command = [
            sys.executable,
            "-m",
            "fslib",
            "app",
            "--port",
            str(self.port),
            "--no-browser",
            *self.options,
        ]
        self.process = subprocess.Popen(
            command, env=os.environ | {"FSLIB_HOME": str(self.home), "FSLIB_COMPILE": "later"}, cwd=self.home
        )
        while self.process.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", self.port)) == 0:
                    return
            time.sleep(0.2)
        raise RuntimeError("The app did not start.")

    def stop(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.stop()
        for work in self.home.glob("studies/*/runs/*/work"):
            (work / "cancel").touch()


class Visitor:
    """One tab."""

    def __init__(self, browser, url, **context):
        self.page = browser.new_context(viewport={"width": 1366, "height": 768}, **context).new_page()
        self.page.set_default_timeout(PATIENCE)
        self.requests = []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)
        self.main = self.page.get_by_test_id("stMain")
        self.settle()

    def settle(self):
        self.page.wait_for_timeout(400)
        self.page.wait_for_selector('[data-test-script-state="notRunning"] h1')
        self.page.wait_for_timeout(200)
        assert not self.page.get_by_test_id("stException").all_inner_texts()

    def click(self, name):
        self.page.get_by_role("button", name=name).first.click()
        self.settle()

    def tick(self, text):
        self.main.get_by_text(text).first.click()
        self.settle()

    def go(self, name):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        self.page.get_by_role("heading", name=name, exact=True).wait_for()
        self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option).first.click()
        box.blur()
        self.settle()

    def type(self, label, text):
        box = self.main.locator(f'input[aria-label^="{label}"], textarea[aria-label^="{label}"]').first
        box.fill(str(text))
        box.blur()
        self.settle()

    def upload(self, label, *paths):
        self.page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(
            paths
        )
        self.page.wait_for_timeout(1000)
        self.settle()

    def change(self, topic):
        """Open the controls of one of the Data page's five lines, unless they are open."""
        button = self.main.locator(f".st-key-change-{topic.replace(' ', '-')} button:visible")
        if button.inner_text() == "Change":
            button.click()
            self.settle()

    def open_tab(self, name):
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def click_point(self, trace, point, chart=""):
        """In the first chart that is showing and holds this text."""
        figure = (
            self.main.get_by_test_id("stPlotlyChart").filter(has_text=chart).locator("visible=true").first
        )
        marker = figure.locator(".scatterlayer .trace").nth(trace).locator(".point").nth(point)
        marker.scroll_into_view_if_needed()
        box = marker.bounding_box()
        self.page.mouse.move(x := box["x"] + box["width"] / 2, y := box["y"] + box["height"] / 2)
        self.page.wait_for_timeout(300)
        self.page.mouse.click(x, y)
        self.settle()

    def download(self, name):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=name).first.click()
        return Path(started.value.path())

    def sees(self, text):
        expect(self.main).to_contain_text(text)

    def results(self):
        self.sees(re.compile("Download .* list"))
        self.settle()

    @property
    def hosts(self):
        return {urlsplit(url).hostname for url in self.requests if url.startswith(("http", "ws"))}


def launch(playwright):
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
