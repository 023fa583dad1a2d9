"""Records of how each sample was measured, which programs write beside the measurements.

Run order or sequencing depth can predict an outcome and is no finding. Only names that leave no doubt are
listed here, since these are left out unasked. Less certain ones raise a question, in `doubts`.
"""

from collections.abc import Sequence

from fslib.dataset import vocabulary

_AT_EACH_END = 60  # further in, a word such as RIN is more likely a gene
_GAP = "[-_. ]*"
_SHARE = f"(pct|percent(age)?|%|frac(tion)?|prop(ortion)?){_GAP}(of{_GAP})?"
_FATE_OF_READS = "(un|uniquely.?)?(mapped|aligned|assigned)|dup(licat(es?|ion))?|rrna|mito|mt|ribo|q30"

_ORDER = f"(run|inj(ection)?|acq(uisition)?|analytical|analysis|measurement){_GAP}(order|sequence|index)"
_SEQUENCING = (
    f"rin|rqn|dv200|(total|raw|n|num|number.of|input|{_FATE_OF_READS}){_GAP}reads|(read|seq[a-z]*){_GAP}depth"
    f"|lib{_GAP}size|size{_GAP}factors?|{_SHARE}({_FATE_OF_READS})({_GAP}reads)?"
    f"|(mapping|alignment|duplication|call){_GAP}rate|n(count|feature)_[a-z]+"
)
_UNASSIGNED_READS = "unmapped|unintegrated|ungrouped"
_CONTROL_PROBES = f"neg(ative)?{_GAP}(control{_GAP})?probe.*"
_FIT = f"p{_GAP}value|rmse"
_DECONVOLUTION = "correlation|absolute.score.*"  # CIBERSORT writes these beside its RMSE
_SOFTWARE = "(diagnostics|redcap|metadata|executiontime|moduleerror)_.*"
_FORM_STATUS = ".*_complete"  # REDCap ends each form with one, and so its whole export
_RECORD = "|".join([_ORDER, _SEQUENCING, _UNASSIGNED_READS, _CONTROL_PROBES, _FIT, _SOFTWARE])


def record_columns(header: Sequence[str]) -> list[int]:
    """The positions of such records among the headings of a table of samples."""
    places = [*range(len(header))[:_AT_EACH_END], *range(_AT_EACH_END, len(header))[-_AT_EACH_END:]]
    names = [header[j] for j in places]
    pattern = _RECORD
    if vocabulary.matches(header[-1:], _FORM_STATUS).any():
        pattern += f"|{_FORM_STATUS}"
    if vocabulary.matches(names, "rmse").any():
        pattern += f"|{_DECONVOLUTION}"
    found = vocabulary.matches(names, pattern)
    return [j for j, is_record in zip(places, found, strict=True) if is_record]
