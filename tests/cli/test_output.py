"""No command loses a file of the user's, and none lets a name command the terminal."""

import json
from pathlib import Path

import pytest

RELEASED = Path(__file__).parents[1] / "released" / "format-1"
QUICK = ("--search", "none", "--ranker", "f_statistic", "--keep", 2, "--repeats", 1)
COMMANDS = {
    "panel.csv": ("select", *QUICK),
    "report.html": ("select", *QUICK),
    "ranking.csv": ("rank",),
    "curve.csv": ("curve",),
    "comparison.csv": ("compare", "--methods", "auto,uefs"),
    "predictions.csv": ("predict", RELEASED / "linear.json"),
}


@pytest.mark.parametrize("name", COMMANDS)
def test_a_file_of_the_users_is_refused_before_any_work(cli, saved, cohort, write, tmp_path, name):
    mine = write("my own notes", name)
    data = saved(cohort())
    assert "did not write" in cli(*COMMANDS[name], data, "--out", tmp_path, status=2).err
    assert mine.read_text() == "my own notes"
    assert set(tmp_path.iterdir()) == {mine, data}


def test_a_commands_input_is_not_replaced_though_fslib_wrote_it(cli, saved, cohort, tmp_path):
    out = tmp_path / "out"
    cli("select", saved(cohort()), *QUICK, "--out", out)
    assert "input" in cli("select", out / "panel_data.csv", *QUICK, "--out", out, status=2).err


def test_a_result_is_replaced_unless_the_user_has_changed_it(cli, saved, cohort, tmp_path):
    command = ("rank", saved(cohort()), "--out", tmp_path / "out")
    cli(*command, "--ranker", "f_statistic")
    cli(*command, "--ranker", "info_gain")
    assert [path.name for path in (tmp_path / "out").glob("r*")] == ["ranking.csv"]
    (tmp_path / "out" / "ranking.csv").write_text("annotated by hand")
    assert "ranking.earlier-1.csv" in cli(*command, "--ranker", "f_statistic").err
    assert (tmp_path / "out" / "ranking.earlier-1.csv").read_text() == "annotated by hand"


def test_a_work_folder_of_the_users_is_left_alone(cli, saved, cohort, tmp_path):
    (tmp_path / "work" / "pieces").mkdir(parents=True)
    assert "called work" in cli("select", saved(cohort()), *QUICK, "--out", tmp_path, status=2).err


@pytest.mark.parametrize("damage", [b"", b'{"rows": [1, 2', b'{"not": "a fold"}'])
@pytest.mark.slow
def test_a_damaged_piece_or_result_is_computed_again(cli, saved, cohort, tmp_path, damage):
    out = tmp_path / "out"
    command = ("select", saved(cohort()), *QUICK, "--out", out)
    cli(*command)
    whole = (out / "result.json").read_bytes()
    (out / "work" / "finished.json").write_bytes(b'{"recipe": {"meth')
    (out / "work" / "pieces").mkdir()
    (out / "work" / "pieces" / "panel.json").write_bytes(damage)
    cli(*command)
    assert (out / "result.json").read_bytes() == whole


def test_an_overlong_path_gets_one_message(cli, saved, cohort, tmp_path):
    data = saved(cohort())
    long = tmp_path / ("x" * 300)
    for command in (
        ("inspect", long),
        ("predict", long, data),
        ("select", data, *QUICK, "--out", long),
        ("rank", data, "--out", long),
    ):
        assert cli(*command, status=2).err.splitlines()[-1].startswith("fslib: ")


def test_control_codes_in_names_are_spelled_out(cli, saved, cohort):
    table = cohort().rename(columns={"G0": "G0\x1b[2J", "class": "class\x9b31m"})
    data = saved(table)
    printed = cli("select", data, "--target", "class\x9b31m", *QUICK)
    refusal = cli("select", data, "--target", "G0\x1b[2K", status=2).err
    assert "G0\\x1b[2J" in printed.out
    assert not {"\x1b", "\x9b"} & set(printed.out + printed.err + refusal)


def misshapen(value):
    """Each way in which one list within a JSON value can be too short, too long, or nested wrongly."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from (value | {key: changed} for changed in misshapen(inner))
    elif isinstance(value, list) and value:
        yield from (value[1:], [*value, value[0]], [value])
        yield from ([changed, *value[1:]] for changed in misshapen(value[0]))


@pytest.mark.parametrize("kind", ["linear", "xgboost", "refitted"])
def test_a_model_whose_parts_do_not_fit_gets_one_message(cli, write, kind):
    record = json.loads((RELEASED / f"{kind}.json").read_text("utf-8"))
    for changed in misshapen(record):
        if len(changed["panel"]["members"]) < 2:  # Two members are a vote, which is sound.
            model = write(json.dumps(changed), "model.json")
            assert "damaged" in cli("predict", model, RELEASED / "new.csv", status=2).err


@pytest.mark.parametrize("part", ["left_children", "split_indices"])
def test_a_tree_that_points_outside_itself_is_refused(cli, write, part):
    record = json.loads((RELEASED / "xgboost.json").read_text("utf-8"))
    model = record["panel"]["members"][0]["model"]
    booster = json.loads(model["booster"])
    booster["learner"]["gradient_booster"]["model"]["trees"][0][part][0] = 10**6
    model["booster"] = json.dumps(booster)
    assert "trees" in cli("predict", write(json.dumps(record), "m.json"), RELEASED / "new.csv", status=2).err
