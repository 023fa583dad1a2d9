"""Illumina's bead arrays, of methylation and of expression, as GenomeStudio writes them."""

import numpy as np

from fslib.dataset import vocabulary as words
from fslib.reading.adapters.wide import Family, Wide, without_text_columns
from fslib.reading.grid.cells import CellGrid

_DETECTION = r".*(detection.?p.*|det.?p(val(ue)?)?([^a-z].*)?)|.*[._ ]p.?val(ue)?"
_SIGNALS = (
    r".*(signal.?[ab]|intensity|methylated.?signal|n.?beads.*|bead.?std.*|signal.?(red|grn))([^a-z].*)?"
)
_MANIFEST = (
    r"index|name|.*(allele|freq|coordinate|address|probeid|build|mapinfo).*|maf|snp|dist.*|chr.*|pos(ition)?"
    r"|start|end|strand|enhancer|dhs|random_loci|methyl27_loci"
)
_PROBE = r"cg\d{8}.*|ch[.].*|rs\d+"


def _betas(grid: CellGrid, quantity: str, family: Family) -> Family:
    """Columns of betas that have no suffix are told from the annotation by lying between 0 and 1."""
    names = (grid.column(j)[:200] for j in np.flatnonzero(grid.text_columns)[:5].tolist())
    if not family or not any(words.matches(cells, _PROBE).mean() > 0.5 for cells in names):
        return {}
    family = without_text_columns(grid, quantity, family)
    if quantity != "beta":
        return family
    lowest = np.fmin.reduce(grid.numbers[:5000], axis=0)
    highest = np.fmax.reduce(grid.numbers[:5000], axis=0)
    within = {j: name for j, name in family.items() if lowest[j] >= 0 and highest[j] <= 1}
    if 2 * len(within) <= len(family):
        return {}
    return within


ADAPTERS = (
    Wide(
        name="Illumina methylation array",
        kind="methylation",
        signature=(f"{_DETECTION}|.*[._ ](avg.?)?beta",),
        feature=("TargetID|IlmnID|ID_REF", "probe.?(id)?|name|cpg.*|id", ""),
        quantities={"AVG_Beta": "(.+?) (?:AVG ?)?Beta", "beta": "(.+)"},
        annotation=("UCSC_RefGene_(Name|Group)", "CHR", "MAPINFO", "Relation_to_UCSC_CpG_Island", "SYMBOL"),
        not_samples=f"{_DETECTION}|{_SIGNALS}|{_MANIFEST}",
        narrow=_betas,
    ),
    Wide(
        name="Illumina expression array",
        kind="genes",
        feature=("PROBE_ID", "ProbeID|ID_REF", "TargetID"),
        quantities={"AVG_Signal": "(?:(.+)[.:]AVG_Signal|AVG_Signal[-.](.+))"},
        annotation=("SYMBOL", "DEFINITION", "ENTREZ_GENE_ID", "TargetID"),
    ),
)
