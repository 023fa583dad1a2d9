"""What the app asks of Streamlit's private modules."""

import ast
import tomllib
from pathlib import Path
from types import SimpleNamespace

import streamlit
from streamlit import net_util
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.web.server.server_util import is_url_from_allowed_origins

from pages.common import internals, widgets
from tests.pages.harness import PAGES


def test_a_download_outlasts_the_reruns_of_a_tab_that_polls(monkeypatch):
    storage = MemoryMediaFileStorage("/media")
    files = MediaFileManager(storage)
    buttons = []

    def download_button(label, make, name, mime, **settings):
        buttons.append(files.add_deferred(make, mime, "button", name))

    monkeypatch.setattr(widgets.st, "download_button", download_button)
    monkeypatch.setattr(internals.runtime, "get_instance", lambda: SimpleNamespace(media_file_mgr=files))
    widgets.download("Download", "panel.csv", lambda: b"feature\nG0\n")

    address = files.execute_deferred(buttons[0])
    for _ in range(5):
        files.remove_orphaned_files()
    assert storage.get_file(Path(address).name).content == b"feature\nG0\n"


def test_another_origin_is_judged_without_looking_up_this_machines_addresses(monkeypatch):
    asked = []
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: asked.append(True))
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert len(asked) == 2
    internals.ask_no_outside_host()
    assert not is_url_from_allowed_origins("http://elsewhere.invalid")
    assert len(asked) == 2


def test_one_module_holds_the_private_imports_and_streamlit_is_pinned_to_its_release():
    for_types = {"streamlit.delta_generator", "streamlit.runtime.uploaded_file_manager"}
    users = {
        path.name
        for path in [PAGES.parent / "app.py", *PAGES.rglob("*.py")]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.ImportFrom) and "streamlit" in node.module and node.module not in for_types
    }
    assert users == {"internals.py"}
    major, minor = map(int, streamlit.__version__.split(".")[:2])
    project = tomllib.loads((PAGES.parent / "pyproject.toml").read_text("utf-8"))["project"]
    assert f"streamlit>={major}.{minor},<{major}.{minor + 1}" in project["dependencies"]
