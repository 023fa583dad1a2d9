"""Words that instruments write and people seldom put in the name of a sample."""

import re

from fslib.dataset import vocabulary

BREAK = re.compile(r"[\W_]+")  # between the parts of a name

# Single words, matched against the parts of a name.
_QUALITY = (
    "pvals?|pvalues?|qvals?|qvalues?|padj|fdr|detp|pep|cv|rsd|stdev|stddev|stderr|flags?|qc|snr|fwhm"
    "|lod|loq|lloq|uloq|confidence|conf|quality|probability|rt|retention|mz|ppm|beads?|nbeads|accuracy"
)
_QUANTITY = (
    "intensity|intensities|abundances?|area|height|quantity|counts?|reads|numreads|tpm|fpkm|rpkm|cpm|rpm|lfq"
    "|maxlfq|ibaq|nsaf|empai|signal|ratios?|scores?|coverage|peptides?|psms?|spectra|spectral|length|charge"
    "|mass|weight|ccs|mobility|mean|average|avg|median|variance|deviation|maximum|minimum|sum|fold|fc|logfc"
    "|log2fc|lfcse|anova|statistic|conc|concentration|amount|mfi|npx|normali[sz]ed|scaled|frequency|freq"
    "|percent|percentage|missing|detection|threshold|background|bkgd|pvals?|pvalues?|qvals?|qvalues?|padj"
    "|fdr|detp|stdev|stddev|stderr|rsd|flags?|snr|fwhm|lod|loq|lloq|uloq|confidence|probability|retention|mz"
)
_TECHNICAL = (
    f"{_QUALITY}|reads|mapped|aligned|depth|saturation|contamination|correlation|residuals?|outliers?|events"
    "|inj|injection|acquisition|calibration|instrument|scans?|dilution|well|vial|version|istd|spike"
    "|standard|indicator|background|blank|detected|missing|tic|position|order|warnings?|errors?"
    "|sample|replicate|index|centroid|linewidth|resolution|job|counts"
)
# These also name treatments, responses and tissues, so they count only in a name without a number.
_AMBIGUOUS = (
    "total|max|min|sd|se|sem|std|cv|rt|ri|mw|pi|ppm|pep|stat|rank|index|size|number|error|units?|limit"
)

CONDITION = (
    r".*\d.*|.{1,2}|(pre|post|un|non).*|before|after|base(line)?|follow.*|cases?|controls?|ctrl|ctl|con|tumou?r"
    "|normal|cancer|adjacent|healthy|disease.*|treat.*|mock|sham|vehicle|dmso|drug|placebo|mut(ant)?|wild.*"
    "|het|high|low|mid|left|right|early|late|(fe)?male|primary|met.*|relapse|stim.*|infected|young|old|pos|neg"
    "|blood|plasma|serum|urine|csf|saliva|stool|tissue|liver|kidney|lung|heart|brain|muscle|skin|spleen|colon"
)
RUN_FILE = r".*[.](raw|mzml|mzxml|wiff2?|d|cdf|lcd|bam|sam|cel|idat|fastq|fq|fcs|rcc)([^a-z].*)?"
ABOUT_A_FEATURE = (
    rf"{vocabulary.FEATURE_HEADING}|{vocabulary.SYMBOL}|(.*[^a-z])?(accessions?|uniprot|refseq|formula|adducts?"
    "|smiles|inchi(key)?|hmdb|kegg|pubchem|cas|taxon|taxa|taxonomy|lineage|phylum|genus|clade|sequence"
    "|chromosome|chr|lipid.*|analytes?|assay|biochemical|molecule|compounds?|metabolites?|protein.?groups?"
    "|pathway|asv|otu|target.?id|ilmnid|m/z)([^a-z].*)?"
)
BOOKKEEPING = (
    r"(sample.)?(wells?|vial|rack|tray|well.?(position|location|id)|vial.?(position|number)|plate.?position)"
    r"|(.*[^a-z])?(dil(ution|[.])?.?factor|inj(ection|[.])?.?vol(ume)?|total.?events|fov.?count(ed)?"
    r"|binding.?density|qc.?(warning|flag|status|deviation)|(acq(uisition|[.])?|instrument|processing).?method"
    r"|injection.?(number|no)|(sample|tissue).?(volume|weight|amount)|bar.?code|library.?size"
    r"|norm(ali[sz]ation)?.?(scale|factor)|(kit|reagent).?lot|scanner.?id|operator|analyst)([^a-z].*)?"
    r"|dilution|dil[.]|multiplier|.*nuclei.?count"
)
OCCASION = (
    rf"{vocabulary.TIME}|{vocabulary.BATCH}|{vocabulary.LIKELY_OUTCOME}|class|outcome|label|(.*[^a-z])?(visit"
    "|time.?point|session|period|phase|stage|cycle|trial|rep(licate)?|dose|treatment|tissue|region|month)s?"
    "([^a-z].*)?"
)
PERSONAL = "|".join(
    [vocabulary.OUTCOME, vocabulary.LIKELY_OUTCOME, vocabulary.DEMOGRAPHIC, vocabulary.SURVIVAL_STATUS]
)
ROLES = f"{PERSONAL}|{OCCASION}"
# What a laboratory adds to each sample, or probes for, to check the assay.
STANDARD = (
    r"(neg|pos)(ative|itive)?.?(prb|ctrl|control).*|(ctrl|system.?control|blank)[-_\d].*"
    r"|(.* )?[(\[]?(?-i:IS)[)\]]?( .*)?"
    r"|(?-i:d)\d+-[a-z]{4}.*|.*[a-z]{3}-(?-i:d)\d+"
)
# What a laboratory runs beside the samples. A "control" is more often a healthy person.
LABORATORY_CONTROL = (
    r"(.*[^a-z])?(blank|blk|p?qc[hlm]?|pool(ed)?.?qc|ntc|std|standard|calibrator|solvent|srm|nist)s?"
    r"([^a-z].*)?|(.*[^a-z0-9])?cc[vb]([^a-z].*)?"
)


def parts_of(name: str) -> list[str]:
    """A name's words in lower case: ``PG.QValue`` gives pg, qvalue."""
    name = re.sub(r"(?i)\b([pq])[-_. ](val)", r"\1\2", name[-200:].replace("_", " "))
    name = re.sub(r"(?i)\bm/z\b", "mz", name)
    name = re.sub(r"(?i)\bs/n\b", "snr", name)
    name = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|(?<=[A-Z\d])(?=[A-Z][a-z]{2})", " ", name)
    return re.findall(r"[^\W_]+", name.casefold())


def quantity_words(name: str) -> frozenset[str]:
    """The words in a name that say what was measured or computed, and not from whom."""
    pattern = _QUANTITY
    if not has_digit(name):
        pattern += f"|{_AMBIGUOUS}"
    return frozenset(part for part in parts_of(name) if re.fullmatch(pattern, part))


def is_only_quantity(name: str) -> bool:
    """Whether a name is only a quantity, as "Total counts" is and "Total protein" is not."""
    parts = parts_of(name)
    return bool(parts) and quantity_words(name).issuperset(parts)


def is_about_quality(name: str) -> bool:
    return any(re.fullmatch(_QUALITY, part) for part in parts_of(name))


def is_technical(name: str) -> bool:
    return any(re.fullmatch(_TECHNICAL, part) for part in parts_of(name))


def has_digit(name: str) -> bool:
    return bool(re.search(r"\d", name))


def pattern_of(name: str) -> str:
    """What S07 and S12 share."""
    return re.sub(r"\d+", "#", name)


def outline_of(name: str) -> str:
    """What WT_1 and KO_3 share."""
    return re.sub(r"[^\W\d_]+", "a", pattern_of(name))
