"""What is noticed about pooled cohorts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from fslib.checks.answered import with_findings_under
from fslib.dataset.dataset import Cohorts, Dataset
from fslib.dataset.preparing.preparation import Preparation
from fslib.dataset.preparing.scales import LEAST_TO_ALIGN
from fslib.findings import Finding, note, warning
from fslib.reading.cohorts.shared_samples import Twins

NOTES_WORTH_KEEPING = (
    "sample_sheet",
    "left_out",
    "chosen",
    "repeated_patients",
    "duplicate_samples",
    "near_identical",
)


def features_finding(record: Cohorts, noun: str, abundances: bool) -> Finding:
    own = {scale.name: scale.own_features for scale in record.scales}
    shared = len(record.features)
    if abundances:
        return note("shared_features.abundances", shared=shared, noun=noun, own=own)
    level = warning if shared < 0.1 * min(own.values()) else note
    return level("shared_features", shared=shared, noun=noun, own=own)


def alignment_findings(record: Cohorts, align: str, differ: bool) -> Iterator[Finding]:
    level = warning if differ and not record.aligned else note
    yield level("alignment.pooled", differ=differ, aligned=record.aligned, asked=align != "auto")
    steps = {scale.name: (scale.transform, scale.normalise) for scale in record.scales}
    steps = {name: own for name, own in steps.items() if own != ("none", "none")}
    if record.prepared and steps:
        yield note("alignment.prepared", steps=steps)
    small = [scale.name for scale in record.scales if scale.samples < LEAST_TO_ALIGN]
    if record.aligned and small:
        yield warning("alignment.rough", least=LEAST_TO_ALIGN, names=small)


def target_finding(data: Mapping[str, Dataset]) -> Finding:
    targets = {name: own.target for name, own in data.items()}
    if len(set(targets.values())) == 1:
        return note("outcome.cohorts", target=next(iter(targets.values())))
    return warning("outcome_names", targets=targets)


def twin_findings(data: Mapping[str, Dataset], twins: Sequence[Twins]) -> list[Finding]:
    if not twins:
        return []
    sets = [
        (data[pair.first_cohort].samples[pair.first_row], data[pair.second_cohort].samples[pair.second_row])
        for pair in twins
    ]
    cohorts = [(pair.first_cohort, pair.second_cohort) for pair in twins]
    return [warning("shared_samples", sets=sets, cohorts=cohorts)]


def own_findings(name: str, data: Dataset, preparation: Preparation) -> list[Finding]:
    """What was found in one cohort, less the notes that would only be repeated for each.

    Whole cohorts are left out in turn, so a cohort's own batches are not.
    """
    return [
        replace(finding, facts=finding.facts | {"cohort": name})
        for finding in with_findings_under(data, preparation).findings
        if (finding.warning or finding.kind in NOTES_WORTH_KEEPING) and finding.id != "batch_confounded"
    ]
