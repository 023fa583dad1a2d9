"""The general reader checks its own answer here, and asks where a clean table would look different.

Each check is a function from a Guess to a Finding or None. To add one, write it and list it below.
"""

from fslib.findings import Finding
from fslib.reading.layout_checks import edges, families, features, samples, shape
from fslib.reading.layout_checks.guess import Guess
from fslib.reading.questions import doubted_columns, doubted_samples

__all__ = ["Guess", "questions_about"]

# A table of the wrong shape fails many later checks too, so only the first of these is asked.
_ABOUT_SHAPE = (shape.long_table, shape.several_tables, shape.not_samples_by_features, shape.turned_round)
_ABOUT_SAMPLES = (
    families.several_quantities,
    samples.without_names,
    samples.named_like_statistics,
    samples.laboratory_controls,
    samples.total_at_the_foot,
    samples.unlike_the_rest,
    samples.unnumbered_at_the_edge,
    samples.poorly_named,
    samples.taken_for_annotation,
)
_ABOUT_FEATURES = (
    features.poorly_named,
    features.numbers_read_as_text,
    features.headings_among_features,
    features.attributes_above,
    features.settings_before,
    features.total_among_features,
    features.bookkeeping,
    edges.set_apart,
    families.quality_beside_each_feature,
)


def questions_about(guess: Guess) -> tuple[Finding, ...]:
    """Nothing for a clean table."""
    checks = [*_ABOUT_SAMPLES]
    if not guess.has_known_features:  # Known ones settle the shape and the features.
        for check in _ABOUT_SHAPE:
            if question := check(guess):
                return (question,)
        checks += _ABOUT_FEATURES
    elif len(guess.table.samples) == 1:
        return ()
    questions = [question for check in checks if (question := check(guess))]
    if questions and "quantity" in next(iter(questions[0].answers), {}):
        return (questions[0],)  # The others are about the columns that its answer leaves out.
    return _without_echoes(questions)


def _without_echoes(questions: list[Finding]) -> tuple[Finding, ...]:
    """One question is enough about any sample or feature."""
    kept = []
    doubted: set[str] = set()
    for question in questions:
        subjects = {*doubted_samples(question), *doubted_columns(question)}
        if not subjects or not subjects <= doubted:
            kept.append(question)
        doubted |= subjects
    return tuple(kept)
