"""What is said about pooled cohorts."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fslib.checks.answered import with_findings_under
from fslib.dataset.dataset import Cohorts, CohortScale, Dataset
from fslib.dataset.preparation import TRANSFORMS, Preparation
from fslib.dataset.scales import LEAST_TO_ALIGN
from fslib.errors import counted, listed
from fslib.findings import Finding, worded
from fslib.reading.cohorts.shared_samples import Twins

CHECK_THE_NAMES = " Check that these mean the same."
NOTES_WORTH_KEEPING = ("sample_sheet", "left_out", "chosen")


def features_finding(record: Cohorts, noun: str, abundances: bool) -> Finding:
    own = listed((f'{scale.own_features:,} in "{scale.name}"' for scale in record.scales), 20)
    shared = counted(len(record.features), noun)
    if abundances:
        message = f"The cohorts have {shared} between them ({own}). One without a column counts as zero."
        return worded("shared_features", message, warning=False)
    message = f"The cohorts share {shared}, of {own}. The others cannot be chosen."
    if all(scale.own_features == len(record.features) for scale in record.scales):
        message = f"The cohorts share all of their {shared}."
    fewest = min(scale.own_features for scale in record.scales)
    return worded("shared_features", message, warning=len(record.features) < 0.1 * fewest)


def alignment_findings(record: Cohorts, align: str, differ: bool) -> list[Finding]:
    seen = "are on different scales" if differ else "are on one scale"
    done = "They were not aligned"
    if record.aligned:
        done = "They were aligned: each feature was standardised within each cohort, without the outcome"
    why = "" if align == "auto" else ", as you asked"
    message = f"By their measurements, the cohorts {seen}. {done}{why}."
    findings = [worded("alignment", message, warning=differ and not record.aligned)]
    if record.prepared:
        steps = [f'{_steps(scale)} in "{scale.name}"' for scale in record.scales if _steps(scale)]
        if steps:
            findings.append(worded("alignment", f"Values were first taken as {listed(steps, 20)}.", False))
    small = [f'"{scale.name}"' for scale in record.scales if scale.samples < LEAST_TO_ALIGN]
    if record.aligned and small:
        message = f"With under {LEAST_TO_ALIGN} samples in {listed(small)}, the alignment there is rough."
        findings.append(worded("alignment", message))
    return findings


def _steps(scale: CohortScale) -> str:
    if scale.normalise == "clr":
        return "centred log-ratios"
    if scale.normalise != "none":
        return f"{TRANSFORMS[scale.transform]}, normalised ({scale.normalise}),"
    return "" if scale.transform == "none" else TRANSFORMS[scale.transform]


def target_finding(data: Mapping[str, Dataset]) -> Finding:
    targets = {own.target for own in data.values()}
    if len(targets) == 1:
        return worded("outcome", f'"{targets.pop()}" is the outcome in every cohort.', warning=False)
    each = listed((f'"{own.target}" in "{name}"' for name, own in data.items()), 20)
    return worded("outcome_names", f"The outcome is {each}.{CHECK_THE_NAMES}")


def twin_findings(data: Mapping[str, Dataset], twins: Sequence[Twins]) -> list[Finding]:
    if not twins:
        return []
    pairs = [
        f'{data[pair.first_cohort].samples[pair.first_row]} of "{pair.first_cohort}" is '
        f'{data[pair.second_cohort].samples[pair.second_row]} of "{pair.second_cohort}"'
        for pair in twins
    ]
    message = (
        f"By their profiles, {counted(len(twins), 'sample')} seem to be shared by two cohorts: "
        f"{listed(pairs, 12)}. A duplicate is kept out of training while its twin is tested, but it still "
        "counts twice, so leave one of each pair out."
    )
    return [worded("shared_samples", message)]


def own_findings(name: str, data: Dataset, preparation: Preparation) -> list[Finding]:
    """What was found in one cohort, less the notes that would only be repeated for each."""
    return [
        replace(finding, facts=finding.facts | {"cohort": name})
        for finding in with_findings_under(data, preparation).findings
        if finding.warning or finding.kind in NOTES_WORTH_KEEPING
    ]
