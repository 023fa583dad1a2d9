"""All that reaches into Streamlit's private modules, for which it has no setting.

pyproject.toml pins Streamlit to the release that this was written for. tests/pages/test_internals.py and the
browser's test of a slow connection show whether another will do.
"""

import itertools

from streamlit import net_util, runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

DOWNLOADS_HELD = 8
_downloads = itertools.count()


def ask_no_outside_host() -> None:
    """Keep Streamlit from asking outside hosts.

    To judge a connection from another origin, Streamlit would ask outside hosts for our addresses.
    """
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def forget_fragments() -> None:
    """A progress bar's request may be on its way. If it were honoured, it would blank the next page."""
    if context := get_script_run_ctx():
        context.fragment_storage.clear()


def hold_download(content: bytes, mime: str, name: str) -> None:
    """Keep a file until its slot is reused.

    Streamlit drops a file that was made on a click after any two reruns of any tab, which a progress bar
    brings about before the browser has fetched it.
    """
    slot = f"download-{next(_downloads) % DOWNLOADS_HELD}"
    runtime.get_instance().media_file_mgr.add(content, mime, slot, name, is_for_static_download=True)
