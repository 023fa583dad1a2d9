"""Findings about the outcome: which it is, what its values mean, and who lacks one."""

from collections.abc import Sequence

from fslib.errors import counted, listed
from fslib.report.findings.templates import Wording, quoted

_CENSORING = "A patient who was followed briefly then counts as event-free, though their outcome is censored."


def _survival(pairs: Sequence[Sequence[str]]) -> str:
    return listed(f'"{status}" with the time "{time}"' for status, time in pairs)


def _no_outcome(candidates: Sequence[str], pairs: Sequence[Sequence[str]]) -> str:
    sentences = ["The outcome is not known yet."]
    if pairs:
        sentences.append(f"For survival, there is {_survival(pairs)}.")
    if names := [f'"{name}"' for name in candidates]:
        sentences.append(f"Choose it from the candidates: {listed(names, 40)}.")
    if not (pairs or names):
        sentences.append("Name its column, add a sample sheet, or assign the samples to classes.")
    return " ".join(sentences)


def _which(target: str, pairs: Sequence[Sequence[str]]) -> str:
    return f'Which is the outcome: "{target}", or survival, from {_survival(pairs)}?'


def _event(
    status: str,
    times: Sequence[str],
    events: dict[str, int],
    censored: dict[str, int],
    competing: dict[str, int] | None = None,
) -> str:
    source = f'"{times[0]}"'
    if times[1:]:
        source += f" or, without an event, {quoted(times[1:])}"
    others = f", {_meaning(competing)} a competing event," if competing else ""
    return (
        f'In "{status}", {_meaning(events)} the event{others} and {_meaning(censored)} censored. The time is '
        f"{source}."
    )


def _meaning(counts: dict[str, int]) -> str:
    """The start of a sentence, such as ``"DOD" (12) and "DOC" (3) mean``."""
    if not counts:
        return "no value means"
    verb = "means" if len(counts) == 1 else "mean"
    return listed(f'"{value}" ({count:,})' for value, count in counts.items()) + f" {verb}"


def _tiny_classes(members: dict[str, list[str]], misspelt: dict[str, str]) -> str:
    sizes = listed(
        f'the class "{name}" has {counted(len(samples), "sample")} ({listed(samples)})'
        for name, samples in members.items()
    )
    guesses = [f' "{name}" may be a misspelling of "{match}".' for name, match in misspelt.items()]
    return (
        f"Too few samples for a dependable result: {sizes}. "
        f"Merge such a class with another, leave it out, or add samples.{''.join(guesses[:3])}"
    )


WORDINGS: dict[str, Wording] = {
    "no_outcome": _no_outcome,
    "outcome": '"{target}" was taken as the outcome.',
    "outcome.survival": '"{status}", with the time "{time}", was taken as a survival outcome.',
    "outcome.which": _which,
    "event": _event,
    "event.by_time": (
        'A time in "{status}" means the event ({events:,}). The other patients are censored at their time in '
        '"{time}".'
    ),
    "event.unclear": (
        'It is not clear which value of "{status}" means the event: {statuses:listed}. Choose one or more.'
    ),
    "event.competing": (
        'In "{status}", does {statuses:listed} mean something after which the event can no longer happen, '
        "such as death from another cause? To count such patients as censored would overstate every risk."
    ),
    "censored.status": (
        '"{time}" looks like a follow-up time, and "{status}" like its status. Is this a survival outcome? '
        "Taken as classes, a patient who was followed briefly counts as event-free, though their outcome is "
        "censored. Either way, the time is no feature."
    ),
    "censored.classes": (
        '"{status}" looks like a survival status, with the time "{time}", but was taken as classes. '
        + _CENSORING
    ),
    "censored.time": (
        '"{time}" looks like a follow-up time, and "{status}" like its status. Is this a survival outcome? '
        "With the time as a plain number, a patient who was censored counts as having had the event that day."
    ),
    "censored.no_status": (
        '"{time}" looks like a follow-up time, but was taken as a plain number. If any patient was censored, '
        "give their status as the outcome and this column as the time."
    ),
    "missing_outcome": (
        'Left out for want of an outcome ("{target}"): {samples:counted sample}, {samples:listed 10}. '
        "To use them, give them one."
    ),
    "missing_outcome.survival": (
        'Left out because the time ("{time}") or the status ("{status}") is missing: '
        "{samples:counted sample}, {samples:listed 10}. A patient without the event needs the time of their "
        "last visit."
    ),
    "missing_outcome.contradictory": (
        'Left out because the status ("{status}") and the times ({times:quoted}) contradict each other: '
        "{samples:counted sample}, {samples:listed 10}. An event needs its own time, and a patient without "
        "the event can have none. To use them, correct the file."
    ),
    "normal_tissue": (
        'Set aside as normal tissue, by "{column}": {samples:counted sample}, {samples:listed 3}. '
        "The outcome is the patient's, so only the tumours are analysed."
    ),
    "dates": 'Follow-up is counted in days from the date in "{start}".',
    "dates.start": "From which date is follow-up counted: {columns:quoted}?",
    "dates.order": 'In "{column}", a date such as "{example}" could have its day or its month first. Which?',
    "numeric_outcome": (
        'The outcome "{target}" has {levels} different numbers, which could be classes or a measurement. '
        "It was read as {taken}."
    ),
    "one_class": (
        'Every sample is of the class "{label}", so there is nothing to separate. '
        "Choose another outcome, or add samples of a second class."
    ),
    "tiny_class": _tiny_classes,
    "unequal_classes": (
        'The classes are very unequal: "{common}" has {most:,} samples and "{rare}" has {fewest:,}. '
        "Accuracy will flatter any panel, so judge by AUC or balanced accuracy."
    ),
    "unmatched_class": (
        'All {count:,} samples that are not in {file} are of the class "{label}". Those that remain may not '
        "be typical of it, so check why the others were not measured."
    ),
    "class_spelling.merged": (
        '{labels:quoted} were read as one class, "{usual}". If they differ, rename them in the file.'
    ),
    "positive": '"{positive}" is the positive class, the one to detect. You can choose the other.',
    "positive.guessed": (
        'The names do not tell which class is the case, so "{positive}" counts as the positive one. '
        "You can choose the other."
    ),
    "positive.needed": (
        "A wanted sensitivity is that for the cases, and the names do not tell which they are. Is "
        '"{positive}" or "{other}" the class to detect?'
    ),
    "outcome_copy": (
        'Left out as the outcome "{target}" in another form: {columns:listed}. It would give the answer '
        "away. If it is a separate measurement, include it as a feature."
    ),
    "outcome_copy.doubted": (
        'These features match the outcome "{target}" exactly, and may be copies of it: {columns:listed}. '
        "Were they measured without knowing the outcome?"
    ),
}
