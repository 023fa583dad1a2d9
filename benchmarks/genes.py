"""The time to name genes and test gene sets, and how often a meaningless outcome gives an enriched set.

python benchmarks/genes.py [--draws 40]
"""

from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import duration, once, parser, print_table

import fslib
from fslib.evaluation.features.biology import Enrichment, enrichment
from fslib.evaluation.features.gene_statistics import gene_statistics
from fslib.genes import reference
from fslib.genes.enrichment import LEVEL
from fslib.genes.recognition import recognise
from fslib.models.splitter import shuffled_rows
from fslib.report.sentences.biology import standing_out
from fslib.selection.recipe import make_recipe
from fslib.selection.stages import prepare

TABLES = {
    "p53 status, cell lines": "tables/subramanian.csv.gz",
    "Oestrogen receptor, breast": "cohorts/breast_er/gse1992.csv.gz",
    "Tuberculosis, blood": "cohorts/tuberculosis/gse107991.csv.gz",
    "Three leukaemias": "cohorts/aml_subtype/verhaak.csv.gz",
    "Golub": "demo/golub.csv.gz",
}
FEATURES = 60_000


def tested(data: fslib.Dataset) -> tuple[float, Enrichment]:
    """The CPU seconds that the sets take, once each gene has its p-value, and the result."""
    recipe = make_recipe(data)
    prepared = prepare(recipe, data)
    statistics = gene_statistics(prepared, recipe.preparation)
    return once(enrichment, prepared.data, prepared.usable, statistics, [])


def annotated(names: list[str]) -> tuple[str, ...]:
    return recognise(names).descriptions


def timings() -> list[list[str]]:
    symbols = reference.shipped("human_genes")["symbol"].to_pylist()[-FEATURES:]
    ensembl = [
        f"{name}.1" for name in reference.shipped("human_ensembl")["identifier"].to_pylist()[:FEATURES]
    ]
    rows = []
    for title, names in {"symbols": symbols, "versioned Ensembl identifiers": ensembl}.items():
        reference.shipped.cache_clear()
        rows.append([f"Recognise and describe 60,000 {title}", duration(once(annotated, names)[0])])
    values = np.random.default_rng(0).normal(size=(100, FEATURES))
    data = replace(fslib.Dataset.from_arrays(values, np.arange(100) % 2), features=tuple(ensembl))
    return [*rows, ["Test the gene sets on 100 samples of those", duration(tested(data)[0])]]


def false_alarms(path: Path, draws: int) -> list[str]:
    data = fslib.read_dataset(path, target="class").in_order()
    _, real = tested(data)
    rng = np.random.default_rng(1)
    by_fdr = 0
    by_shuffles = 0
    for _ in range(draws):
        _, found = tested(replace(data, outcome=data.y[shuffled_rows(data, rng)]))
        by_fdr += (found.table["fdr"] < LEVEL).any()
        by_shuffles += not standing_out(found).empty
    real_counts = f"{(real.table['fdr'] < LEVEL).sum()} / {len(standing_out(real))}"
    return [f"{len(data.samples)} × {real.background:,}", f"{by_fdr}", f"{by_shuffles}", real_counts]


def main() -> None:
    arguments = parser(__doc__)
    arguments.add_argument("--draws", type=int, default=40, help="shuffled outcomes for each table")
    options = arguments.parse_args()
    print_table(["Job", "CPU time"], timings())
    print_table(
        ["Table", "Samples × genes", "Alarms by FDR", "Alarms by shuffles", "Sets, real outcome"],
        (
            [name, *false_alarms(options.shared / "data" / path, options.draws)]
            for name, path in TABLES.items()
        ),
    )


if __name__ == "__main__":
    main()
