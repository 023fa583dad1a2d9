"""What each answer to a finding is called, on a button or before its option."""

from fslib.errors import listed
from fslib.findings import OF_ONE_LAYER, Changes
from fslib.report.findings.templates import Wording, filled


def _layout(layout: Changes) -> str:
    return "Read just what the layout marks" if "seen_on" in layout else "Take them in too"


# By an option and its value, or by the option alone. The first option of an answer that is here names it.
_LABELS: dict[str, Wording] = {
    "group=none": "Treat each sample as a different patient",
    "task=classification": "Keep it as classes",
    "task=regression": "Take it as a number",
    "competing=none": "No, count them as censored",
    "values=ct": "They are Ct values",
    "values=log": "They are base-2 logarithms",
    "values=raw": "They are raw counts or intensities",
    "layers=auto": "Treat them as layers",
    "layers=none": "Treat them as one assay",
    "batch=none": "Ignore the batches",
    "prefiltered=yes": "Yes, they were picked on these samples",
    "prefiltered=no": "No, they were chosen beforehand",
    "ordered=True": "Treat the rows as a time series",
    "ordered=False": "Treat the rows as independent",
    "missing_code=none": "Take it as a measured value",
    "exclude=['tissue_kind']": "Keep the normal tissue",
    "date_order=day-first": "The day comes first",
    "date_order=month-first": "The month comes first",
    "quantity=none": "They are not Ct",
    "layout=guess": "Read it this way",
    "test_layout=guess": "Read the test file this way",
    "time": lambda target, time, positive=None, **_: (
        f'Survival: "{positive}" is the event' if positive else f'Survival, from "{target}" and "{time}"'
    ),
    "start": 'Count from "{start}"',
    "date_order": "The dates are {date_order}",
    "layout": _layout,
    "test_layout": lambda test_layout: _layout(test_layout),
    "target": 'Take "{target}" as the outcome',
    "positive": 'Detect "{positive}"',
    "competing": 'Take "{competing}" as competing',
    "task": "Take it as {task}",
    "patient_rule": "Keep each patient's samples together",
    "group": 'Keep together the samples that share "{group}"',
    "batch": 'Take "{batch}" as a batch',
    "covariates": "Allow for {covariates:quoted}",
    "after_outcome": "Take {after_outcome:quoted} as part of the outcome",
    "drop_classes": "Leave out {drop_classes:quoted 3}",
    "drop_samples": "Leave out {drop_samples:listed 3}",
    "exclude": "Leave out {exclude:quoted 3}",
    "include": "Use {include:quoted 3} among the features",
    "missing_code": "Take {missing_code:g} as missing",
    "normalise": "Normalise the samples",
    "transform=none": "Take the values as they are",
    "never": lambda never: f"Select without {listed(entry.removeprefix('layer:') for entry in never)}",
    "samples_in": "The samples are in {samples_in}",
    "sheet": 'Read only the sheet "{sheet}"',
    "quantity": 'Read "{quantity}"',
    "long": 'Read it as a long table of "{long[2]}"',
    "collapse": "Keep one feature for each gene",
}


def answer_label(answer: Changes) -> str:
    if all(value == "none" and f"{name}=none" not in _LABELS for name, value in answer.items()):
        return "Go on without"
    if answer == {"group": None}:
        return _LABELS["patient_rule"]  # type: ignore[return-value]
    # An answer about one layer, such as qpcr=none, is called what it would be for one table.
    answer = {
        name: value.rpartition("=")[2] if name in OF_ONE_LAYER and isinstance(value, str) else value
        for name, value in answer.items()
    }
    given = {name: value for name, value in answer.items() if value is not None}
    keys = [key for name, value in given.items() for key in (f"{name}={value}", name)]
    return filled(_LABELS["time" if "time" in given else next(key for key in keys if key in _LABELS)], answer)
