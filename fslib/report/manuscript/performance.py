"""The results on held-out samples: discrimination, calibration, and the comparison with simpler models."""

from fslib.catalogue import METRICS
from fslib.errors import counted, listed
from fslib.evaluation.baselines import TITLES, Baseline
from fslib.evaluation.calibration import decision_curve_of
from fslib.evaluation.performance import Cohort
from fslib.evaluation.wording import metric_title, quoted, with_interval
from fslib.report.manuscript.cohorts import add_cohorts, cohorts_headline
from fslib.report.manuscript.draft import Draft, Gap, Table, Text
from fslib.report.manuscript.figures.forecasts import calibration_figure, decision_figure
from fslib.report.manuscript.kinds import presentation_for
from fslib.report.manuscript.wording import NO_VALUE, where_tested, where_validated, with_ends
from fslib.report.methods.material import Material
from fslib.report.names import capitalised
from fslib.report.review import explanations

NOT_VALIDATED = "The panel was not validated, so nothing is known of its performance in new samples."
_WHY_NOT = {
    "prefiltered": ["The candidates had been picked by this outcome, on these same samples."],
    "mistyped_outcome": ["One outcome lay so far from the others that it would have decided the estimate."],
    "batch": ["The outcome could not be told from the batch."],
}
MOST_NAMED = 4
_OTHER_NAMES = {"precision": "Precision (positive predictive value)"}
_REPEATED = ("recall",)  # it is the sensitivity


def headline(material: Material) -> list[str]:
    """The estimate, and what must be said with it."""
    estimate = material.result.estimate
    explained = []
    if by := explanations(material.result):
        explained = [f"No signal is claimed, since {by} could account for the result."]
    if estimate is None:
        return explained or [NOT_VALIDATED, *_WHY_NOT.get(material.data.withheld, ())]
    across = material.analysis.cohorts
    if across and across.each and material.analysis.test is None:
        sentences = cohorts_headline(across)
    else:
        sentences = [
            f"In {where_tested(material)}, the {metric_title(estimate)} was {with_interval(estimate)}."
        ]
    if material.panel.covariates:
        sentences.append(f"The model also included {listed(material.panel.covariates)}.")
    if material.is_too_small:
        sentences.append("From so few samples, this neither shows nor rules out a useful panel.")
    elif not material.has_signal:
        sentences.append("Chance was not ruled out, so no reliable signal was found.")
    if material.recipe.picked:
        sentences.append("This is optimistic, since the settings were picked after seeing their scores.")
    return sentences + explained


def add_performance(draft: Draft, material: Material) -> None:
    cohort = material.analysis.evidence
    draft.heading("Performance")
    if material.result.is_withheld:
        draft.say(*headline(material))
        return
    if cohort is None or material.is_too_small:
        draft.say(*headline(material))
        add_cohorts(draft, material)
        return
    draft.say(
        *headline(material),
        *_further_evidence(material),
        *cohort.performance.notes,
        f"{draft.table(_measures_table(material))} gives the other measures.",
    )
    presentation_for(material).add_performance(draft, material, cohort)
    add_cohorts(draft, material)
    _calibration(draft, material, cohort)
    _baselines(draft, material)


def _further_evidence(material: Material) -> list[str]:
    analysis = material.analysis
    sentences = []
    if analysis.test and analysis.nested:
        estimate = analysis.nested.performance.metrics[material.recipe.metric]
        sentences.append(
            f"In {where_validated(material)}, the {metric_title(estimate)} was {with_interval(estimate)}."
        )
    if across := analysis.across_batches:
        sentences.append(
            f'When the samples were split by "{across.column}" instead, the {metric_title(across.estimate)} '
            f"was {with_interval(across.estimate)}."
        )
    if permuted := analysis.permutations:
        runs = counted(len(permuted.scores), "permutation")
        sentences.append(f"Against {runs} of the outcome, cross-validation gave p = {permuted.p:.3g}.")
    if random := analysis.random_panels:
        mean = sum(random.scores) / len(random.scores)
        title = METRICS[material.panel.kind.metric].title
        sentences.append(
            f"Random panels of the same size had a mean {title} of {mean:z.2f} (p = {random.p:.3g} that one "
            "does as well)."
        )
    return sentences


def _measures_table(material: Material) -> Table:
    analysis = material.analysis
    cohorts = {}
    if analysis.nested:
        cohorts[capitalised(where_validated(material))] = analysis.nested.performance.metrics
    if analysis.test:
        cohorts["Test set"] = analysis.test.performance.metrics
    names = dict.fromkeys(name for metrics in cohorts.values() for name in metrics if name not in _REPEATED)
    rows = []
    for name in names:
        cells = [with_ends(metrics[name]) if name in metrics else NO_VALUE for metrics in cohorts.values()]
        rows.append([_OTHER_NAMES.get(name, capitalised(METRICS[name].title)), *cells])
    note = f"Brackets give 95% intervals. {presentation_for(material).measures_note(material.panel)}"
    return Table("Performance in held-out samples", ["Measure", *cohorts], rows, note)


def _calibration(draft: Draft, material: Material, cohort: Cohort) -> None:
    found = material.result.calibration
    draft.heading("Calibration")
    if found is None:
        draft.say("The held-out samples were too alike for calibration to be estimated.")
        return
    event = presentation_for(material).event(material.panel)
    opening = f"For the probability of {event}, the" if event else "The"
    sentences = [
        f"{opening} calibration slope was {with_interval(found.slope)} and the intercept "
        f"{with_interval(found.intercept)}; the ideal values are 1 and 0."
    ]
    if found.slope.low > 1:
        sentences.append("The predictions were thus more cautious than they needed to be.")
    if found.slope.high < 1 and found.slope.low <= 0:
        sentences.append("The predictions thus did not clearly follow the outcome.")
    elif found.slope.high < 1:
        sentences.append("The predictions were thus too extreme.")
    if found.brier is not None:
        sentences.append(
            f"The Brier score was {found.brier:.3f}, against {found.brier_by_chance:.3f} for giving everyone "
            "the same probability."
        )
    if forecasts := cohort.kind.forecasts(cohort.y, cohort.folds):
        where = where_tested(material)
        label = draft.figure(calibration_figure(forecasts, len(cohort.samples), event, where))
        sentences.append(f"{label} compares the predictions with what was observed.")
        if curve := decision_curve_of(material.analysis):
            label = draft.figure(decision_figure(curve, event, where))
            sentences.append(f"{label} gives the net benefit of acting on them.")
    draft.say(*sentences, *presentation_for(material).CALIBRATION_NOTES)


def _baselines(draft: Draft, material: Material) -> None:
    if material.analysis.nested is None:
        return
    baselines = material.result.baselines
    sentences: list[Text] = []
    if baselines:
        label = draft.table(_baselines_table(baselines, material))
        sentences.append(f"{label} sets the panel beside simpler models, on the same folds.")
        sentences += _standings(baselines, material.noun)
    sentences += _added_value(material)
    if not material.analysis.baselines:
        sentences.append(Gap("the comparison with one marker, the lasso and all features was not computed"))
    draft.heading("Comparison with simpler models")
    draft.say(*sentences)


def _baseline_title(baseline: Baseline, noun: str) -> str:
    return TITLES[baseline.name].replace("feature", noun)


def _standings(baselines: tuple[Baseline, ...], noun: str) -> list[str]:
    by_standing: dict[str, list[str]] = {}
    for baseline in baselines:
        if baseline.difference.low > 0:
            standing = "did better than"
        elif baseline.difference.high < 0:
            standing = "did worse than"
        else:
            standing = "could not be distinguished from"
        title = _baseline_title(baseline, noun)
        by_standing.setdefault(standing, []).append(title[0].lower() + title[1:])
    return [f"The panel {standing} {listed(titles)}." for standing, titles in by_standing.items()]


def _baselines_table(baselines: tuple[Baseline, ...], material: Material) -> Table:
    assert material.analysis.nested
    own = material.analysis.nested.performance.metrics[baselines[0].estimate.metric]
    rows = [["The panel", with_ends(own), NO_VALUE]]
    for baseline in baselines:
        title = _baseline_title(baseline, material.noun)
        rows.append([title, with_ends(baseline.estimate), with_ends(baseline.difference)])
    return Table(
        f"The panel and simpler models, in {where_validated(material)}",
        ["Model", capitalised(metric_title(own)), "The panel's lead"],
        rows,
        "Brackets give 95% intervals. The lead is the panel's score less the model's, paired by sample.",
    )


def _added_value(material: Material) -> list[str]:
    names = list(material.panel.covariates)
    alone = material.analysis.covariates_alone
    gain = material.analysis.added_by_features
    if clinic := material.result.evidence.clinic:
        names = [column.name for column in clinic.columns]
        alone = clinic.baseline.estimate
        gain = clinic.gain
    if alone is None or gain is None:
        return []
    alone_with = quoted(names) if len(names) <= MOST_NAMED else f"the {len(names)} clinical columns"
    differs = gain.low > 0 or gain.high < 0
    judgement = "which differs from zero" if differs else "which cannot be distinguished from zero"
    return [
        f"With {alone_with} alone, the {metric_title(alone)} was {with_interval(alone)}.",
        f"Adding the panel changed it by {with_interval(gain)}, {judgement}.",
    ]
