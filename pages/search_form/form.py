"""The saved form, and controls that are bound to it."""

from dataclasses import dataclass, replace
from typing import Any

from fslib.study.forms import SearchForm
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common.widgets import bound


@dataclass(frozen=True)
class Form:
    study: Study
    guide: Guide
    entries: SearchForm

    @property
    def has_exact_panel(self) -> bool:
        return bool(self.entries.exact_panel.strip())

    def save(self, **changes: Any) -> None:
        self.study.update(search=replace(self.study.record.search, **changes))

    def key(self, name: str) -> str:
        return f"search-{name}-{self.study.id}"

    def field(self, name: str, usual: Any = None) -> dict[str, Any]:
        """Arguments for the control of one entry. It shows `usual` while the entry is None."""
        value = getattr(self.entries, name)
        if value is None:
            value = usual
        return bound(self.key(name), value, lambda new: self.save(**{name: new}))

    def list_field(self, name: str, usual: tuple[Any, ...] = ()) -> dict[str, Any]:
        """Arguments for a multiselect."""
        value = list(getattr(self.entries, name) or usual)
        return bound(self.key(name), value, lambda new: self.save(**{name: tuple(new)}))
