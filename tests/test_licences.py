"""The package's metadata agrees with the tables that credit its data."""

import re
import tomllib
from fnmatch import fnmatch
from pathlib import Path

ROOT = Path(__file__).parents[1]
DEMOS = ROOT / "assets" / "demo"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
DECLARED = set(PROJECT["license"].split(" AND "))


def credit_rows(folder):
    """The cells of the README's first table, whose last column starts with a licence."""
    table = re.search(r"(^\|.*\n)+", (folder / "README.md").read_text("utf-8"), re.M)[0]
    return [line.strip("| ").split(" | ") for line in table.splitlines()[2:]]


def test_the_licence_expression_names_the_licence_of_all_the_data_and_no_other():
    rows = credit_rows(DEMOS) + credit_rows(ROOT / "fslib" / "genes" / "data")
    assert {re.search(r"[\w.-]+", row[-1])[0] for row in rows} == DECLARED


def test_the_text_of_each_licence_is_shipped():
    shipped = {path.stem for pattern in PROJECT["license-files"] for path in ROOT.glob(pattern)}
    assert shipped == DECLARED - {"MIT"} | {"LICENSE"}


def test_every_demo_file_is_credited():
    credited = [name for row in credit_rows(DEMOS) for name in re.findall(r"`(.*?)`", row[0])]
    files = [path.name for path in DEMOS.glob("*.csv*")]
    assert files
    assert [name for name in files if not any(fnmatch(name, pattern) for pattern in credited)] == []
