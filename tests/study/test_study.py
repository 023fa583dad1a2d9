import errno
import io
import json
import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pytest

import fslib
from fslib.findings import note
from fslib.progress import SILENT
from fslib.reading.demos import DEMOS
from fslib.reading.read import StudyDesign, assemble
from fslib.report.files.exports import exports
from fslib.selection.recipe import make_recipe
from fslib.serial import to_json
from fslib.study.run import Run
from fslib.study.saving.archive import export_study, import_study
from fslib.study.saving.datasets import load_dataset, save_dataset
from fslib.study.study import Source, Study


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.name != "lock"}


def test_a_saved_dataset_is_the_same_dataset(tmp_path, saved, cohort):
    table = cohort().assign(
        sex=["f", "m", None, "f"] * 10, age=[np.nan, *range(39)], site=["a", "b", "b", "a"] * 10
    )
    table.loc[2, "G3"] = np.nan
    designed = fslib.read_dataset(saved(table), "class", covariates=["sex", "age"], batch="site")
    for data in (
        designed,
        *(fslib.read_dataset(d.path, d.target, annotation=d.annotation, time=d.time) for d in DEMOS.values()),
    ):
        save_dataset(tmp_path, data)
        loaded = load_dataset(tmp_path, data.digest)
        assert (loaded.digest, loaded.labels, loaded.findings) == (data.digest, data.labels, data.findings)
        assert loaded.y.dtype == data.y.dtype


@pytest.mark.parametrize("name", ["../../evil.csv", "..", "C:\\x\\y.csv", "é" * 300 + ".csv", "a\nb.csv", ""])
def test_an_upload_stays_in_its_study_whatever_its_name(study, name):
    path = study.path(study.upload(name, b"content")).resolve()
    assert path.parents[1] == study.folder.resolve() / "uploads"
    assert path.read_bytes() == b"content"


@pytest.mark.parametrize("identifier", ["..", "", "../studies", "0" * 32])
def test_a_link_opens_only_a_study(study, identifier):
    with pytest.raises(fslib.InputError, match="no study"):
        Study.find(identifier)


def test_two_tabs_keep_each_others_changes(study):
    def tab(change):
        for number in range(30):
            Study.find(study.id).update(**change(number))

    with ThreadPoolExecutor() as pool:
        list(pool.map(tab, [lambda n: {"name": f"name {n}"}, lambda n: {"options": {"keep": str(n)}}]))
    assert (study.record.name, study.spec.keep) == ("name 29", "29")


def test_a_full_disk_gives_a_message_and_harms_nothing(study, data, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents(study.folder)
    monkeypatch.setattr(os, "fsync", full)
    for action in (lambda: study.update(name="x"), lambda: study.select(make_recipe(data), data)):
        with pytest.raises(fslib.InputError, match="No space left"):
            action()
    assert contents(study.folder) == before


def test_a_folder_that_cannot_be_written_gives_a_message(cli, saved, cohort):
    data = saved(cohort())
    assert "Could not save" in cli("select", data, "--out", data / "out", status=2).err


def test_a_damaged_study_hides_no_other_and_a_newer_one_is_left_untouched(study):
    damaged, newer = Study.create("damaged"), Study.create("newer")
    (damaged.folder / "study.json").write_text('{"name": ')
    (newer.folder / "study.json").write_text(json.dumps({"format": 99, "title": "of another shape"}))
    before = contents(newer.folder)
    assert set(Study.all()) == {study, damaged, newer}
    for broken, said in ((damaged, "damaged"), (newer, "newer")):
        with pytest.raises(fslib.InputError, match=said):
            broken.update(name="x")
    assert contents(newer.folder) == before
    assert study.record.name == "Colon"


@pytest.mark.slow
def test_an_exported_study_opens_elsewhere_and_a_deleted_one_is_gone(study, data, wait, home):
    run = study.select(make_recipe(data, validate=False), data)
    wait(lambda: not run.status().active)
    record, analysis, archive = study.record, to_json(run.analysis()), export_study(study)
    study.delete()
    assert not list((home / "studies").iterdir())
    copy = import_study(archive)
    assert (copy.record, to_json(copy.runs()[0].analysis())) == (record, analysis)
    assert copy.data_of(copy.runs()[0])[0].digest == data.digest
    assert copy.table(record.source).samples == data.samples


@pytest.mark.parametrize(
    "member", ["../outside.json", "/outside.json", "uploads/../../outside", "runs/x/sitecustomize.py"]
)
def test_an_archive_with_a_stray_file_is_refused_whole(study, home, member):
    with zipfile.ZipFile(buffer := io.BytesIO(export_study(study)), "a") as archive:
        archive.writestr(member, "{}")
    before = contents(home.parent)
    with pytest.raises(fslib.InputError, match="no part of a study"):
        import_study(buffer.getvalue())
    assert contents(home.parent) == before


def test_an_imported_study_cannot_name_a_file_outside_it(study):
    record = json.loads((study.folder / "study.json").read_text())
    record["source"]["tables"] = ["../../other/uploads/secret.csv"]
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr("study.json", json.dumps(record))
    for content in (buffer.getvalue(), b"not a zip", export_study(study)[:-40]):
        with pytest.raises(fslib.InputError, match="damaged"):
            import_study(content)
    assert Study.all() == [study]


def test_a_saved_dataset_keeps_every_field(tmp_path, data):
    findings = (note("patients", {"group": "none"}, column="donor"),)
    data = replace(data, findings=findings, roles={"donor": "patient"}, settled={"group": "donor"})
    save_dataset(tmp_path, data)
    loaded = load_dataset(tmp_path, data.digest)
    for field in fields(data):
        if not isinstance(getattr(data, field.name), pd.DataFrame):
            np.testing.assert_equal(getattr(loaded, field.name), getattr(data, field.name))


def test_saved_measurements_are_never_unpickled(tmp_path, data):
    save_dataset(tmp_path, data)
    np.save(tmp_path / f"{data.digest}.npy", np.array([{"an": "object"}]), allow_pickle=True)
    with pytest.raises(fslib.InputError, match="damaged"):
        load_dataset(tmp_path, data.digest)


def rezipped(archive, change):
    """`change` takes the names and contents of the files, and gives those of the new zip."""
    with zipfile.ZipFile(io.BytesIO(archive)) as old:
        files = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as new:
        for name, content in change(files).items():
            new.writestr(name, content)
    return buffer.getvalue()


def test_an_export_leaves_behind_files_that_were_refused_or_removed(study, data, table):
    source = study.record.source
    study.update(source=Source((study.upload("patient-names.csv", b"name\nA. Patient\n"),)))
    study.curve(make_recipe(table()), table())
    study.update(source=source)
    save_dataset(study.folder / "data", data)
    names = zipfile.ZipFile(io.BytesIO(export_study(study))).namelist()
    assert names == ["study.json", f"uploads/{study.record.source.tables[0]}"]


def test_an_import_whose_table_was_changed_or_removed_is_refused_by_name(study, home):
    name = f"uploads/{study.record.source.tables[0]}"
    for change in (lambda files: files | {name: b"a,b\n"}, lambda files: {"study.json": files["study.json"]}):
        with pytest.raises(fslib.InputError, match=r'"colon\.csv"') as refusal:
            import_study(rezipped(export_study(study), change))
        assert str(home) not in str(refusal.value)
    assert Study.all() == [study]


@pytest.mark.parametrize("separator", ["/", "\\"])
def test_an_export_that_was_unzipped_and_zipped_again_opens(study, separator):
    def wrapped(files):
        files = {f"Colon/{name}".replace("/", separator): content for name, content in files.items()}
        return files | {"Colon/": b"", "Colon/.DS_Store": b"x", "__MACOSX/Colon/._study.json": b"x"}

    assert import_study(rezipped(export_study(study), wrapped)).record == study.record


def test_a_deeply_nested_record_is_called_damaged(study):
    nested = b'{"format": 1, "reading": ' + b"[" * 100_000
    with pytest.raises(fslib.InputError, match="damaged"):
        import_study(rezipped(export_study(study), lambda files: files | {"study.json": nested}))


def test_saving_waits_for_a_reader_as_windows_requires(study, monkeypatch):
    refusals = [PermissionError(errno.EACCES, "Access is denied")] * 3
    rename = os.replace

    def replace_once_free(*paths):
        if refusals:
            raise refusals.pop()
        rename(*paths)

    monkeypatch.setattr(os, "replace", replace_once_free)
    study.update(name="Renamed")
    assert (study.record.name, refusals) == ("Renamed", [])


def test_a_runs_recipe_says_how_its_data_were_read_whatever_was_chosen_since(study, monkeypatch, cli, write):
    monkeypatch.setattr(Run, "start", lambda run: None)
    study.update(reading=StudyDesign(target="class", exclude=("G0",)))
    data = assemble(study.table(study.record.source), study.reading).in_order()
    run = study.select(make_recipe(data, validate=False), data)
    run.execute(data, None, jobs=1, progress=SILENT)
    study.update(reading=StudyDesign(target="class"))
    assert study.repeat(run, make_recipe(data, seed=1)).record.origin.reading.exclude == ("G0",)

    recipe = write(exports(study.result(run))["recipe.json"](), "recipe.json")
    printed = cli("select", study.path(study.record.source.tables[0]), "--recipe", recipe).err
    assert "29 features" in printed
    assert "not exactly the data" not in printed
