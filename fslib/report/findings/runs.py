"""Findings about a run: what it was given, what a saved recipe needs, and what was written."""

from fslib.report.findings.templates import Wording

WORDINGS: dict[str, Wording] = {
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
    "recipe.lacks_name": (
        "The recipe names {names:quoted} under {option}, and {table} has no such {noun}. "
        "Mend the table, or give that option again with this table's names."
    ),
    "recipe.lacks_groups": (
        "The recipe kept each patient's samples together, but does not say by which column. Without that, "
        "the estimate would be too good. Give the group, or a patient rule."
    ),
    "recipe.lacks_batches": (
        "The recipe was validated by leaving each batch out, but does not say by which column. Without that, "
        "the estimate could be too good. Give the batch."
    ),
}
