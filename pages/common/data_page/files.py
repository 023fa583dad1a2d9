"""The Data page's uploads and demos. An upload is saved at once."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from fslib.errors import InputError
from fslib.reading.demos import DEMOS
from fslib.reading.marking.proposal import could_be_marked
from fslib.reading.sheet_or_table import sample_sheets_among
from fslib.study.cohorts import OneCohort, add_cohorts
from fslib.study.study import Source, Study, Upload
from pages.common import session
from pages.common.data_page.controls import section
from pages.common.data_page.source import use_source
from pages.common.glossary import GLOSSARY
from pages.common.widgets import bound, guarded, literal

Files = Sequence[UploadedFile]

_KINDS = (
    "CSV, Excel, R, SPSS, Stata, Parquet, h5ad or an instrument's export; gzipped, zipped or tarred is fine. "
    "If each sample has its own file, drop them all at once. "
    "For text, a table with a column of documents, or a zip with a folder for each class."
)
_MOST_LINES = 4
_ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "gb18030", "shift_jis"]
_ENCODING_BOX: dict[str, Any] = {"index": None, "placeholder": "Work it out", "accept_new_options": True}


def first_files() -> None:
    left, right = st.columns(2)
    left.file_uploader("Your table of measurements", help=_KINDS, **_uploads("new", _begin))
    right.file_uploader("Sample sheet, if the outcome is in another file", **_uploads("first-sheets", None))
    st.subheader("Or try a demo", anchor=False)
    with st.container(horizontal=True):
        for demo in DEMOS.values():
            card = st.container(width=240)
            card.button(demo.title, on_click=guarded(session.open_demo), args=(demo.key,), width="stretch")
            card.caption(demo.description)
    with st.expander("If a file is refused for its encoding", key="first-encoding-section"):
        st.selectbox("Text encoding", _ENCODINGS, key="first-encoding", **_ENCODING_BOX)


def more_files(study: Study, needed: bool) -> None:
    source = study.record.source
    with section(study, "Files", needed):
        boxes = {
            "sheets": ("Add a sample sheet", _add_sheets),
            "annotation": ("Add gene symbols (a platform file)", _add_annotation),
            "tables": ("Add more measurements of these samples", _add_tables),
        }
        for column, (role, (label, add)) in zip(st.columns(3), boxes.items(), strict=True):
            column.file_uploader(label, **_uploads(role, partial(add, study)))
        if not isinstance(study, OneCohort):
            cohort_box(study)
        _list_files(study, source)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            encoding = bound(
                "encoding", source.encoding, lambda new: use_source(study, replace(source, encoding=new))
            )
            options = list(dict.fromkeys([*_ENCODINGS, *filter(None, [source.encoding])]))
            st.selectbox("Text encoding", options, width=240, **_ENCODING_BOX, **encoding)
            st.button("Start a new study", on_click=session.close_study)


def cohort_box(study: Study) -> None:
    st.file_uploader(
        "Add other cohorts: other patients, in a table for each cohort",
        help=GLOSSARY["Cohort"],
        **_uploads("cohorts", lambda files: add_cohorts(study, _saved(study, files))),
    )


def _list_files(study: Study, source: Source) -> None:
    """A workbook may be both the table and its own sheet, so each line acts on one role."""
    listed_tables = source.tables
    if len(source.tables) > _MOST_LINES:  # as when each sample has its own file
        names = {study.path(upload).name: upload for upload in source.tables}
        label = f"Measurements: {len(source.tables):,} files"
        chosen = st.selectbox(label, sorted(names), None, placeholder="Choose one to remove", width=400)
        listed_tables = (names[chosen],) if chosen else ()
    for upload in listed_tables:
        others = _without(source.tables, upload)
        changes = {}
        if others:
            changes["Remove"] = replace(source, tables=others)
            changes["It is a sample sheet"] = replace(
                source, tables=others, sheets=_with(source.sheets, upload)
            )
        _file_line(study, upload, "Measurements", changes)
    for upload in source.sheets:
        removed = replace(source, sheets=_without(source.sheets, upload))
        changes = {"Remove": removed}
        if upload not in source.tables:
            changes["It holds measurements"] = replace(removed, tables=_with(source.tables, upload))
        _file_line(study, upload, "Sample sheet", changes)
    if source.annotation:
        _file_line(study, source.annotation, "Annotation", {"Remove": replace(source, annotation=None)})


def _file_line(study: Study, upload: Upload, role: str, changes: dict[str, Source]) -> None:
    name = literal(study.path(upload).name)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"{role}: **{name}**", width="content")
        for action, changed in changes.items():
            label = f"Remove {name}" if action == "Remove" else action
            key = f"{action}-{role}-{upload}"
            st.button(label, key=key, on_click=guarded(use_source), args=(study, changed))


def _uploads(role: str, take: Callable[[Files], None] | None) -> dict[str, Any]:
    """A new key empties the box, once its files are saved or refused."""
    key = _key(role)
    if take is None:
        return {"key": key, "accept_multiple_files": True}

    def changed() -> None:
        if files := st.session_state[key]:
            st.session_state[f"uploads-{role}"] = st.session_state.get(f"uploads-{role}", 0) + 1
            take(files)

    return {"key": key, "accept_multiple_files": True, "on_change": guarded(changed)}


def _key(role: str) -> str:
    return f"upload-{role}-{st.session_state.get(f'uploads-{role}', 0)}"


def _saved(study: Study, files: Files | None) -> tuple[Upload, ...]:
    return tuple(study.upload(file.name, file.getvalue()) for file in files or ())


def _begin(files: Files) -> None:
    largest = max(files, key=lambda file: file.size)
    study = Study.create(largest.name.split(".")[0] or "Study")
    try:
        sheets = _saved(study, st.session_state.get(_key("first-sheets")))
        source = Source((), sheets, encoding=st.session_state.get("first-encoding"))
        _use_or_keep_for_marking(study, _with_tables(study, source, _saved(study, files)))
    except InputError:
        study.delete()
        raise
    session.open_study(study)


def _use_or_keep_for_marking(study: Study, source: Source) -> None:
    """A sheet of numbers that cannot be read is kept, so that the user can point at its table."""
    try:
        use_source(study, source)
    except InputError:
        if not could_be_marked(study.path(source.tables[0]), source):
            raise
        study.update(source=source)


def _with_tables(study: Study, source: Source, added: Sequence[Upload]) -> Source:
    """A sample sheet among them is taken as one, or its clinical columns would become features."""
    tables = _with(source.tables, *added)
    sheet_paths = sample_sheets_among([study.path(upload) for upload in tables])
    sheets = [upload for upload in added if study.path(upload) in sheet_paths]
    tables = _without(tables, *sheets)
    # A guess that the user confirmed says nothing of another file.
    layout = source.layout if source.layout and source.layout.is_marked else None
    return replace(source, tables=tables, sheets=_with(source.sheets, *sheets), layout=layout)


def _add_tables(study: Study, files: Files) -> None:
    use_source(study, _with_tables(study, study.record.source, _saved(study, files)))


def _add_sheets(study: Study, files: Files) -> None:
    source = study.record.source
    use_source(study, replace(source, sheets=_with(source.sheets, *_saved(study, files))))


def _add_annotation(study: Study, files: Files) -> None:
    use_source(study, replace(study.record.source, annotation=_saved(study, files[:1])[0]))


def _with(uploads: Sequence[Upload], *added: Upload) -> tuple[Upload, ...]:
    return tuple(dict.fromkeys([*uploads, *added]))


def _without(uploads: Sequence[Upload], *removed: Upload) -> tuple[Upload, ...]:
    return tuple(upload for upload in uploads if upload not in removed)
