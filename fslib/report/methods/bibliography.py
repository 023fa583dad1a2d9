"""The references that a text collects."""

from dataclasses import dataclass, field

from fslib.catalogue import Entry


@dataclass
class Bibliography:
    """References, numbered in the order in which they are first cited."""

    references: list[str] = field(default_factory=list)

    def cite(self, reference: str) -> str:
        """A mark such as `` [3]``, with its space. An empty reference has none."""
        if not reference:
            return ""
        if reference not in self.references:
            self.references.append(reference)
        return f" [{self.references.index(reference) + 1}]"

    def name(self, entry: Entry) -> str:
        """A method's title, and the mark of its paper."""
        return entry.title.removesuffix(" (recommended)") + self.cite(entry.citation)
