"""What the reader could not settle. A question stops everything but a look at the best guess."""

from fslib.findings import Finding

GIVE_A_ROLE = "Leave them out with --exclude, or keep them with --include."


def asked(
    kind: str, message: str, option: str = "", samples: tuple[str, ...] = (), columns: tuple[str, ...] = ()
) -> Finding:
    """A question that is still worded where it is made."""
    answers: list[dict[str, object]] = []
    if samples:
        answers.append({"drop_samples": list(samples)})
    if columns:
        answers += [{"exclude": list(columns)}, {"include": list(columns)}]
    text = f"{message} {option}".strip()
    return Finding(kind, "question", {"text": text}, (*answers, {"layout": "guess"}))


def doubted_samples(question: Finding) -> set[str]:
    """The samples whose leaving out would answer the question."""
    return {name for answer in question.answers for name in answer.get("drop_samples", ())}


def doubted_columns(question: Finding) -> set[str]:
    """The columns that answer the question once each has a role."""
    return {name for answer in question.answers for name in answer.get("exclude", ())}


def is_answered(question: Finding, unused_samples: set[str], with_role: set[str | None]) -> bool:
    samples = doubted_samples(question)
    columns = doubted_columns(question)
    return bool(samples and samples <= unused_samples) or bool(columns and columns <= with_role)
