"""Controls that are bound to the options of the study's Spec."""

from dataclasses import dataclass
from typing import Any

from fslib.spec import OPTIONS, Spec
from fslib.study.guide import Guide
from fslib.study.study import Study
from pages.common.widgets import bound


@dataclass(frozen=True)
class Form:
    study: Study
    guide: Guide

    @property
    def spec(self) -> Spec:
        return self.guide.spec

    @property
    def has_exact_panel(self) -> bool:
        return bool(self.spec.panel)

    def key(self, name: str) -> str:
        return f"search-{name}-{self.study.id}"

    def control(self, name: str, shown: Any) -> dict[str, Any]:
        """Arguments for a control that shows this value, and saves a change as the option."""
        return bound(self.key(name), shown, lambda new: self.study.choose(**{name: new}))

    def field(self, name: str, usual: Any = None) -> dict[str, Any]:
        """Arguments for the control of an option. While that is unsaid, it shows `usual` or the default."""
        values = (getattr(self.spec, name), usual, OPTIONS[name].default)
        return self.control(name, next((value for value in values if value is not None), None))

    def list_field(self, name: str, usual: tuple[Any, ...]) -> dict[str, Any]:
        """Arguments for a multiselect."""
        return self.control(name, list(getattr(self.spec, name) or usual))

    def lines_field(self, name: str) -> dict[str, Any]:
        """Arguments for a text area with a name on each line."""

        def save(text: str) -> None:
            self.study.choose(**{name: list(filter(None, map(str.strip, text.splitlines())))})

        return bound(self.key(name), "\n".join(getattr(self.spec, name)), save)
