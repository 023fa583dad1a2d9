"""Navigation. Start it with ``fslib``, or ``streamlit run app.py``."""

from pathlib import Path

import streamlit as st
from streamlit import net_util

HERE = Path(__file__).parent
# A table's own CSV button is hidden, since its file would let a name such as =1+1 run in a spreadsheet.
# Streamlit's setting for that, disableDataExport, would also stop cells from being copied.
STYLE = """<style>
[data-testid="stElementToolbarButton"]:has([aria-label="Download as CSV"]) { display: none; }
.stMainBlockContainer { padding: 3.5rem 2.5rem 3rem; }
[data-testid="stCaptionContainer"] { opacity: 0.85; }
[data-testid="stSliderThumbValue"], [role="tab"][aria-selected="true"] { color: inherit; }
</style>"""

# To judge a connection from another origin, Streamlit would ask outside hosts for this machine's addresses.
vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def main() -> None:
    from pages.common import session  # its caches need the running server
    from pages.common.widgets import PAGES, problems

    st.set_page_config(page_title="fslib", page_icon="🧬", layout="wide", initial_sidebar_state=220)
    st.logo(str(HERE / "assets" / "logo.svg"), size="large")
    st.html(STYLE)
    pages = [st.Page(HERE / "pages" / f"{name}.py", title=title) for name, title in PAGES.items()]
    page = st.navigation({"Steps": pages[:5], "More": pages[5:]})
    with problems():
        session.follow_link()
    with problems():
        page.run()


app = st.App(main)
