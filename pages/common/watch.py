"""A background run, shown live."""

from collections.abc import Callable

import streamlit as st

from fslib.evaluation.duration import in_words
from fslib.report.sentences.names import panel_so_far
from fslib.study.compiling import compiled
from fslib.study.run import Run
from pages.common import cached
from pages.common.widgets import guarded, literal


@st.fragment(run_every=1)
def watch(run: Run, details: Callable[[], None] | None = None) -> None:
    """The whole page reruns when the run ends."""
    status = run.status()
    if not status.active:
        st.rerun()
    message = status.message
    if status.seconds_left:
        message += f" · {in_words(status.seconds_left)} left"
    st.progress(min(status.share, 1.0), literal(message))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button("Cancel", key=key_of("cancel", run), on_click=guarded(run.cancel))
        st.write("You can close this tab: the run goes on, and this address finds it again.")
    if not status.share and not compiled("logistic", "boosting", "forest"):
        st.write(cached.COMPILING)
    if selection := run.selection_so_far():
        st.write(literal(panel_so_far(selection.panel)))
    elif details:
        details()


def stopped(run: Run) -> None:
    """Say why, and offer to go on."""
    status = run.status()
    if status.state == "done":  # since the page asked
        st.rerun()
    if status.state == "failed":
        st.error(literal(status.message))
    else:
        st.info(f"This run was {status.state} at {status.share:.0%}. Finished folds are kept.")
    st.button("Resume", key=key_of("resume", run), on_click=guarded(run.start))


def watch_or_resume(run: Run) -> None:
    if run.status().active:
        watch(run)
    else:
        stopped(run)


def key_of(action: str, run: Run) -> str:
    """Two studies of the same data have runs of the same name, so the key holds the study's id too."""
    return f"{action}-{run.folder.parents[1].name}-{run.folder.name}"
