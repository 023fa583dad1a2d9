"""The user's saved work. Every control is keyed by its study, so that none passes to the next row."""

import time

import streamlit as st

from fslib.errors import InputError, counted
from fslib.study.saving.archive import export_study, import_study
from fslib.study.saving.storage import home
from fslib.study.study import Study
from pages.common import session
from pages.common.widgets import Dropped, bound, download, drop_box, go_to, guarded, heading, literal

LONGEST_NAME = 100


def created(study: Study) -> float:
    """Rows are in this order, which no rename changes. A damaged study comes last."""
    try:
        return study.record.created
    except InputError:
        return 0.0


def rename(study: Study, name: str) -> None:
    if name.strip():
        study.update(name=name.strip())


def delete(study: Study) -> None:
    if st.session_state.get("study") == study.id:
        session.close_study()
    study.delete()
    st.cache_resource.clear()
    st.cache_data.clear()


def show_study(study: Study) -> None:
    record = study.record
    finished = sum(run.done for run in study.runs())
    when = time.strftime("%d %b %Y, %H:%M", time.localtime(record.created))
    st.markdown(
        f"**{literal(record.name)}**  \n{when} · {counted(finished, 'finished run')}", width="stretch"
    )
    if st.button("Open", key=f"open-{study.id}", type="primary"):
        session.open_study(study)
        go_to("results" if finished else "data")
    with st.popover("Rename", key=f"rename-{study.id}"):
        st.text_input(
            "New name",
            max_chars=LONGEST_NAME,
            **bound(f"name-{study.id}", record.name, lambda name: rename(study, name)),
        )
    download(
        "Export",
        f"fslib-study-{study.id[:8]}.zip",
        lambda: export_study(study),
        key=f"export-{study.id}",
        help="One file with the data and every run.",
    )
    offer_to_delete(study, f"“{record.name}”")


def offer_to_delete(study: Study, name: str) -> None:
    with st.popover("Delete", key=f"ask-delete-{study.id}"):
        st.write(f"This removes {literal(name)}, with its data and runs, for good.")
        st.button("Delete for good", key=f"delete-{study.id}", on_click=guarded(delete), args=(study,))


def show_row(study: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", border=True, key=f"row-{study.id}"):
        try:
            show_study(study)
        except InputError as error:
            st.markdown(literal(f"Study {study.id[:8]}: {error}"), width="stretch")
            offer_to_delete(study, "this study")


def offer_to_import() -> None:
    """The box empties itself, so a study is imported once."""

    def take(files: list[Dropped]) -> None:
        for _, content in files:
            study = import_study(content)
            session.open_study(study)
            st.toast(literal(f"Imported “{study.record.name}”."))

    with st.expander("Import a study", key="import"):
        drop_box("A zip exported from this page", "import", take)


heading("Studies", "Reopen, rename, export or delete your work. It is saved as you go.")
if session.shared():
    st.info(
        "This server is shared, so a study opens only by its link. "
        "Bookmark it, and give it only to those who may see the data."
    )
else:
    st.text(f"Saved in {home()}")
studies = sorted(session.visible(), key=created, reverse=True)
with st.container():
    for study in studies:
        show_row(study)
    if not studies:
        st.write("There are no studies yet.")
offer_to_import()
if st.button("Start a new study"):
    session.close_study()
    go_to("data")
