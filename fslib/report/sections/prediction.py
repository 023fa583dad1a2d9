"""A saved panel in new samples. It counts them and names none: predictions.csv has a row for each."""

from fslib.errors import counted, listed
from fslib.evaluation.new_samples.prediction import Prediction
from fslib.evaluation.wording import against_chance, metric_title, with_interval
from fslib.report.blocks import Section

RESEARCH_ONLY = "For research use only. These predictions are not for decisions about patients."
WHERE = "the new samples"


def prediction_verdict(found: Prediction) -> str:
    if found.assessment is None:
        return "No new patient has a known outcome, so nothing shows how well the panel does here."
    kind = found.assessment.panel.kind
    samples = f"{counted(len(found.assessment.cohort.samples), 'sample')} with a known outcome"
    metrics = found.assessment.cohort.performance.metrics
    estimate = metrics.get(kind.metric) or metrics.get("correlation")
    if estimate is None:
        return (
            f"The outcome does not vary in the {samples}, so nothing shows whether the panel orders them "
            "well."
        )
    sentence = f"In {samples}, the panel's {metric_title(estimate)} is {with_interval(estimate)}"
    return f"{sentence}{against_chance(estimate, kind.chance)}."


def predictions_section(found: Prediction) -> Section:
    section = Section("The predictions")
    sentence = f"The file predictions.csv has a row for each sample, {len(found.table):,} in all."
    calls = found.table.get("group", found.table.get("prediction"))
    if calls is not None and calls.dtype.kind != "f" and calls.count():
        tally = listed(f'{count:,} "{name}"' for name, count in calls.value_counts().items())
        sentence += f" The calls are {tally}."
    section.say(sentence, found.scale)
    for finding in dict.fromkeys(found.findings):
        section.say("Warning." if finding.warning else "", finding.shared_message, style="bullet")
    return section


def assessment_sections(found: Prediction) -> list[Section]:
    """The sections on a new cohort's performance; none if no outcome is known."""
    if found.assessment is None:
        return []
    # Imported late, so that samples without outcomes are predicted without waiting for these.
    from fslib.report.sections.performance import add_measures
    from fslib.report.sections.performance.calibration import calibration_section

    section = Section("Performance")
    section.say(
        prediction_verdict(found),
        "This is external validation only if none of these samples helped to make or to choose the panel.",
    )
    if found.placing.has_only_order:
        return [section]
    add_measures(section, found.assessment, WHERE, {"New samples": found.assessment.cohort.performance})
    return [section, calibration_section(found.assessment, WHERE)]
