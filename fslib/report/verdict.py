"""What the results mean, in sentences that a clinician could repeat."""

from fslib.catalogue import METRICS
from fslib.checks.doubts import doubts
from fslib.dataset.dataset import Dataset
from fslib.errors import counted, listed
from fslib.evaluation.analysis import Analysis
from fslib.evaluation.comparison import Comparison
from fslib.evaluation.gene_statistics import count_differing, gene_statistics
from fslib.evaluation.signal import has_signal, is_clear_of_chance, is_too_small, what_limits
from fslib.evaluation.wording import figure, metric_title, with_interval
from fslib.report.biology import repeated_genes
from fslib.report.choices import PICKED, choice_caveats, is_untouched
from fslib.report.cohorts import each_cohort, spread_between
from fslib.report.findings import unnamed_message
from fslib.report.kinds import wording_for
from fslib.report.overview import noun, summary  # noqa: F401
from fslib.selection.stages import prepare

NO_SIGNAL = "No reliable signal was found. There may be none, or too few samples to show it."


def is_reassuring(analysis: Analysis, data: Dataset) -> bool:
    """Whether the verdict is good news throughout, and so may be shown in green."""
    added = analysis.added_by_features
    if added and added.low <= 0:
        return False
    if analysis.recipe.picked or _missed_sensitivity(analysis) or doubts(data):
        return False
    if analysis.is_as_unstable_as_chance and not analysis.is_always_rechosen:
        return False
    each = analysis.cohorts.each if analysis.cohorts else ()
    if any(one.estimate.low <= data.kind.chance for one in each):
        return False
    return is_clear_of_chance(analysis, data)


def verdict(analysis: Analysis, data: Dataset) -> str:
    sentences = why_withheld(data) if analysis.evidence is None else []
    if is_too_small(analysis, data):
        sentences.append(_too_small(analysis, data))
    elif has_signal(analysis, data) is False:
        sentences.append(NO_SIGNAL)
    if analysis.recipe.picked:
        sentences.append(PICKED)
    sentences += [
        _performance(analysis, data),
        _between_cohorts(analysis, data),
        *_warnings(data),
        _added_to_covariates(analysis, data),
        _missed_sensitivity(analysis),
        _search_score(analysis, data),
        _stability(analysis, data),
        *repeated_genes(data, analysis.selection.columns),
    ]
    return " ".join(filter(None, sentences))


def why_withheld(data: Dataset) -> list[str]:
    reasons = ("prefiltered.yes", "batch_confounded.inseparable", "recipe.unsafe")
    return [finding.message for finding in data.findings if finding.id in reasons][:1]


def explained_verdict(analysis: Analysis, data: Dataset, by: str, is_withheld: bool) -> str:
    """For a panel that did better than chance, when something else accounts for that."""
    sentences = [f"No signal can be claimed for these {noun(data)}s: {by} can account for the result."]
    if is_withheld:
        sentences.append("No estimate is given, since it would measure how the samples were handled.")
    elif analysis.estimate:
        score = f"{metric_title(analysis.estimate)} of {with_interval(analysis.estimate)}"
        sentences += [f"That includes the panel's {score}.", _added_to_covariates(analysis, data)]
    return " ".join(filter(None, [*sentences, *_warnings(data)]))


def _too_small(analysis: Analysis, data: Dataset) -> str:
    model = wording_for(data.task).MODEL
    opening = f"With {what_limits(data)}, this study is too small to validate a {model}"
    statistics = gene_statistics(prepare(analysis.recipe, data), analysis.recipe.preparation)
    if differing := count_differing(statistics):
        return (
            f"{opening}, but it can show differences: {counted(differing, noun(data))} "
            f"{_verb('pass', differing)} a false discovery rate of 5%. Report those (all_features.csv), not "
            "the panel."
        )
    return f"{opening}, and no {noun(data)} passes a false discovery rate of 5%. {NO_SIGNAL}"


def _warnings(data: Dataset) -> list[str]:
    """What the checks found that could account for the estimate."""
    return [f"Warning: {unnamed_message(finding)}" for finding in doubts(data)]


def checks(analysis: Analysis) -> list[str]:
    """The further evidence that was asked for."""
    found, details = [], analysis.selection.candidates[0].details
    if "cost" in details:
        found.append(f"The panel costs {details['cost']:,.10g}.")
    elif "deflate_bytes" in details:
        found.append(f"The panel's values compress to {details['deflate_bytes']:,} bytes.")
    if analysis.test and analysis.nested:
        estimate = analysis.nested.performance.metrics[analysis.recipe.metric]
        found.append(f"Nested validation on the other samples gave {with_interval(estimate)}.")
    if test := analysis.permutations:
        found.append(
            f"Against {counted(len(test.scores), 'run')} of the whole pipeline on shuffled outcomes, p "
            f"= {test.p:.3g}."
        )
    if test := analysis.random_panels:
        found.append(
            f"{counted(len(test.scores), 'random panel')} of the same size scored "
            f"{sum(test.scores) / len(test.scores):.2f} on average (p = {test.p:.3g} that one does as "
            "well as this)."
        )
    return found + wording_for(analysis.selection.panel.kind.task).remarks(analysis)


def caveats(analysis: Analysis) -> list[str]:
    """What qualifies this particular estimate."""
    found = [*choice_caveats(analysis), *analysis.notes]
    for cohort in (analysis.nested, analysis.test):
        if cohort:
            found += cohort.performance.notes
    return found


def best_of_several(comparison: Comparison) -> str:
    """Whether the methods differ, and what to expect of the best."""
    best = comparison.table.iloc[0]
    winner = comparison.winner
    return (
        f"{best['method']} scored highest: {METRICS[winner.metric].title} {best['estimate']:.2f}. "
        f"{_differences(comparison)} "
        f"Picking the best is a selection too: corrected for that, expect {with_interval(winner)}."
    )


def _differences(comparison: Comparison) -> str:
    others = comparison.table.iloc[1:]
    clearly_worse = others["difference_high"] < 0
    if not clearly_worse.any():
        return "The methods cannot be told apart on these samples."
    sentence = f"It did clearly better than {listed(others['method'][clearly_worse])}"
    if clearly_worse.all():
        return f"{sentence}."
    return f"{sentence}, but cannot be told apart from {listed(others['method'][~clearly_worse])}."


def _performance(analysis: Analysis, data: Dataset) -> str:
    size = len(analysis.selection.columns)
    subject = f"This {noun(data)}" if size == 1 else f"These {counted(size, noun(data))}"
    if data.genes.count(analysis.selection.columns) < size:
        subject = f"These {counted(size, 'feature')}"
    if covariates := analysis.selection.panel.covariates:
        subject += f", with {listed(covariates)},"
    estimate = analysis.estimate
    if estimate is None:
        return f"{subject} {_verb('were', size)} not validated, so nothing is known about new samples."
    score = f"{METRICS[estimate.metric].title} of {with_interval(estimate)} {_where(analysis, data)}"
    across = analysis.cohorts
    if across and across.each and not across.summary and not analysis.test:
        title = metric_title(across.each[0].estimate)
        score = f"{title} of {each_cohort(across)}, each a cohort that the panel had not seen"
    if analysis.recipe.picked:
        return f"{subject} {_verb('have', size)} an optimistic {score}."
    if not has_signal(analysis, data):
        return f"{subject} {_verb('have', size)} an expected {score}."
    return f"{subject} {_claim(data, size)} with an expected {score}."


def _between_cohorts(analysis: Analysis, data: Dataset) -> str:
    if analysis.cohorts is None or analysis.test:
        return ""
    return spread_between(analysis.cohorts, data.kind.chance)


def _verb(plural: str, subjects: int) -> str:
    if subjects > 1:
        return plural
    return {"were": "was", "have": "has", "pass": "passes"}.get(plural, f"{plural}s")


def _claim(data: Dataset, size: int) -> str:
    wording = wording_for(data.task)
    return f"{_verb(wording.VERB, size)} {wording.predicted(data)}"


def _where(analysis: Analysis, data: Dataset) -> str:
    if analysis.test:
        sample = "untouched sample" if is_untouched(analysis) else "sample"
        return f"in a test set of {counted(len(analysis.test.samples), sample)}"
    if analysis.recipe.picked:
        return "in cross-validation"
    if data.cohorts:
        return "in cohorts that the panel has not seen"
    if data.batches:
        return "in a new batch"
    if data.ordered:
        return "in other stretches of the series"
    return "in new samples like these"


def _added_to_covariates(analysis: Analysis, data: Dataset) -> str:
    alone = analysis.covariates_alone
    added = analysis.added_by_features
    if not (alone and added):
        return ""
    sentence = (
        f"Without the {noun(data)}s the {METRICS[added.metric].title} is {alone.value:.2f}; "
        f"they add {with_interval(added)}"
    )
    if added.low > 0:
        return f"{sentence}."
    return f"{sentence}, which could be nothing."


def _missed_sensitivity(analysis: Analysis) -> str:
    wanted = analysis.recipe.sensitivity
    if wanted is None or analysis.evidence is None:
        return ""
    reached = analysis.evidence.performance.metrics.get("sensitivity")
    if reached is None or round(reached.value, 2) >= round(wanted, 2):
        return ""
    return f"The required sensitivity of {wanted:g} was missed: it was {with_interval(reached)}."


def _search_score(analysis: Analysis, data: Dataset) -> str:
    """It is called optimistic only where it is the better of the two figures."""
    if analysis.recipe.own_panel or data.withheld:
        return ""
    metric = analysis.recipe.metric
    score = analysis.selection.search_score
    opening = f"The search itself scored {figure(metric, score)}"
    if analysis.estimate is None:
        return f"{opening}; do not report that, as it tends to be optimistic."
    estimate = analysis.estimate.value
    looks_different = figure(metric, score) != figure(metric, estimate)
    if looks_different and METRICS[metric].sign * (score - estimate) > 0:
        return f"{opening}; do not report that, as it is optimistic."
    return f"{opening}; that is not the figure to report."


def _stability(analysis: Analysis, data: Dataset) -> str:
    stability, chance = analysis.stability, analysis.shuffled_stability
    if stability is None:
        return ""
    figures = f"stability {stability:.2f}"
    if chance is not None:
        figures += f", against {chance:.2f} on shuffled outcomes"
    if analysis.is_as_unstable_as_chance and analysis.is_always_rechosen and has_signal(analysis, data):
        return (
            f"Every repeat chose this panel again, but the whole lists agreed only as by chance ({figures})."
        )
    if analysis.is_as_unstable_as_chance:
        return (
            f"The {noun(data)}s were re-chosen no more steadily than by chance ({figures}): do not rely "
            "on this list."
        )
    if (stability - (chance or 0)) / (1 - (chance or 0)) < 0.5:
        return (
            f"The {noun(data)}s changed a good deal between repeats ({figures}): treat them as "
            "one of several "
            "possible panels."
        )
    return f"Mostly the same {noun(data)}s were chosen in each repeat ({figures})."
