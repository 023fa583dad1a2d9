"""What the Data page's controls share."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from fslib.study.study import Study
from pages.common.widgets import bound

MOST_OFFERED = 2000  # a longer list makes the browser slow


def choice(study: Study, name: str, shown: Any = None) -> dict[str, Any]:
    """Arguments for a widget that edits one field of the study's Reading. `shown` overrules what is saved."""
    if shown is None:
        shown = getattr(study.reading, name)
    if isinstance(shown, tuple):
        shown = list(shown)
    return bound(
        f"reading-{name}", shown, lambda new: study.update(reading=replace(study.reading, **{name: new}))
    )


def including(options: Sequence[str], *chosen: str | None) -> list[str]:
    """The first options, and what is chosen already."""
    return list(dict.fromkeys([*options[:MOST_OFFERED], *filter(None, chosen)]))
