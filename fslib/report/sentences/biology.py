"""What is said about the genes of a run: one that the panel holds twice, and the gene sets."""

from collections.abc import Sequence

import pandas as pd

from fslib.dataset.dataset import Dataset
from fslib.errors import counted, listed
from fslib.evaluation.features.biology import (
    LARGEST_SET,
    SHUFFLES,
    SMALLEST_BACKGROUND,
    SMALLEST_SET,
    Enrichment,
)
from fslib.genes.enrichment import LEVEL
from fslib.genes.reference import NAMES_CREDIT, SETS_CREDIT
from fslib.report.sentences.prose import verb

MOST_SHOWN = 15
SET_HEADINGS = {
    "title": "Gene set",
    "panel_genes": "In the panel",
    "overlap": "In the list",
    "set_size": "Measured",
    "fdr": "FDR",
    "shuffled_p": "p against shuffles",
    "folded": "Similar sets",
    "source": "Source",
}


def repeated_genes(data: Dataset, columns: Sequence[int]) -> list[str]:
    """A sentence if several of these features measure one gene."""
    by_gene = data.genes.by_gene(columns)
    repeated = [
        f"{gene} ({listed(data.features[j] for j in places)})"
        for gene, places in by_gene.items()
        if len(places) > 1
    ]
    if not repeated:
        return []
    return [
        f"The panel's {len(columns):,} features measure {counted(data.genes.count(columns), 'gene')}, "
        f"since it holds more than one for {listed(repeated, 4)}."
    ]


def gene_links(data: Dataset, columns: Sequence[int]) -> pd.DataFrame:
    """A row for each of these features: its names, and the addresses of its gene where that is known."""
    genes = data.genes
    rows = [
        {
            "feature": data.features[j],
            "symbol": genes.symbols[j],
            "description": genes.full_names[j] or genes.descriptions[j],
        }
        | {"NCBI Gene": None, "UniProt": None}
        | genes.links(j)
        for j in columns
    ]
    return pd.DataFrame(rows)


def every_set(found: Enrichment | None) -> pd.DataFrame:
    if found is None:
        return pd.DataFrame(columns=["set", "source", "overlap", "p_value", "fdr"])
    return found.table


def leading_sets(found: Enrichment) -> pd.DataFrame:
    """The enriched sets worth showing, the most trustworthy first. Each counts those that it stands for."""
    enriched = found.table[found.table["fdr"] < LEVEL]
    leading = enriched[enriched["repeats"] == ""].sort_values(["shuffled_p", "p_value"]).head(MOST_SHOWN)
    folded = leading["set"].map(enriched["repeats"].value_counts()).fillna(0).astype(int)
    return leading.assign(folded=folded)


def standing_out(found: Enrichment) -> pd.DataFrame:
    """The enriched sets that shuffled outcomes seldom match."""
    table = found.table
    return table[(table["fdr"] < LEVEL) & (table["shuffled_p"] <= LEVEL)]


def conclusion(found: Enrichment) -> str:
    enriched = int((found.table["fdr"] < LEVEL).sum())
    if not enriched:
        return "No gene set was over-represented."
    opening = f"The usual test found {counted(enriched, 'gene set')} over-represented"
    firm = standing_out(found).sort_values(["shuffled_p", "p_value"])
    if firm.empty:
        return (
            f"{opening}, but no gene set stands out: shuffled outcomes often did as well, because the genes "
            "of a set rise and fall together."
        )
    titles = listed(f'"{title}"' for title in firm[~firm["repeats"].isin(firm["set"])]["title"].head(3))
    standing = f"{len(firm):,} {verb('stand', len(firm))} out beyond what shuffled outcomes gave"
    return f"{opening}, and {standing}{', led by' if len(firm) > 1 else ':'} {titles}."


def what_was_tested(found: Enrichment, data: Dataset) -> str:
    noun = "gene" if data.genes.species else "feature"
    tested = f"the {counted(found.listed, noun)} that followed the outcome most strongly"
    passing = "all of which passed" if found.all_differ else "since too few passed"
    sets = len(found.table)
    return (
        f"A panel is too short to test, so {counted(sets, 'set')} {verb('were', sets)} tested among "
        f"{tested}, {passing} the false discovery rate. The background was the "
        f"{counted(found.background, f'measured {noun}')}."
    )


def method(found: Enrichment, data: Dataset) -> str:
    """The method of the gene-set tests, for a paper."""
    sentences = [
        f"Over-representation of {counted(len(found.table), 'gene set')} among the {found.listed:,} of "
        f"{found.background:,} measured genes most associated with the outcome was tested with the "
        "hypergeometric test and Benjamini and Hochberg's correction, and against the lists from "
        f"{SHUFFLES} shuffles of the outcome (single-step adjustment of Westfall and Young)."
    ]
    if data.genes.species:
        sentences.append(f"Public sets with {SMALLEST_SET} to {LARGEST_SET} measured genes were included.")
    if data.genes.species == "mouse":
        sentences.append("Mouse genes took the sets of their human orthologues.")
    return " ".join(sentences)


def credit(data: Dataset) -> str:
    return f"{NAMES_CREDIT} {SETS_CREDIT}" if data.genes.species else ""


def why_untested(data: Dataset, has_own_sets: bool) -> str:
    if data.genes.species is None and not has_own_sets:
        return (
            "The features were not recognised as human or mouse genes, so there are no sets to test. "
            "For probes, add a table of their symbols on the Data page. "
            "For anything else, add your own sets below."
        )
    return (
        f"Nothing could be tested. That needs at least {SMALLEST_BACKGROUND} measured features, and a set "
        "that has some of them as members."
    )
