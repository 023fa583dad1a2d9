"""The Layers tab: whether a second assay is worth its cost. A click keeps the panel to one layer."""

from dataclasses import replace

import streamlit as st

from fslib.evaluation.layers import in_one_layer
from fslib.report.sections.layers import layers_section
from pages.common import runs, sections
from pages.common.widgets import guarded, literal
from pages.result_tabs.view import View


def show(view: View) -> None:
    compared = view.result.reported.layers
    assert compared is not None
    with st.container(horizontal=True):
        for name in compared.alone:
            st.button(
                literal(f"Keep to {name}"),
                key=view.key(f"layer-{name}"),
                on_click=guarded(keep_to),
                args=(view, name),
                help="Selects again within this layer. Its estimate is then called optimistic.",
            )
        view.download("Download the layers' estimates (CSV)", "layers.csv")
    sections.show([view.kept("layers", lambda: layers_section(view.result))], "layers")


def keep_to(view: View, layer: str) -> None:
    recipe = in_one_layer(view.result.recipe, view.result.data, layer)
    runs.open_on(view.study, view.study.repeat(view.run, replace(recipe, picked=True)))
