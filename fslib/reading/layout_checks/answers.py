"""The answers that questions about a table share."""

from collections.abc import Sequence

from fslib.findings import Changes

AS_READ: Changes = {"layout": "guess"}


def about_samples(names: Sequence[str]) -> list[Changes]:
    """Leave them out, or confirm that they are samples."""
    return [{"drop_samples": names}, AS_READ]


def about_columns(names: Sequence[str]) -> list[Changes]:
    """Leave them out, keep them, or confirm the whole table."""
    return [{"exclude": names}, {"include": names}, AS_READ]
