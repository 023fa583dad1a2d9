"""The app in Streamlit's AppTest, driven by what a user reads on the screen.

tab = open_page("search", study)
tab.set("At most this many", 3).click("Start the search")
assert "These 3" in tab.text
"""

import re
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
from streamlit.testing.v1 import AppTest

PAGES = Path(__file__).parents[2] / "pages"
PROSE = ("title", "subheader", "markdown", "caption", "text", "code", "success", "info", "warning", "error")
CONTROLS = (
    "checkbox",
    "file_uploader",
    "multiselect",
    "number_input",
    "radio",
    "select_slider",
    "selectbox",
    "slider",
    "text_area",
    "text_input",
    "toggle",
)


def as_read(markdown):
    """Without marks of bold type, or the backslashes and invisible joiners that keep a name literal."""
    return re.sub(r"\\(.)", r"\1", markdown.replace("**", "")).replace("\u2060", "")


class Tab:
    """One browser tab. `app` is its AppTest. Every action reruns the page, and fails on a traceback."""

    def __init__(self, page, **query):
        self.app = AppTest.from_file(Path(__file__).with_name("entry.py"), default_timeout=240)
        self.app.query_params.update(query)
        self.go(page)

    def run(self):
        self.app.run()
        assert not self.app.exception, [(error.message, error.stack_trace) for error in self.app.exception]
        return self

    def go(self, page):
        self.app.switch_page(str(PAGES / f"{page}.py"))
        return self.run()

    def reloaded(self):
        """A new session at the same address."""
        return Tab(self.page, **self.app.query_params)

    def open_tab(self, label):
        """One of the tabs of the Results page."""
        self.app.session_state["tab"] = label
        return self.run()

    def control(self, label, kinds=CONTROLS):
        """The first control whose label holds this text."""
        controls = [control for kind in kinds for control in getattr(self.app, kind)]
        matches = [control for control in controls if label in as_read(control.label)]
        assert matches, f"No {label!r} among {[control.label for control in controls]}"
        return matches[0]

    def button(self, label):
        return self.control(label, ["button"])

    def click(self, label):
        self.button(label).click()
        return self.run()

    def set(self, label, value):
        self.control(label).set_value(value)
        return self.run()

    def upload(self, label, *paths):
        box = self.control(label, ["file_uploader"])
        for path in paths:
            box.upload(path.name, path.read_bytes())
        return self.run()

    def drop(self, *paths):
        """Into the Data page's one box."""
        return self.upload("Drop", *paths)

    def change(self, topic):
        """Open the controls of one of the Data page's five lines."""
        button = self.app.button(key=f"change-{topic}")
        if "Change" in button.label:
            button.click()
        return self.run()

    def remove(self, name):
        """One of the Data page's files."""
        next(button for button in self.app.button if re.match(f"remove-.*/{name}", button.key or "")).click()
        return self.run()

    @property
    def roles(self):
        """What each of the Data page's files was taken for."""
        boxes = {as_read(box.label): box.value for box in self.app.selectbox}
        return {label[12:]: role for label, role in boxes.items() if label.startswith("The role of ")}

    @property
    def shape(self):
        """The numbers of samples and features, as the Data page gives them."""
        counts = re.search(r"Samples: ([\d,]*\d).*Measured: ([\d,]*\d)", self.text).groups()
        return tuple(int(count.replace(",", "")) for count in counts)

    @property
    def buttons(self):
        return [as_read(button.label) for button in self.app.button]

    def said(self, kind):
        """The text of every element of one kind, such as "error" or "success"."""
        return " ".join(as_read(element.value) for element in getattr(self.app, kind))

    @property
    def text(self):
        return " ".join(self.said(kind) for kind in PROSE)

    @property
    def page(self):
        return self.app.title[0].value.lower()

    @property
    def tables(self):
        """The grids and the tables of text, in the order of the page."""
        found = []
        for element in self.app.main:
            if element.type == "dataframe":
                found.append(element.value)
            elif element.type == "html" and "<table>" in element.proto.body:
                rows = ElementTree.fromstring(element.proto.body).iter("tr")
                headings, *cells = ([cell.text or "" for cell in row] for row in rows)
                found.append(pd.DataFrame(cells, columns=headings))
        return found

    @property
    def downloads(self):
        return [button.label for button in self.app.download_button]
