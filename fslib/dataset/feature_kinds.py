"""What the features are, judged by their names when the file's software does not say."""

import re
from dataclasses import replace

from fslib.dataset import vocabulary as words
from fslib.dataset.dataset import Dataset

UNKNOWN = "features"
NOUNS = {
    "genes": "gene",
    "proteins": "protein",
    "metabolites": "metabolite",
    "microbes": "microbe",
    "methylation": "CpG site",
    UNKNOWN: "feature",
}

_TAXON_ENDINGS = (
    "bacter|bacteri(um|a)|bacteroides|coccus|bacillus|monas|aceae|vibrio|myces|clostridi(um|ales)|prevotella"
    "|veillonella|klebsiella|escherichia|blautia|roseburia|alistipes|akkermansia|firmicutes|bacteroidetes"
)
TAXON = (
    r"(.*[|;. ])?[dkpcofgs]__.*|(z?otu|asv)[-_. ]?\d+.*|archaea([|;.].*)?|methano[a-z]{5,}[._ ].*"
    f"|.*({_TAXON_ENDINGS})([^a-z].*)?"
)
_UNIPROT = r"([opq]\d[a-z0-9]{3}\d|[a-nr-z]\d([a-z][a-z0-9]{2}\d){1,2})(-\d+)?"
_METABOLITE_ENDINGS = (
    "ic.acid|carnitine|choline|glycine|alanine|valine|leucine|serine|threonine|tyrosine|lysine|histidine"
    "|tryptophan|creatinine|creatine|taurine|betaine|amine|xanthine|uridine|inosine|itol|sterol|glycerol"
    "|(gluc|fruct|sucr|lact|mann|xyl|rib|fuc)ose"
    "|(acet|lact|citr|pyruv|succin|fumar|mal|phosph|sulf|glutam|aspart|hippur|butyr|valer|form|ano|eno)ate"
)
_LIPID = r".*[ (.]\d\d?:\d\d?\b.*"  # carbons and double bonds, as in PC(34:1)
_METABOLITE = rf"hmdb\d+|chebi:\d+|m\d{{2,4}}t\d+(_\d+)?|{_LIPID}|.*({_METABOLITE_ENDINGS})([^a-z].*)?"
_GENE_ID = (
    r"ens[a-z]*[gt]\d{6,}.*|.*_at|ilmn_\d+|a_\d\d_p\d+|(hsa|mmu|rno)[-.].*|[nx][mr]_\d+.*|fbgn\d+|wbgene\d+"
    r"|at\dg\d{5}.*|loc\d+|gene[-_. ]?\d+"
)
# Each kind, the form of its names, and the share of the names that must have that form.
EVIDENCE = (
    ("methylation", r"cg\d{8}(_.*)?|ch[.]\w+[.]\d+[fr]", 0.5),
    ("genes", _GENE_ID, 0.5),
    ("proteins", rf"((sp|tr)\|)?{_UNIPROT}([;|].*)?|ens[a-z]*p\d{{6,}}.*|seq[.]\d+[.]\d+|oid\d{{5}}", 0.7),
    ("microbes", TAXON, 0.3),
    ("metabolites", _METABOLITE, 0.35),
)
_HEADINGS = {
    "proteins": "(pg[.])?(proteins?|uniprot).*",
    "metabolites": "(metabolite|compound|lipid|biochemical).*",
    "microbes": "#? ?(otu|asv|taxon|taxa|clade|genus).*",
    "methylation": "cpg.*",
    "genes": "(gene|hugo_symbol|ensgene|transcript).*",
}
_LAYER_NAMES = {
    "proteins": "prote[io]|rppa|olink|somascan|antibod|cytokine",
    "metabolites": "metabol|lipid",
    UNKNOWN: "cyto[fm]|clinical|mutation|cn[av]|methyl|mirna|micro.?rna",
}
_NOT_A_GENE = (
    r"(v|f|a|feat(ure)?|att(r|ribute)?|var(iable)?|col(umn)?|pixel|unnamed)[-_. ]?\d+|x?\d+[.,]\d+"
    r"|\pL.*_\pL.*_\pL.*"  # several words, as in a cytometer's readouts
)
_GLANCE = 1000
_FEW = 5  # fewer names than this prove nothing by their share
_WIDE = 200  # a table of more numbers than this, with nothing against it, is taken for one of genes


def kind_of_heading(heading: str) -> str:
    """The kind that a heading such as ``Protein ID`` announces for the names under it."""
    for kind, pattern in _HEADINGS.items():
        if re.fullmatch(pattern, heading, re.IGNORECASE):
            return kind
    return UNKNOWN


def feature_kind(data: Dataset) -> str:
    """One of `NOUNS`: the kind that the data states, or else the one that its names suggest."""
    if data.feature_kind != UNKNOWN or data.text or data.layers or len(data.features) < _FEW:
        return data.feature_kind
    names = words.arrow(data.features[:: len(data.features) // _GLANCE + 1])
    for kind, pattern, share in EVIDENCE:
        if words.matches(names, pattern).mean() >= share:
            return kind
    wide = len(data.features) > _WIDE and not data.categories and not data.ordered
    if wide and words.matches(names, _NOT_A_GENE).mean() < 0.5:
        return "genes"
    return UNKNOWN if data.genes.kind is None else "genes"


def noun(data: Dataset) -> str:
    """What to call a column: a gene, protein, metabolite, microbe, CpG site, term or feature."""
    if data.layers:
        nouns = {layer_noun(name, part) for name, part in replace(data, values=data.values[:0]).each_layer()}
        return nouns.pop() if len(nouns) == 1 else NOUNS[UNKNOWN]
    return "term" if data.text else NOUNS[feature_kind(data)]


def layer_noun(name: str, layer: Dataset) -> str:
    """Proteins are often named after their genes, so a layer's name counts too. It changes no number."""
    for kind, pattern in _LAYER_NAMES.items():
        if re.search(pattern, name, re.IGNORECASE) and feature_kind(layer) in ("genes", UNKNOWN):
            return NOUNS[kind]
    return noun(layer)
