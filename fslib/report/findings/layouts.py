"""Questions about what a table is: its shape, its samples and its features."""

from typing import Any

from fslib.errors import counted
from fslib.report.findings.templates import Wording, filled, quoted

_SIGNS_OF_RECORDS = {
    "technical_name": "named like technical details",
    "other_name": "named unlike the rest",
    "other_numbers": "another kind of number than the rest",
}
_SIGNS_OF_NO_SAMPLE = {
    "text": "text where the others hold numbers",
    "empty": "nearly empty",
    "constant": "one value, or very few",
    "size": "values of quite another size",
    "whole": "whole numbers among decimals",
    "fractional": "decimals among whole numbers",
    "negative": "negative numbers among positive ones",
    "summary": "a total or an average of the others",
    "uncorrelated": "no likeness to the others",
}


def _turned_round(reason: str) -> Wording:
    def wording(file: str, samples_in: str, **facts: Any) -> str:
        return (
            f"Each {samples_in.removesuffix('s')} of {file} would be read as a sample, but "
            f"{filled(reason, facts)}. Are the samples in rows or in columns?"
        )

    return wording


def _not_samples(reason: Wording) -> Wording:
    def wording(file: str, samples_in: str, samples: list[str], names: list[str], **facts: Any) -> str:
        lines = counted(len(samples), samples_in.removesuffix("s"))
        why = filled(reason, {"last": samples[-1], **facts})
        if names:
            why += f": {quoted(names, 4)}"
        return f"In {file}, {lines} among the samples may be something else ({why}). Which are the samples?"

    return wording


def _sign_of_no_sample(sign: str, last: str) -> str:
    return _SIGNS_OF_NO_SAMPLE[sign]


def _feature_names(fault: str) -> Wording:
    def wording(file: str, better: str | None, **facts: Any) -> str:
        asking = f'Does "{better}" name them?' if better else "Which row or column names them?"
        return f"In {file}, the names of the features {filled(fault, facts)}. {asking}"

    return wording


def _records_as_features(file: str, names: list[str], signs: list[str]) -> str:
    reason = " or ".join(_SIGNS_OF_RECORDS[sign] for sign in signs)
    return (
        f"In {file}, these would be read as features, but may be the instrument's own records "
        f"({reason}): {quoted(names, 4)}. Which are the measurements?"
    )


_SHAPE: dict[str, Wording] = {
    "long_table": (
        "{file} seems to be a long table, with a row for each pair of {columns:quoted}. "
        "Which columns hold the sample, the feature and the value?"
    ),
    "layout.leaves_out": (
        "The layout was marked on another sheet. In {file} it leaves out {names:counted line} of numbers "
        "that may be data too: {names:quoted 4}. Should they be read?"
    ),
    "layout.takes_controls": (
        "In {file}, the layout takes in what may be blanks or quality controls: {samples:quoted 4}. "
        "Are they samples?"
    ),
    "several_tables": "{file} seems to hold several tables. Which of them has the measurements?",
    "other_sheets": (
        'Only the sheet "{sheet}" of {file} would be read, but its table seems to go on in '
        "{others:quoted 4}. To use them all, copy them into one sheet."
    ),
    "not_a_table.plate": (
        "{file} seems to show a plate, with a cell for each well. Is it a table of samples and features?"
    ),
    "not_a_table.distances": (
        "{file} seems to show distances or correlations, with the same names across and down. "
        "Is it a table of samples and features?"
    ),
    "orientation.files_across": _turned_round(
        "its columns are named like the files of samples, such as {examples:quoted}"
    ),
    "orientation.files_down": _turned_round(
        "its rows are named like the files of samples, such as {examples:quoted}"
    ),
    "orientation.annotated": _turned_round("columns such as {examples:quoted} describe features"),
    "orientation.levels": _turned_round(
        "they differ in level as features do, while the supposed features hardly differ"
    ),
    "orientation.ranks": _turned_round(
        "that is a guess from its shape, and they differ in level as features do"
    ),
}
_SAMPLES: dict[str, Wording] = {
    "several_quantities.samples": (
        "In {file}, each sample seems to have several quantities, such as {examples:quoted}, which would be "
        "read as different samples. Which hold the measurements? If they are different samples, a sample "
        "sheet that lists them all says so."
    ),
    "unnamed_samples": _not_samples("without a name"),
    "statistic_as_sample": _not_samples("named like a statistic or a quantity"),
    "control_as_sample": _not_samples("named like blanks or controls"),
    "total_as_sample": _not_samples('{last} starts with "{label}"'),
    "unlike_samples": _not_samples(_sign_of_no_sample),
    "unnumbered_samples": _not_samples("not numbered like the others"),
    "sample_names.absent": 'In {file}, the samples would be known only by number. Does "{better}" name them?',
    "sample_names.repeated": (
        "In {file}, nearly every sample's name occurs more than once, as {examples:quoted} does. "
        "Are these repeated measurements, or different quantities?"
    ),
    "sample_as_annotation": (
        "In {file}, these look like samples but hold mostly text, so they were not read as "
        "samples: {names:quoted 4}. Are they samples?"
    ),
}
_FEATURES: dict[str, Wording] = {
    "feature_names.blank": _feature_names("are often blank"),
    "feature_names.repeated": _feature_names("are mostly repeats, such as {examples:quoted}"),
    "feature_names.numbers": _feature_names("are numbers, such as {examples:quoted}"),
    "numbers_as_text": (
        "In {file}, these seem to be measurements, but cells such as {examples:quoted} make them "
        "text: {names:quoted 4}. If so, put a number, a bound such as <0.5, or nothing in those cells."
    ),
    "headings_as_features": (
        "In {file}, these would be read as features, but hold text such as "
        "{examples:quoted}: {names:quoted 4}. Where do the measurements start?"
    ),
    "attributes_as_features": (
        "In {file}, these would be read as features, but seem to describe the samples: "
        "{names:quoted 4}. Where do the measurements start?"
    ),
    "settings_as_features": (
        "In {file}, these would be read as features, but are the same in every row: "
        "{names:quoted 4}. Where do the measurements start?"
    ),
    "total_as_feature": (
        "In {file}, these seem to sum up the other features: {names:quoted 4}. Are they features too?"
    ),
    "bookkeeping": (
        "In {file}, these would be read as features, but seem to be the instrument's own records: "
        "{names:quoted 4}. Which are the measurements?"
    ),
    "records_as_features": _records_as_features,
    "several_quantities.features": (
        "In {file}, each feature seems to have several quantities, such as {examples:quoted}, "
        "which would all be read as features. Which hold the measurements?"
    ),
}

WORDINGS = _SHAPE | _SAMPLES | _FEATURES
