"""The one error that users are meant to see."""

import re
from collections.abc import Iterable


class InputError(ValueError):
    """Something the user can mend. The message says what, where, and what to do.

    Parameters
    ----------
    message : whole sentences, fit to show to the user as they are.

    Examples
    --------
    >>> import fslib
    >>> try:
    ...     fslib.make_model("ridge", task="classification")
    ... except fslib.InputError as error:
    ...     print(str(error).split(". ")[0])
    The model "ridge" does not apply to classes
    """


class LackingFeatures(InputError):
    """New samples lack some of a panel's features. `offered` is the `Genes` that they have."""

    def __init__(self, message: str, offered: object = None) -> None:
        super().__init__(message)
        self.offered = offered


class MissingLibrary(InputError):
    """A library that only some methods use cannot be loaded on this computer."""


class LackingLayers(LackingFeatures):
    """New samples lack a layer that a panel uses. `layers` names every layer that they lack."""

    def __init__(self, message: str, layers: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.layers = layers


def listed(names: Iterable[object], most: int = 6, conjunction: str = "and") -> str:
    """Names for a message: ``a, b and c``, or the first few and a count of the rest."""
    items = [str(name) for name in names]
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    all_but_last = ", ".join(items[:-1])
    last = "".join(items[-1:])
    if all_but_last and last:
        return f"{all_but_last} {conjunction} {last}"
    return all_but_last or last


def counted(count: int, noun: str) -> str:
    """A count with its noun, such as ``1 gene`` or ``2,000 genes``."""
    if count == 1:
        return f"{count:,} {noun}"
    if noun.endswith(("s", "ch")):
        return f"{count:,} {noun}es"
    return f"{count:,} {noun}s"


def spoken(column: str) -> str:
    """A column's name as a sentence gives it: ``_age_at.diagnosis:ch1`` is ``age at diagnosis``."""
    words = re.sub(r"[_\s]+|(?<=[^\W\d])\.(?=[^\W\d])", " ", column.removesuffix(":ch1"))
    return words.strip() or column
