"""Findings about a run: what it was given, what a saved recipe needs, and what was written."""

from fslib.errors import counted, listed
from fslib.report.findings.templates import BLANK, Wording, quoted


def _horizon(horizon: float, unit: str, competing: bool) -> str:
    when = f"{horizon:,g} {unit}" if unit else f"time {horizon:,g}"
    if competing:
        return (
            f'"event_chance" is the chance of the event by {when}, "competing_chance" that of a competing '
            'event first, and "survival" that of neither.'
        )
    return (
        f'"event_chance" is the chance of the event by {when}, and "survival" that of being free of it then.'
    )


def _share(case: str, share: float, is_given: bool) -> str:
    sentence = f'The probabilities hold where {100 * share:.3g}% of the samples are "{case}"'
    return (
        f"{sentence}." if is_given else f"{sentence}, as in training. For another share, give the prevalence."
    )


def _mix(shares: dict[str, float]) -> str:
    mix = listed((f'{share:.0%} "{name}"' for name, share in shares.items()), 30)
    return f"The probabilities hold for a mix like the training one: {mix}."


def _unexpected_calls(samples: list[str], case: str, threshold: float | None) -> str:
    rule = (
        "Each probability is first divided by its class's share of the training samples, so that a rare "
        "class is not outvoted."
    )
    if threshold is not None:
        rule = f'A sample is called "{case}" from a probability of {threshold:.3g} up.'
    return (
        f"For {counted(len(samples), 'sample')} the call is not the class with the largest probability: "
        f"{listed(samples)}. {rule}"
    )


def _lacks_name(names: list[str], option: str, table: str, noun: str) -> str:
    if names[0] == BLANK.format(1):
        return (
            "This copy of the recipe was made to be shared, so it lacks the names of the samples that were "
            "left out. Give the run's own recipe.json, or name them again."
        )
    return (
        f"The recipe names {quoted(names)} under {option}, and {table} has no such {noun}. Mend the table, "
        "or give that option again with this table's names."
    )


def _trained_on(samples: list[str], total: int) -> str:
    return (
        f"{len(samples):,} of the {counted(total, 'sample')} helped to train this panel: {listed(samples)}. "
        "Their predictions are too good, so they count in no performance."
    )


WORDINGS: dict[str, Wording] = {
    "prediction": "{remark}",
    "prediction.aligned": "{remark}",
    "prediction.outside": (
        "In {samples:counted sample}, {markers:listed 30} lay far outside the values of training, so only a "
        "score is given: {samples:listed 10}. Check for a slip, or another unit. Any performance counts them."
    ),
    "prediction.unpaired": (
        "In {samples:counted sample}, the ratios of {markers:listed 30} were missing or far from any in "
        "training, so only a score is given: {samples:listed 10}. Check for a slip, and what the values are. "
        "Any performance counts them."
    ),
    "prediction.units": (
        "The values do not show their units, and a Ct falls as a gene rises. What are they?"
    ),
    "test.lacks_layers": (
        "The panel uses {layers:listed}, which the test set lacks. Join that layer's file to the test set, "
        "or do without it."
    ),
    "ratios.layers": "A ratio compares two values of one assay, so a panel of ratios takes one layer.",
    "prediction.horizon": _horizon,
    "prediction.share": _share,
    "prediction.mix": _mix,
    "trained_on": _trained_on,
    "unexpected_calls": _unexpected_calls,
    "recalibrated": (
        "The predictions were recalibrated on {count:counted sample} with a known outcome, and so hold for "
        "patients like those. The performance is from before recalibration, since afterwards it would be "
        "optimistic."
    ),
    "run.study": '{summary}. The outcome is "{target}".',
    "run.preparation": "Preparation: {steps}.",
    "run.transform": "Values are taken as {transform}.",
    "run.gene_list": "{file} names {features:counted feature} of the table, by name or by gene.",
    "run.method": "Validating {method}.",
    "run.finished": "This run was already finished.",
    "run.resumed": "Resuming after {pieces:counted finished piece}.",
    "run.kept_aside": "The {file} that was there may hold changes of yours, so it is kept as {kept_as}.",
    "run.not_computed": "{lacking} Run the selection again in another folder.",
    "run.cutoff": "{remarks}The suggested cutoff for {table} keeps {features:counted feature}.",
    "recipe.also_read": "Also reading {files:listed 20}, as the recipe did.",
    "recipe.other_data": (
        "These are not exactly the data that the recipe was made on ({samples:,} samples, "
        "{features:,} features), so the result may differ."
    ),
    "recipe.unsafe": (
        "The recipe's run overlooked something that can flatter an estimate, such as repeated patients, a "
        "batch or a clinical column among the features. Its panel is repeated, but not validated. For an "
        "estimate, run without the recipe."
    ),
    "recipe.lacks_file": "The recipe's run also read {files:listed}, as its {option}. Give that again.",
    "recipe.lacks_name": _lacks_name,
    "recipe.lacks_groups": (
        "The recipe kept each patient's samples together, but does not say by which column. Without that, "
        "the estimate would be too good. Give the group, or a patient rule."
    ),
    "recipe.lacks_batches": (
        "The recipe was validated by leaving each batch out, but does not say by which column. Without that, "
        "the estimate could be too good. Give the batch."
    ),
}
