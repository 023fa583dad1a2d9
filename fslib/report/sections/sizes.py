"""Held-out performance against the panel's size."""

from fslib.errors import counted
from fslib.evaluation.wording import figure, metric_title
from fslib.report.blocks import Cited, Figure, Section
from fslib.report.plots import Axis, Plot, Series
from fslib.report.result import Result
from fslib.report.sentences.prose import capitalised
from fslib.report.tables import estimates_table

AS_GOOD = 0.01


def enough(result: Result) -> int | None:
    """The fewest features that do as well as the panel, if that is at most half of it."""
    sizes = result.reported.sizes
    own = len(result.columns)
    if own not in sizes or result.conclusion != "signal":
        return None
    return next(
        (size for size in sizes if 2 * size <= own and sizes[size].value >= sizes[own].value - AS_GOOD), None
    )


def fewer_sentence(result: Result) -> str:
    size = enough(result)
    if size is None:
        return ""
    few, whole = (result.reported.sizes[count] for count in (size, len(result.columns)))
    return (
        f"{capitalised(counted(size, result.noun))} did about as well as {len(result.columns)}: "
        f"{metric_title(few)} {figure(few.metric, few.value)} against {figure(whole.metric, whole.value)}."
    )


def sizes_section(result: Result) -> Section:
    section = Section(f"How many {result.noun}s are enough")
    table = estimates_table("size", result.reported.sizes)
    if len(table) < 2 or result.is_too_small:
        return section
    title = metric_title(next(iter(result.reported.sizes.values())))
    across = Axis(
        f"{capitalised(result.noun)}s in the panel", None, {size: str(size) for size in table["size"]}
    )
    dots = Series("", table["size"], table["value"], "dots", low=table["low"], high=table["high"])
    plot = Plot("Performance against size", across, Axis(f"Held-out {title}"), [dots])
    legend = (
        f"Cross-validated {title} of the panel of each size that each training part chose, with 95% "
        "intervals. To pick a size from this figure makes its estimate a little optimistic."
    )
    sentence = (
        f"Panels of {table['size'].min()} to {table['size'].max()} {result.noun}s were validated on the "
        "same folds"
    )
    return section.say(Cited(sentence, [Figure("sizes", legend, plot)]), fewer_sentence(result))
