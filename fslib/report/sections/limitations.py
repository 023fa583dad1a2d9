"""What qualifies a result: its limitations, the review's answers, and what was noticed in the data."""

from fslib.evaluation.review.checks import is_reviewed
from fslib.report.blocks import Gap, Section, TextTable
from fslib.report.result import Result
from fslib.report.sentences.choices import choice_caveats
from fslib.report.sentences.prose import capitalised, with_article
from fslib.report.sentences.review import MEANINGS, STATUS_WORDS, mistakes


def limitations_section(result: Result) -> Section:
    """The review's concerns first, and then what holds for any study of this kind."""
    section = Section("Limitations")
    for item in result.concerns:
        section.say(MEANINGS[item.id], item.seen, style="bullet")
    remarks = [*(mistake.shared_message for mistake in mistakes(result)), *result.analysis.notes]
    for remark in remarks:
        section.say(Gap(f"address this: {remark}"), style="bullet")
    choices = choice_caveats(result) if result.analysis.evidence else ["The panel was not validated."]
    for sentence in [*choices, *_general(result)]:
        section.say(sentence, style="bullet")
    if not result.data.withheld:
        request = f"confirm that the {result.noun}s were not filtered by this outcome before they were loaded"
        section.say(Gap(request), style="bullet")
    if result.other_runs is None:  # A study keeps its own record of them.
        section.say(Gap("confirm that every cohort which was tried is reported"), style="bullet")
    section.say(Gap("limitations of the design, and any other analyses that were tried"), style="bullet")
    section.explain("If several analyses were tried, report them all: the best of several is optimistic.")
    section.explain("For research use, not for decisions about patients.")
    return section


def review_section(result: Result) -> Section:
    """The concerns first."""
    rest = sorted(
        (item for item in result.review if not item.is_concern), key=lambda item: item.status != "pass"
    )
    rows = [(item.question, STATUS_WORDS[item.status], item.message) for item in (*result.concerns, *rest)]
    return Section("Review", blocks=[TextTable("Checks of this run", ["Question", "Status", "Answer"], rows)])


def data_checks_section(result: Result, *, named: bool = False) -> Section:
    """A warning that the review takes further stands there instead."""
    section = Section("Data checks")
    for note in result.analysis.notes:
        section.say(note, style="bullet")
    for finding in result.data.findings:
        if not is_reviewed(finding):
            message = finding.message if named else finding.shared_message
            section.say("Warning." if finding.warning else "", message, style="bullet")
    return section.say(f"The data's digest (SHA-256) is {result.data.digest}.", style="help")


def _general(result: Result) -> list[str]:
    cohorts = result.data.cohorts
    sentences = [result.wording.LIMITATION]
    if (cohorts and cohorts.aligned and not result.model.ratios) or result.analysis.alignment:
        sentences.append(
            "Standardising a cohort assumes a mix of patients like that in training. With another mix, "
            "the predictions will be off, and one sample on a new scale cannot be predicted on its own."
        )
    if _is_untested(result) and cohorts:
        sentences.append(
            "The final model drew on every cohort, so this analysis had no further one to test it."
        )
    elif _is_untested(result):
        sentences.append(
            "This analysis did not test the final model in an independent cohort. Another laboratory, "
            "platform or population needs its own test."
        )
    return [
        *sentences,
        "Any processing of the table before it was loaded lay outside the validation.",
        f"{capitalised(with_article(result.noun))} that helps to predict the outcome need not be one of its "
        "causes.",
    ]


def _is_untested(result: Result) -> bool:
    return not result.validations and (result.analysis.test is None or bool(result.recipe.test_share))
