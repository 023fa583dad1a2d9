import ast
from pathlib import Path
from types import SimpleNamespace

import pytest
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage

from fslib.report.names import column_title
from pages.common import widgets
from tests.pages.harness import PAGES


def test_a_download_outlasts_the_reruns_of_a_tab_that_polls(monkeypatch):
    storage = MemoryMediaFileStorage("/media")
    files = MediaFileManager(storage)
    buttons = []

    def download_button(label, make, name, mime, **settings):
        buttons.append(files.add_deferred(make, mime, "button", name))

    monkeypatch.setattr(widgets.st, "download_button", download_button)
    monkeypatch.setattr(widgets.runtime, "get_instance", lambda: SimpleNamespace(media_file_mgr=files))
    widgets.download("Download", "panel.csv", lambda: b"feature\nG0\n")

    address = files.execute_deferred(buttons[0])
    for _ in range(5):
        files.remove_orphaned_files()
    assert storage.get_file(Path(address).name).content == b"feature\nG0\n"


def test_every_expander_and_popover_has_a_key_so_that_it_stays_open():
    lacking = []
    for path in PAGES.rglob("*.py"):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            folds = isinstance(call, ast.Call) and getattr(call.func, "attr", "") in ("expander", "popover")
            if folds and "key" not in [keyword.arg for keyword in call.keywords]:
                lacking.append(f"{path.name}:{call.lineno}")
    assert not lacking


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("cv10_auc", "AUC, 10-fold"),
        ("test_ber", "Balanced error, test set"),
        ("info_gain", "Information gain"),
        ("p_value", "p-value"),
        ("p_late_relapse", "Probability of late_relapse"),
        ("effect_size", "Effect size"),
    ],
)
def test_a_column_has_a_plain_heading(name, title):
    assert column_title(name) == title
