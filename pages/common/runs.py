"""A study's runs: their names, which one is shown, and the progress of one in the background."""

from collections.abc import Callable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from fslib.evaluation.duration import in_words
from fslib.report.sentences.names import panel_so_far, run_name, run_settings
from fslib.study.compiling import compiled
from fslib.study.run import Run
from fslib.study.study import Study
from pages.common import cached, session
from pages.common.widgets import bound, guarded, literal, missing


def names(study: Study) -> dict[Run, str]:
    """Each run's name, such as ``Run 2: Forward search``: newest first, and numbered from the oldest."""
    runs = study.runs()
    return {run: f"Run {len(runs) - place}: {run_name(run.order.recipe)}" for place, run in enumerate(runs)}


def particulars(study: Study, run: Run) -> str:
    """What tells it from other runs of the same search."""
    phrases = run_settings(run.order.recipe)
    if run.order.test:
        phrases.append("tested on a second table")
    if remedy := run.remedy:
        phrases.insert(0, f"after “{remedy.label}”")
    if not run.done:
        phrases.insert(0, run.status().state)
    if session.out_of_date(study, run):
        phrases.insert(0, "out of date")
    return ", ".join(phrases)


def titles(study: Study) -> dict[Run, str]:
    """Each run's name with its particulars."""
    found = {}
    for run, name in names(study).items():
        details = particulars(study, run)
        found[run] = f"{name} ({details})" if details else name
    return found


def open_on(study: Study, run: Run) -> None:
    """Make it the one that Results and Predict show."""
    study.update(opens_on=run.folder.name)
    st.query_params.pop("run", None)


def opens_on(study: Study) -> Run | None:
    """The run that the user last started or opened. Failing that, the newest that has finished."""
    runs = study.runs()
    chosen = study.run(study.record.opens_on)
    if chosen in runs and chosen.status().state != "cancelled":
        return chosen
    finished = [run for run in runs if run.done]
    return next(iter(finished or runs), None)


def pick_finished(study: Study, label: str, place: DeltaGenerator | None = None) -> Run:
    """The run to show, with a box to choose another. If it is unfinished, the page ends with its progress."""
    titles_by_name = {run.folder.name: title for run, title in titles(study).items()}
    linked = st.query_params.get("run")
    run = study.run(linked) if linked in titles_by_name else opens_on(study)
    if run is None:
        missing("No search has been started yet.", "search")
    if len(titles_by_name) > 1:
        (place or st).selectbox(
            label,
            list(titles_by_name),
            format_func=titles_by_name.__getitem__,
            **bound(f"run-{study.id}", run.folder.name, lambda name: open_on(study, study.run(name))),
        )
    if run.status().active:
        st.info("The search is running. This page will fill in when it ends.")
        watch(run)
        st.stop()
    if not run.done:
        stopped(run)
        st.stop()
    st.query_params["run"] = run.folder.name
    st.session_state.pop("awaited", None)  # or the Search page would lead back here
    return run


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
