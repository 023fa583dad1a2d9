"""The estimate, with what must be said beside it. The abstract and the results both open with this."""

from fslib.errors import listed, spoken
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.wording import ends, metric_title, stated, with_interval
from fslib.report.result import Result
from fslib.report.sentences.prose import samples_of
from fslib.report.sentences.review import WHY_WITHHELD, alignment_sentences, explanations

MOST_COHORTS_NAMED = 4  # With more, their summary says more than each of them.


def estimate_sentences(result: Result) -> list[str]:
    analysis = result.reported
    explained = []
    if by := explanations(result):
        explained = [f"No signal is claimed, since {by} could account for the result."]
    if analysis.evidence is None:
        unknown = "The panel was not validated, so nothing is known of its performance in new samples."
        return explained or [unknown, WHY_WITHHELD.get(result.data.withheld, "")]
    sentences = []
    if covariates := result.model.covariates:
        sentences.append(f"The model also included {listed(map(spoken, covariates))}.")
    if analysis.cohorts and analysis.cohorts.each:
        sentences += _across_cohorts(analysis.cohorts)
    elif analysis.nested:
        nested = analysis.nested.performance.metrics[result.recipe.metric]
        sentences.append(f"In {where_validated(result)}, {stated(nested)}.")
    if analysis.test:
        sentences += _in_test_set(result)
    if result.is_too_small:
        sentences.append("From so few samples, this neither shows nor rules out a useful panel.")
    elif result.is_unconfirmed:
        sentences.append("The test set did not rule out chance, so the signal was not confirmed.")
    elif result.conclusion == "no_signal":
        sentences.append("Chance was not ruled out, so no reliable signal was found.")
    if result.recipe.picked:
        sentences.append("This is optimistic, since the settings were picked after seeing their scores.")
    return sentences + explained


def where_tested(result: Result) -> str:
    """What follows "in": the samples behind the estimate."""
    if not result.analysis.test:
        return where_validated(result)
    return "the held-out test set" if result.recipe.test_share else "the separate test set"


def where_validated(result: Result) -> str:
    if result.data.batches:
        return f"cross-validation across {'cohorts' if result.data.cohorts else 'batches'}"
    return "cross-validation" if result.recipe.own_panel else "nested cross-validation"


def _in_test_set(result: Result) -> list[str]:
    assert result.estimate
    assert result.evidence.assessment
    test = result.evidence.assessment.data
    who = f"{samples_of(test)}; {result.wording.summary(test)}"
    return [f"In {where_tested(result)} ({who}), {stated(result.estimate)}.", *alignment_sentences(result)]


def _across_cohorts(across: AcrossCohorts) -> list[str]:
    title = metric_title(across.each[0].estimate)
    sentences = []
    if len(across.each) <= MOST_COHORTS_NAMED:
        each = listed(f'{with_interval(one.estimate)} in "{one.cohort}"' for one in across.each)
        sentences.append(f"With each cohort left out in turn, the {title} was {each}.")
    if summary := across.summary:
        sentences.append(
            f"Over the {len(across.each)} left-out cohorts, the random-effects average of the {title} was "
            f"{with_interval(summary.average)}, and the 95% prediction interval for one further cohort was "
            f"{ends(summary.next_cohort)}."
        )
    return sentences
