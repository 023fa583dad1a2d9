"""Runs side by side, each with the estimate that its own result gives."""

from collections.abc import Mapping
from dataclasses import replace

import pandas as pd

from fslib.catalogue import METRICS
from fslib.dataset.dataset import Dataset
from fslib.errors import InputError, listed
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.comparison import Comparison, compare
from fslib.evaluation.wording import figure, with_ends, with_interval
from fslib.outcomes.records import Estimate
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.plots import Axis, Plot, Series, colour, overlaps
from fslib.report.result import Result
from fslib.report.sentences.prose import INTERVALS, NO_VALUE
from fslib.report.sentences.review import WHY_WITHHELD
from fslib.report.sentences.verdict import verdict


def require_comparable(data: Dataset) -> None:
    if data.withheld:
        raise InputError(
            f"No method can be validated on these samples. {WHY_WITHHELD.get(data.withheld, '')}".strip()
        )


def compare_runs(analyses: Mapping[str, Analysis], data: Dataset, seconds: Mapping[str, float]) -> Comparison:
    """A run whose estimate is withheld is left out. Raises InputError if that is the best, or all but one."""
    comparison = compare(analyses, data, seconds)
    results = {name: Result(analyses[name], data) for name in comparison.table["method"]}
    withheld = [name for name, result in results.items() if result.is_withheld]
    if withheld and (withheld[0] == next(iter(results)) or len(results) - len(withheld) < 2):
        raise InputError(
            f"The methods cannot be compared. For {withheld[0]}: {verdict(results[withheld[0]])}"
        )
    if withheld:
        comparison = compare(
            {name: analyses[name] for name in results if name not in withheld}, data, seconds
        )
    return replace(comparison, withheld=tuple(withheld))


def best_of_several(comparison: Comparison) -> str:
    """Whether the methods differ, and what to expect of the best."""
    table = comparison.table
    best = table.iloc[0]
    winner = comparison.winner
    score = f"{METRICS[winner.metric].title} {figure(winner.metric, best['cross_validated'])}"
    sentences = [
        f"{best['method']} scored highest in cross-validation: {score}.",
        _differences(table.iloc[1:]),
        f"Picking the best is a selection too: corrected for that, expect {with_interval(winner)}.",
    ]
    if table["optimistic"].any():
        picked = listed(table["method"][table["optimistic"]])
        sentences.append(
            f"That is still optimistic: {picked} took settings that were picked by their scores."
        )
    if comparison.withheld:
        sentences.append(f"Left out, since no estimate can be given: {listed(comparison.withheld)}.")
    return " ".join(sentences)


def comparison_section(comparison: Comparison) -> Section:
    table = comparison.table
    metric = comparison.winner.metric
    expected = f"Expected {METRICS[metric].title}"
    cross_validated = [figure(metric, value) for value in table["cross_validated"]]
    gaps = [with_ends(Estimate(metric, *gap)) for gap in table.filter(like="difference").to_numpy()]
    columns = {
        "Run": table["method"],
        "Size": table["size"].map("{:,}".format),
        expected: [_expected(row, metric) for _, row in table.iterrows()],
        "In cross-validation": cross_validated if table["in_test_set"].any() else None,
        "Less the best": [NO_VALUE, *gaps[1:]],
        "Stability": table["stability"].map("{:z.2f}".format, na_action="ignore").fillna(NO_VALUE),
    }
    note = (
        f"{INTERVALS} Differences are fold by fold. Where one's interval holds 0, the two cannot be told "
        "apart."
    )
    series = [
        Series(row.method, [row.size], [row.estimate], "dots", colour(number), [row.low], [row.high])
        for number, row in enumerate(table.itertuples())
    ]
    sizes = Axis("Size of the panel (log scale)", None, {n: f"{n:,}" for n in table["size"]}, True)
    plot = Plot("Estimate against panel size", sizes, Axis(expected), series)
    shared = overlaps("Members that the panels share", "Run", list(comparison.overlap), comparison.overlap)
    section = Section("", extras=[Figure("overlap", "", shared)])
    runs = TextTable.of("The runs", columns, note)
    return section.say(
        Cited("The table has the best first", [runs, Figure("sizes", "Bars are 95% intervals.", plot)])
    )


def _expected(row: pd.Series, metric: str) -> str:
    labels = {"in the test set": row["in_test_set"], "optimistic": row["optimistic"]}
    estimate = Estimate(metric, row["estimate"], row["low"], row["high"])
    return ", ".join([with_ends(estimate), *(label for label, applies in labels.items() if applies)])


def _differences(others: pd.DataFrame) -> str:
    clearly_worse = others["difference_high"] < 0
    if not clearly_worse.any():
        return "The methods cannot be told apart on these samples."
    sentence = f"It did clearly better than {listed(others['method'][clearly_worse])}"
    if clearly_worse.all():
        return f"{sentence}."
    return f"{sentence}, but cannot be told apart from {listed(others['method'][~clearly_worse])}."
