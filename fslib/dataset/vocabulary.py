"""What the names of rows and columns say about them. Patterns match whole names, in any case."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fslib.arrays import Mask

_FEW = 20  # names
_GAP = "[-_. ]*"
_NUMBER = f"{_GAP}(ids?|identifier|no|nr|num|number|nummer|code|names?|barcode|#)"
_PERSON = (
    "(patient(en)?|subject|participant|donor|individual|person|animal|mouse|volunteer|proband|spender|tier|sujet"
    "|donneur|paciente|sujeto|donante|paziente|soggetto|pati[eë]nt|pacjent|пациент|患者)s?"
)
_SPECIMEN = "(sample|specimen|[ée]chantillon|muestra)s?"
_MOLECULE = "(gene|probe|probe.?set|protein|feature|transcript|metabolite|compound|peptide|mirna|otu|snp)s?"
_MONTH = "(jan|f[eé][bv]r?|mar|mär|mrz|mars|apr|may|jun|jul|aug|sept?|o[ck]t|nov|d[eé][cz])[.]?"

OUTCOME = f"#?(class|classe|classes|outcome|labels?|target|class{_GAP}label)"
LIKELY_OUTCOME = (
    f"_?(groups?|groupe|gruppe|diagnosis|condition|phenotype|status|response|y|disease({_GAP}stat(e|us))?)"
)
PATIENT = f"_?((id{_GAP})?{_PERSON}({_NUMBER})?|(case|pt|pat|subj|hospital){_NUMBER}|mrn|pid|u?subjid)"
SAMPLE = f"[#_ ]*({_SPECIMEN}({_NUMBER})?|id|identifier|barcode|geo_accession)"
ROW_NUMBER = f"|#|unnamed: ?0|[.][.][.]1|index|row({_GAP}names?|{_NUMBER})?"
IDENTIFIER = f"{PATIENT}|{SAMPLE}|{ROW_NUMBER}|.*[_. ]id|(record|study|serial|lab|accession){_NUMBER}"
BATCH = (
    f"(.*[_. ])?(batch|plate|cent(er|re|ro)|lane|run|(collection|source|study){_GAP}site|charge|platte"
    f"|zentrum|standort|lauf|plaque|lote|placa|lotto|piastra|партия|批次)({_NUMBER})?|_?site"
)
TIME = (
    r"(.*[^a-z])?(time(stamp)?|date(time)?|(run|up|unix|utc|gps)time|elapsed|epoch|clock|zeit|temps)([^a-z].*)?"
    r"|(t|sec|seconds?|minutes?|hours?|days?|weeks?|years?)([^a-z0-9].*)?"
)
REMARKS = "remarks?|notes?|comments?"
DEMOGRAPHIC = "_?(sex[eo]?|gender|geschlecht|sesso|race|ethnicity|smoker|smoking)"
SURVIVAL_STATUS = (
    f"_?((os|dss|dfs|pfs|rfs|efs|dmfs|vital|survival|relapse|recurrence)({_GAP}(status|event))?"
    "|status|event|death|dead|deceased|died|censor.*)"
)
FOLLOW_UP = (
    f"_?((os|dss|dfs|pfs|rfs|efs|dmfs|surv|survival|overall.survival|fu){_GAP}(time|months|days|years).*"
    f"|.*follow{_GAP}up.*|(time|days|months){_GAP}to{_GAP}(death|event|relapse|recurrence)|time|months)"
)
_BEFORE = "(.*[^a-z])?"
_AFTER = "([^a-z].*)?"
SUBGROUP = f"{_BEFORE}(age|sex[eo]?|gender|geschlecht|sesso|性别|пол|male|female|race|ethnicity){_AFTER}"
PATIENT_TRAIT = (
    "age|male|female|bmi|stage|grade|(tumou?r|clinical)[-_. ](stage|grade)|age[-_. ].*|alter|[aâ]ge|edad"
    "|et[aà]|idade|leeftijd|weight|height"
)
_RECEPTOR = r"_?(er|pr|her2)([^\pL].*)?"
# Some are a gene's symbol or alias too, and are then told by their values.
CLINICAL_MEASURE = (
    "hba1c|fev1|adas|pasi|das28|mmse|moca|edss|ecog|kps|tmb|cdr|pmi|rin|los|dot|ttp|ttr|ttf|dfi|pfi|sg"
    "|aliquot|tube|(.*[^a-z])?(dose|duration|after)([^a-z].*)?"
)
DISEASE_TRAIT = (
    r".*(stag|stadi|grad|histo|type|typ|tissue|gewebe|tumou?r|node|metasta|receptor|mutat|treat|therap|status"
    r"|patholog|cluster|positive|score|size|level|strain|line|diagnos|disease|group|condition|time).*"
    f"|{_RECEPTOR}"
)
# What measures the disease itself. Genes that follow it are no less real, though they may add nothing to it.
SEVERITY = rf".*(stag|stadi|grad|histo|node|metasta|receptor|score|size).*|{_RECEPTOR}"
RIVAL_TEST = r".*[^\pL][mµμunpfk]?(g|mol|i?u)/[dmµμ]?l\b.*|.*(diagnosis|classification)"
_HANDLING = "(collect|receiv|sampling|extrac|process|assay|entnahme|eingang|pr[eé]l[eè]v|muestr|preliev)"
BATCH_LIKE = (
    f"{BATCH}|{_BEFORE}(batch|plate|cent(er|re)|lane|hospital|institution|clinic|cohort|lab|laboratory|chip"
    "|study|data.?set|klinik|kohorte|cohorte|labor|h[oô]pital|krankenhaus|szpital|ospedale|biobank|серия"
    f"|(tmt{_GAP})?plex|tmt{_GAP}set|library{_GAP}prep|preservation|fixation"
    f"|slide|flow{_GAP}cell|scanner|sequencer|instrument|machine|operator|technician|kit|lot|platform"
    f"|(collection|source|study|recruit[a-z]*){_GAP}site|(run|injection){_GAP}(order|day)"
    f"|(run|scan|assay|sampl[a-z]*|collection|extraction|processing|hybridi[a-z]*){_GAP}date)({_NUMBER})?"
    r"( [(].*[)])?|_?date|.*batch.*|.*plate\d.*"
    f"|.*{_HANDLING}.*(date|datum).*|.*(date|fecha|data|datum)[-_. ].*{_HANDLING}.*"
)
SITE = (
    f"_?site|{_BEFORE}(cent(er|re)|hospital|institution|clinic"
    f"|(collection|source|study|recruit[a-z]*){_GAP}site)"
)
BOOKKEEPING = (
    f"{_BEFORE}(id|uuid|barcode|codes?|file|url|title|description|comments?|notes?|remarks?|version|edition"
    "|consent|form.completion|submission|update|date|indicator|freeze|icd|ffpe|embedded|vial|tube|aliquot|box|rack|freezer"
    f"|well|position|order|row|replicate|split|(train|test)(ing)?{_GAP}set|subset|protocol|channel"
    f"|rin|qc|reads|(read|seq[a-z]*){_GAP}depth|library|(rna|dna){_GAP}[a-z]+|molecule|organism|source{_GAP}name"
    f"|(sample|specimen){_GAP}(type|number|no)|(initial|sample){_GAP}weight|(longest|shortest|intermediate){_GAP}dimension"
    f"|days{_GAP}to|lost{_GAP}(to{_GAP})?follow{_GAP}up|pancan[a-z]*){_AFTER}"
)
OTHER_OUTCOME = (
    f"_?({OUTCOME}|{SURVIVAL_STATUS}|{FOLLOW_UP}|diagnosis|disease({_GAP}stat(e|us))?|response)"
    f"|.*[_. ](diagnosis|outcome|(cancer|disease|vital){_GAP}status)|.*(new{_GAP}tumou?r|cause.of.death).*"
)
ISO_DATE = r"\d{4}-\d\d"

FEATURE_HEADING = (
    f"[# ]*({_MOLECULE}({_NUMBER}|{_GAP}symbols?)?|id_ref|ensgene|ensembl.*|(hugo_|hgnc_)?symbol"
    "|composite.element.ref|hybridization.ref|target_id|tracking_id|protein[. ]group)"
)
SYMBOL = f"(.*[_. ])?(gene{_GAP})?symbols?|(external_|pg[.])?gene{_GAP}(s|names?|short_name)?|gene_assignment"
DESCRIPTION = f"(gene{_GAP})?(description|title)|protein{_GAP}names?|definition|fasta headers"
ANNOTATION = (
    f"{FEATURE_HEADING}|{SYMBOL}|{DESCRIPTION}|chr|chrom|chromosome.*|seqnames|strand|pos|position|width"
    f"|((gene|transcript|exon|effective|eff){_GAP})?(start|end|stop|length|type|biotype)({_GAP}position)?"
    f"|entrez.*|gc({_GAP}content)?|(row )?(m/?z|rt|retention.time)( ?[(\\[]min.)?"
    f"|mass|basemean|aveexpr|log2?{_GAP}fc"
    f"|log2foldchange|(adj.)?p{_GAP}val(ue)?|padj|fdr|total|sum|mean|average|accession"
    r"|n[.](proteotypic[.])?sequences|(# ?)?(unique )?(peptides|psms|aas)|mw \[kda\]|coverage \[%\]"
    r"|calc[.] pi|(mz|rt)(med|min|max)|npeaks|.*detection[-_. ]*p[-_. ]*val(ue)?([. ]\d+)?"
)
SUMMARY = "(grand )?totals?|sum|mean|average|median|n_(unmapped|multimapping|nofeature|ambiguous)"
FEATURE_ID = (
    r"ens[a-z]*[gtp]\d{6,}.*|.*_at|ilmn_\d+|cg\d{8}|a_\d\d_p\d+|(hsa|mmu)-.*|[nx][mr]_\d+.*|rs\d+|hmdb\d+"
    r"|tp53|egfr|myc|kras|gapdh|actb|brca[12]|esr1|pten|il6|tnf|a1bg"
)
SAMPLE_ID = r"gsm\d+.*|[sed]rr\d+.*|tcga[-.].*|gtex[-.].*|(sample|patient|subject|control|ctrl)[-_. ]?\d+.*"

# Ct, Cq Mean, ΔCt and the like. StepOne writes the t in Cyrillic. The word in "2^-dCt" does not count.
CYCLE = (
    f"((mean|average|avg|raw|normali[sz]ed){_GAP})?((delta|[dΔ∆]){_GAP}){{0,2}}(c[tтqp]|crt)"
    f"({_GAP}(mean|average|values?))?"
)

EXCEL_DATE = (
    rf"\d\d?[-. /]+{_MONTH}([-. /]\d+)?|{_MONTH}[- ]\d\d|\d{{4}}-\d\d-\d\d([ t]00:00:00)?"
    r"|\d\d?[/.]\d\d?[/.]\d{4}|\d\d?/\d\d?/\d\d|\d[.,]\d+e\+\d\d"
)
DATE_OR_TIME = r"(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{2,4})([ t].*)?|\d\d?:\d\d(:\d\d.*)?"
MISSING = r"|na|n/a|n[.]a[.]|#n/a|nan|null|<na>|\?|[.]|'?--+|\[not (available|applicable|evaluated)\]"
_LIMIT = "(the )?(lower |upper )?(detect|quant|limit|range|curve|fit|standard|[lu]?l?o[dq]|m?dl).*"
BELOW_DETECTION = (
    f"[<≤].*|oo?r ?<|oo?r[ _-]?low|(below|under)[ _-]?{_LIMIT}|b?l?lo[dq]|b[dq]l|blq|n[./]? ?d[.]?"
    "|nicht nachweisbar|non d[eé]tect(é|e|able)|no detecta(do|ble)|indetectable|未检出|未検出|не обнаружено"
    "|(not|non|un)[ _-]?detect(ed|able)?|too low|[-−]inf(inity)?"  # the log of zero
)
NEVER_AMPLIFIED = "undet(ermined|[.])?|no[ _-]?(c[tqp]|amp(lification)?)"
# A reaction that never crosses its threshold has a Ct above every measured one.
ABOVE_DETECTION = (
    f"[>≥].*|oo?r ?>|oo?r[ _-]?high|(above|over)[ _-]?{_LIMIT}|a?ulo[dq]|alo?q|aql|too high|saturated"
    f"|{NEVER_AMPLIFIED}"
)
NO_NUMBER = (
    rf"{MISSING}|{BELOW_DETECTION}|{ABOVE_DETECTION}|[-–—]|[-+]?inf(inity)?|#.*[!?]|missing|filtered"
    r"|oor|\*{3}|\* ?\d*[.,]\d+"
)


def arrow(names: Any) -> pa.Array:
    """Names in the form that `matches` is quickest on."""
    return names if isinstance(names, pa.Array) else pa.array(names, pa.string())


def matches(names: Sequence[str] | pa.Array, pattern: str) -> Mask:
    if isinstance(names, list | tuple) and len(names) <= _FEW and sum(map(len, names)) <= 100 * _FEW:
        return _matches_few(tuple(names), pattern).copy()
    return _matches(names, pattern)


@lru_cache(4096)
def _matches_few(names: tuple[str, ...], pattern: str) -> Mask:
    """Arrow compiles the pattern at every call, which for a few names takes far longer than matching."""
    return _matches(names, pattern) if names else np.zeros(0, bool)


def _matches(names: Sequence[str] | pa.Array, pattern: str) -> Mask:
    found = pc.match_substring_regex(arrow(names), f"(?i)^(?:{pattern})$")
    return np.array(found.to_numpy(zero_copy_only=False), bool)


def matching(names: Sequence[str], pattern: str) -> list[str]:
    return [names[j] for j in np.flatnonzero(matches(names, pattern)).tolist()]


def fits(name: str, pattern: str) -> bool:
    return bool(matches([name], pattern)[0])


def is_cycle(quantity: str | None) -> bool:
    return fits(quantity or "", CYCLE)


@cache
def loosely(pattern: str) -> str:
    """A pattern for headings in which a space may also be the point or underscore that R puts there."""
    escaped_or_bracketed = r"\\.|\[[^\]]*\]"
    return re.sub(f"({escaped_or_bracketed})| ", lambda match: match[1] or "[ ._]", pattern)
