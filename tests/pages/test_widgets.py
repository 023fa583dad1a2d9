import ast

import pytest

from fslib.report.names import column_title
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
