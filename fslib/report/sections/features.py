"""Every feature on its own, and the gene sets among those that follow the outcome."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import counted
from fslib.evaluation.features.gene_statistics import differing
from fslib.genes.enrichment import LEVEL
from fslib.report.blocks import Cited, Figure, Section, TextTable
from fslib.report.plots import BLUE, GREY, ORANGE, Axis, Mark, Plot, Series, round_ticks, rows_axis
from fslib.report.result import Result
from fslib.report.sections.panel import described, one_at_a_time
from fslib.report.sentences import biology
from fslib.report.sentences.prose import number, verb

STRONGEST = 15
MOST_POINTS = 4000
MOST_LABELS = 20
STRONGEST_LABELLED = 6
SMALLEST_P = 1e-300
LARGEST_DOT = 22  # pixels


def features_section(result: Result) -> Section:
    exhibits: list[TextTable | Figure] = [_strongest(result)] if result.is_too_small else []
    if result.genes["p_value"].notna().any():
        named = dict(list(result.brief_names.items())[:MOST_LABELS])
        legend = f"Volcano plot. Each dot is the effect and the p-value of {one_at_a_time(result)}."
        exhibits.append(Figure("volcano", legend, volcano(result.data, result.genes, named)))
    return Section(f"Single {result.noun}s").say(Cited(how_many_differ(result), exhibits))


def how_many_differ(result: Result) -> str:
    """A sentence without its full stop."""
    tested = counted(int(result.genes["fdr"].notna().sum()), result.noun)
    count = int(differing(result.genes).sum())
    passing = f"{count:,} {verb('were', count)}" if count else "none was"
    return f"Of the {tested} tested, {passing} associated with the outcome at a false discovery rate of 5%"


def volcano(data: Dataset, statistics: pd.DataFrame, named: Mapping[int, str] = {}) -> Plot:
    """The volcano plot. Of many features, the dullest are thinned out.

    Args:
        data: For the features' labels.
        statistics: What `gene_statistics` gave.
        named: What to write beside the panel's features, by their positions. Or else the strongest are named.
    """
    effect, title = "effect_size", data.kind.effect_name
    if "log2_fold_change" in statistics and "mean_difference" not in statistics:
        effect, title = "log2_fold_change", "log2 fold change"
    points = pd.DataFrame(
        {"x": statistics[effect], "y": -np.log10(statistics["p_value"].clip(lower=SMALLEST_P))}
    )
    points = points[np.isfinite(points).all(axis=1)].sort_values("y", ascending=False, kind="stable")
    rest = points.iloc[MOST_POINTS // 2 :]
    drawn = pd.concat([points.iloc[: MOST_POINTS // 2], rest.iloc[:: 1 + 2 * len(rest) // MOST_POINTS]])
    passes = differing(statistics)

    def dots(name: str, part: pd.DataFrame, shade: str, labels: list[str]) -> Series:
        keys = part.index.tolist()
        hover = [data.labels[j] for j in keys]
        return Series(name, part["x"], part["y"], "dots", shade, labels=labels, hover=hover, keys=keys)

    series = [
        dots("FDR over 5%", drawn[~passes[drawn.index]], GREY, []),
        dots("FDR 5% or less", drawn[passes[drawn.index]], BLUE, []),
    ]
    group = "Panel" if named else "Strongest"
    named = named or {j: data.genes.symbols[j] or data.labels[j] for j in points.index[:STRONGEST_LABELLED]}
    if len(members := points[points.index.isin(named)]):
        series.append(dots(group, members, ORANGE, [named[j] for j in members.index]))
    reach = 1.05 * (points["x"].abs().to_numpy().max(initial=0) or 1)
    across = Axis(title, (-reach, reach), round_ticks(-reach, reach))
    heading = f"Volcano plot: {passes.sum():,} of {statistics['fdr'].count():,} at 5% FDR"
    return Plot(heading, across, Axis("−log10 p"), series, is_wide=True)


def gene_sets_section(result: Result) -> Section:
    section = Section("Gene sets")
    found = result.enrichment
    if found is None:
        return section
    where = f"Only the layer {result.gene_layer} was used." if result.gene_layer else ""
    section.say(where, biology.what_was_tested(found, result.data), biology.conclusion(found))
    sets = biology.leading_sets(found)
    if not sets.empty:
        cells = sets.assign(fdr=sets["fdr"].map(number), shuffled_p=sets["shuffled_p"].map(number))
        columns = {heading: cells[name].astype("str") for name, heading in biology.SET_HEADINGS.items()}
        note = (
            "The list is the genes that were tested. A set that mostly repeats a stronger one is folded into "
            "it. The p-value against shuffles allows for genes that move together and for the number of "
            "sets: trust it over the FDR."
        )
        table = TextTable.of("The leading sets", columns, note)
        section.extras += [Figure("sets", "", _dot_plot(sets)), table]
    return section


def _dot_plot(sets: pd.DataFrame) -> Plot:
    sets = sets.reset_index(drop=True)

    def dots(name: str, rows: pd.DataFrame, mark: Mark, shade: str) -> Series:
        hover = [
            f"{row.set}\n{row.overlap} of its {row.set_size} genes; FDR {row.fdr:.1e}\n"
            f"In the panel: {row.panel_genes or 'none'}"
            for row in rows.itertuples()
        ]
        sizes = np.maximum(6, LARGEST_DOT * np.sqrt(rows["overlap"] / sets["overlap"].max()))
        return Series(name, rows["fold_enrichment"], rows.index, mark, shade, hover=hover, size=sizes)

    firm = sets["shuffled_p"] <= LEVEL
    series = [
        dots("Beyond shuffled outcomes", sets[firm], "dots", BLUE),
        dots("By the usual test only", sets[~firm], "rings", GREY),
    ]
    title = "Over-represented gene sets; a larger dot holds more of the listed genes"
    across = Axis("Times as many genes as chance would give", (0, 1.1 * sets["fold_enrichment"].max()))
    down = rows_axis(list(sets["title"]), "Gene set")
    return Plot(title, across, down, series, has_rows=True, is_wide=True, height=170 + 24 * len(sets))


def _strongest(result: Result) -> TextTable:
    best = result.genes.dropna(subset="p_value").nsmallest(STRONGEST, "p_value")
    cells = described(best, result.noun).assign(p=best["p_value"].map(number), FDR=best["fdr"].map(number))
    note = (
        f"The p-values are those of the {result.data.kind.feature_test}. The full table is all_features.csv."
    )
    caption = f"The {result.noun}s most strongly associated with the outcome"
    return TextTable.of(caption, cells, note)
