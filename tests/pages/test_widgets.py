import ast
import re

import pytest

from fslib.errors import InputError
from fslib.report.blocks import Figure, Section
from fslib.report.plots import Axis, Plot
from fslib.report.render.html import to_html
from fslib.report.render.screen import in_rows
from fslib.report.sentences.names import column_title
from pages.common.widgets import said
from tests.pages.harness import PAGES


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


def test_no_narrow_figure_stands_beside_nothing():
    plots = [Plot("", Axis(), Axis(), [], is_wide=wide) for wide in (False, True, False, False)]
    assert in_rows(plots) == [[0, 2], [1], [3]]
    page = to_html("Title", ["Lead"], [Section("Figures", extras=[Figure("", "", plot) for plot in plots])])
    assert re.findall(r"; width:(\d+)px", page) == ["500", "500", "1000", "1000"]


def test_a_message_loses_its_flags_and_nothing_else():
    message = 'Say which are the same (--merge-classes OLD=NEW), or leave "a--b" (the first) out.'
    assert said(InputError(message)) == 'Say which are the same, or leave "a--b" (the first) out.'
