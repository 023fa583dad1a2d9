"""Navigation. Start it with ``fslib``, or ``streamlit run app.py``."""

from pathlib import Path

import streamlit as st

from pages.common.internals import ask_no_outside_host

HERE = Path(__file__).parent
ask_no_outside_host()


def main() -> None:
    from pages.common import session  # its caches need the running server
    from pages.common.widgets import PAGES, problems

    st.set_page_config(page_title="fslib", page_icon="🧬", layout="wide", initial_sidebar_state=220)
    st.logo(str(HERE / "assets" / "logo.svg"), size="large")
    st.html(HERE / "assets" / "style.css")
    slips = (HERE / "assets" / "slips.js").read_text("utf-8")
    st.html(f'<div id="slips"></div><script>{slips}</script>', unsafe_allow_javascript=True)
    pages = [st.Page(HERE / "pages" / f"{name}.py", title=title) for name, title in PAGES.items()]
    page = st.navigation({"Steps": pages[:5], "More": pages[5:]})
    with problems():
        session.follow_link()
    with problems():
        page.run()


app = st.App(main)
