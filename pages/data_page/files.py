"""The Data page's one box for all files, and its demos. An upload is saved at once."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import streamlit as st

from fslib.errors import counted
from fslib.reading.demos import DEMOS
from fslib.study.files import File, Files
from fslib.study.sorting import FileRole
from fslib.study.study import Source, Study
from pages.common import cached, session, undo
from pages.common.widgets import Dropped, bound, drop_box, guarded, literal
from pages.data_page.controls import including, read_option, reopen

_KINDS = (
    "Measurements as CSV, Excel, R, SPSS, Stata, Parquet, h5ad or an instrument's export, or a file for each "
    "sample. With them, any sample sheet, other cohort, other assay of the same samples, table of gene "
    "symbols or saved layout. Zipped is fine. For text, a table with a column of documents, or a zip with a "
    "folder for each class."
)
_MOST_LINES = 4
_ROLE_BOX: dict[str, Any] = {"width": 170, "label_visibility": "collapsed"}
_ENCODINGS = ["utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "gb18030", "shift_jis"]


def first_files() -> None:
    drop_box("Drop all your files here", "new", _begin, help=_KINDS)
    if st.session_state.get("was-refused"):
        _encoding_box(None, key="first-encoding")
    st.subheader("Or try a demo", anchor=False)
    with st.container(horizontal=True):
        for demo in DEMOS.values():
            card = st.container(width=250, gap="xsmall")
            card.button(demo.title, on_click=guarded(session.open_demo), args=(demo.key,), width="stretch")
            card.caption(demo.description)


def show(study: Study) -> None:
    """Each file with what it was taken for, beside the box for more."""
    left, right = st.columns([3, 2], gap="large")
    with right:
        drop_box("Drop more files here, or a corrected one", "more", partial(_add, study), help=_KINDS)
    with left.container(gap="xsmall"):
        files = _files(study).listed()
        tables = [file for file in files if file.role == FileRole.TABLE]
        if len(tables) > _MOST_LINES:
            _sample_files(study, tables)
            files = [file for file in files if file not in tables]
        for file in files:
            _file_line(study, file, has_table=bool(tables))
        source = study.record.source
        if source.layout and source.layout.is_marked:
            with _line("The table as it was marked"):
                st.selectbox("Its role", [FileRole.LAYOUT], disabled=True, **_ROLE_BOX)
                unmark = partial(reopen, study, layout=None)
                undo.remove_button(study, "the layout", unmark, "remove-layout")
        undo.offer(study)


def encoding_control(study: Study) -> None:
    encoding = study.record.source.encoding
    _encoding_box(encoding, **read_option(study, "encoding", encoding))


def _encoding_box(chosen: str | None, **control: Any) -> None:
    settings: dict[str, Any] = {"placeholder": "Work it out", "accept_new_options": True, "width": 200}
    st.selectbox("Text encoding", including(_ENCODINGS, chosen), None, **settings, **control)


def _files(study: Study) -> Files:
    return Files(study, partial(cached.table, study))


def _line(name: str) -> Any:
    line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
    line.markdown(literal(name), width="stretch")
    return line


def _file_line(study: Study, file: File, has_table: bool) -> None:
    name = study.path(file.upload).name

    def change(role: str) -> None:
        undo.after(study, f"{name} has a new role.", lambda: _files(study).change_role(file, FileRole(role)))

    roles = (
        [FileRole.COHORT, FileRole.LAYER] if has_table and file.role != FileRole.TABLE else [FileRole.TABLE]
    )
    with _line(name):
        st.selectbox(
            literal(f"The role of {name}"),
            [role.value for role in (*roles, FileRole.SHEET, FileRole.ANNOTATION)],
            **_ROLE_BOX,
            **bound(f"role-{file}", file.role.value, change),
        )
        undo.remove_button(study, name, lambda: _files(study).remove(file), f"remove-{file}")


def _sample_files(study: Study, files: Sequence[File]) -> None:
    by_name = {study.path(file.upload).name: file for file in files}

    def remove(name: str | None) -> None:
        if name:
            undo.after(study, f"Removed {name}.", lambda: _files(study).remove(by_name[name]))

    with _line(f"{counted(len(files), 'file')} of measurements, one for each sample"):
        control = bound("remove-one", None, remove)
        st.selectbox("Remove one", list(by_name), None, placeholder="Remove one", **_ROLE_BOX, **control)
        undo.remove_button(study, "them all", lambda: _files(study).remove(*files), "remove-all")


def _add(study: Study, dropped: Sequence[Dropped]) -> None:
    uploads = [study.upload(*file) for file in dropped]
    had = {file.upload for file in _files(study).listed()}

    def replaced() -> str:
        gone = had - {file.upload for file in _files(study).listed()}
        return " ".join(f"Replaced {study.path(upload).name}." for upload in sorted(gone))

    undo.after(study, replaced, lambda: _files(study).add(uploads))


def _begin(dropped: Sequence[Dropped]) -> None:
    """No study is left if none of the files is a table."""
    study = Study.create("Study")
    study.update(source=Source((), encoding=st.session_state.get("first-encoding")))
    try:
        _add(study, dropped)
    finally:
        tables = study.record.source.tables
        st.session_state["was-refused"] = not tables
        if tables:
            study.update(name=study.path(tables[0]).name.split(".")[0])
            session.open_study(study)
        else:
            study.delete()
