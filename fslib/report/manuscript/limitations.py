"""The limitations: the review's concerns first, and then what holds for any study of this kind."""

import re

from fslib.checks.doubts import doubts
from fslib.evaluation.review.answers import Item
from fslib.evaluation.review.probes import probes_of_unknown_genes
from fslib.report.choices import cutoff_set_by_hand
from fslib.report.findings import unnamed_message
from fslib.report.manuscript.draft import Draft, Gap
from fslib.report.manuscript.kinds import presentation_for
from fslib.report.methods.material import Material

# What each of the review's concerns means for the paper.
MEANINGS = {
    "signal": "The panel was not firmly shown to do better than chance.",
    "sample_size": "The study was small for its purpose.",
    "patients": "One person may have had samples on both sides of a split, which flatters the estimate.",
    "batch": "The result may partly reflect where or when the samples were measured.",
    "total_signal": "The result may reflect dilution, depth or loading, or a disease that shifts everything.",
    "missingness": "Which values were missing was itself related to the outcome.",
    "confounder": "A clinical characteristic may account for much of the result.",
    "added_value": "The panel was not shown to add to the clinical information.",
    "baseline": "A simpler model did as well as the panel, or better.",
    "stability": "Another cohort may well give a different panel.",
    "calibration": "The predictions need recalibrating before they are quoted to a patient.",
    "subgroups": "Performance was uneven between subgroups.",
    "threshold": "The intended sensitivity was not reached.",
    "choices": "This analysis was one of several, so its estimate may be optimistic.",
    "external": "The panel was not confirmed in every cohort that tested it.",
}
_BETWEEN_SENTENCES = re.compile(r'(?<=[a-z\d")%]\.) (?=[A-Z"])')


def add_limitations(draft: Draft, material: Material) -> None:
    draft.heading("Limitations")
    for item in material.result.concerns:
        draft.say(MEANINGS[item.id], *_evidence_of(item), style="bullet")
    for finding in doubts(material.data):
        draft.say(Gap(f"address this warning about the data: {unnamed_message(finding)}"), style="bullet")
    if twins := probes_of_unknown_genes(material.result.evidence):
        draft.say(Gap(f"check the number of genes: {twins}"), style="bullet")
    for note in material.analysis.notes:
        draft.say(Gap(f"consider this note on the run: {note}"), style="bullet")
    for sentence in [*_choices(material), *_general(material)]:
        draft.say(sentence, style="bullet")
    if not material.data.withheld:
        request = (
            f"confirm that the {material.noun}s were not filtered by this outcome before they were loaded"
        )
        draft.say(Gap(request), style="bullet")
    if _is_untested(material):
        draft.say(Gap("report every cohort that you tried with Predict, whatever it showed"), style="bullet")
    draft.say(Gap("limitations of the design, and any other analyses that were tried"), style="bullet")


def _evidence_of(item: Item) -> list[str]:
    """The sentences of its answer that hold a figure or a name. The rest is advice, left to the appendix."""
    return [sentence for sentence in _BETWEEN_SENTENCES.split(item.message) if re.search(r'[\d"]', sentence)]


def _choices(material: Material) -> list[str]:
    recipe = material.recipe
    if material.analysis.evidence is None:
        return ["The panel was not validated."]
    sentences = []
    if cutoff_set_by_hand(recipe):
        sentences.append(
            f"The cutoff ({recipe.keep}) was held fixed in the validation. If it was chosen from these "
            "samples, the estimate is a little optimistic."
        )
    if recipe.force or recipe.only:
        sentences.append(
            f"The listed {material.noun}s were held fixed in the validation. If they were chosen from these "
            "samples, the estimate is optimistic."
        )
    return sentences


def _general(material: Material) -> list[str]:
    sentences = list(presentation_for(material).LIMITATIONS)
    if material.cohorts and material.cohorts.aligned:
        sentences.append(
            "Standardising a cohort assumes a mix of patients like that in training. With another mix, "
            "thresholds and probabilities will be off, and one sample cannot be predicted on its own."
        )
    if _is_untested(material) and material.cohorts:
        sentences.append(
            "The final model drew on every cohort, so this analysis had no further one to test it."
        )
    elif _is_untested(material):
        sentences.append(
            "This analysis did not test the final model in an independent cohort. Another laboratory, "
            "platform or population needs its own test."
        )
    sentences.append("Any processing of the table before it was loaded lay outside the validation.")
    sentences.append(f"A {material.noun} that helps to predict the outcome need not be one of its causes.")
    return sentences


def _is_untested(material: Material) -> bool:
    return material.analysis.test is None or bool(material.recipe.test_share)
