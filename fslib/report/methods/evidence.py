"""The methods' sentences on the validation, its measures, the baselines, and the tests of single features."""

from fslib.catalogue import references
from fslib.dataset.clinical import Role
from fslib.errors import counted, listed
from fslib.evaluation.baselines import LONGEST_LASSO
from fslib.evaluation.cohorts.left_out import AcrossCohorts
from fslib.evaluation.scoring.performance import HeldOutPredictions
from fslib.models.splitter import one_outcome_per_unit
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.report.sections.panel import one_at_a_time
from fslib.report.sentences import biology
from fslib.report.sentences.choices import PICKED_IN_METHODS, is_untouched
from fslib.report.sentences.preparation import about_layer
from fslib.report.sentences.review import alignment_sentences

_CHECKED_FOR = {
    "patients": "repeated patients",
    "batch": "batch effects",
    "total_signal": "differences in the samples' totals",
    "missingness": "informative missing values",
    "confounder": "clinical confounders",
    "subgroups": "weaker performance in subgroups",
}


def validation(result: Result, bibliography: Bibliography) -> list[str]:
    analysis = result.analysis
    sentences = []
    if analysis.nested:
        sentences += _cross_validation(result, analysis.nested, bibliography)
    if analysis.test:
        sentences += [_test_set(result, analysis.test), *alignment_sentences(result)[:1]]
    if analysis.evidence is None:
        sentences.append("The panel was not validated.")
    if result.recipe.picked:
        sentences.append(PICKED_IN_METHODS)
    if analysis.stability is not None:
        sentences.append(_stability(result, bibliography))
    if analysis.permutations:
        permutations = counted(len(analysis.permutations.scores), "permutation")
        sentences.append(f"The whole procedure was repeated on {permutations} of the outcome.")
    if analysis.random_panels:
        panels = counted(len(analysis.random_panels.scores), "random panel")
        sentences.append(f"The same folds were used to score {panels} of the same size.")
    if result.reported.evidence:
        sentences.append("The appendix defines the intervals.")
    return sentences


def measures(result: Result, bibliography: Bibliography) -> list[str]:
    analysis = result.analysis
    if analysis.evidence is None:
        return []
    sentences = result.wording.measures(analysis, bibliography.cite)
    if result.assessment is None:
        return sentences
    sentences.append("Calibration was summarised by its slope and intercept, from held-out predictions.")
    if result.assessment.net_benefit(analysis.evidence.folds):
        citation = bibliography.cite(references.VICKERS)
        sentences.append(f"Net benefit was assessed by a decision curve{citation}.")
    return sentences


def baselines_and_checks(result: Result, bibliography: Bibliography) -> list[str]:
    sentences = []
    if result.analysis.baselines:
        sentences.append(_baselines(result, bibliography))
    if clinic := result.evidence.clinic:
        names = listed((column.label for column in clinic.columns), len(clinic.columns))
        sentences.append(f"A clinical model of {names} was validated on the panel's folds.")
        if not all(column.known.all() for column in clinic.columns):
            fill = "median" if result.recipe.preparation.impute == "median" else "minimum"
            sentences.append(f"Its missing values took the training {fill}, or the commonest category.")
    if result.analysis.baselines:
        sentences.append("Intervals of paired differences were based on a Bayesian bootstrap.")
    done = {item.id for item in result.review if item.status != "not_checked"}
    if checked := [fault for name, fault in _CHECKED_FOR.items() if name in done]:
        sentences.append(f"The result was checked for {listed(checked)}.")
    return sentences


def single_features(result: Result, bibliography: Bibliography) -> list[str]:
    data = result.data
    noun = result.noun
    test = result.wording.feature_test(result.analysis, bibliography.cite)
    sentences = [f"We also tested {one_at_a_time(result, 'each')}, by {test}."]
    if data.groups and one_outcome_per_unit(data):
        sentences.append("A patient's samples were averaged first.")
    elif data.groups and not data.ordered:
        sentences.append("Samples were compared within patients.")
    if result.recipe.test_share:
        sentences.append("The test set was not used.")
    for name, layer in data.each_layer():
        if layer.falls_with_abundance:
            sentences.append(
                about_layer(name, "Directions and effects are those of −Ct, which rises with abundance.")
            )
    citation = bibliography.cite(references.BENJAMINI)
    return [
        *sentences,
        f"The effect size is {data.kind.effect_size}.",
        f"The false discovery rate (FDR){citation} was taken over all the {noun}s that could be chosen.",
    ]


def gene_sets(result: Result, bibliography: Bibliography) -> list[str]:
    if result.enrichment is None:
        return []
    sentences = [biology.method(result.enrichment, result.data)]
    if credit := biology.credit(result.data):
        sentences += [credit, f"MSigDB is described elsewhere{bibliography.cite(references.LIBERZON)}."]
    return sentences


def _cross_validation(result: Result, nested: HeldOutPredictions, bibliography: Bibliography) -> list[str]:
    data = result.data
    steps = ["preparation", "selection", "fitting"]
    if result.data.cohorts and result.data.cohorts.prepared:
        steps[0] = "further preparation"
    if result.recipe.own_panel:
        steps.remove("selection")
        method = "cross-validation"
    else:
        method = f"nested cross-validation{bibliography.cite(references.VARMA)}"
    sentences = [
        f"Performance was estimated by {method}, with {_folds(result, nested)}.",
        f"All {listed(steps)} were redone in each training part, and the model was scored on the "
        "other samples.",
    ]
    if data.groups and data.ordered:
        sentences.append("Rows of one moment were kept together.")
    elif data.groups:
        sentences.append("No patient had samples on both sides of a split.")
    if any(finding.id in ("duplicate_samples", "near_identical") for finding in data.findings):
        sentences.append("Samples with the same or nearly the same measurements were kept together too.")
    if across := result.analysis.cohorts:
        return sentences + _across_cohorts(across, bibliography)
    sentences.append("The 95% intervals were widened for the overlap of the training parts.")
    if "dependence" in result.analysis.not_computed:
        return sentences
    if data.batches:
        sentences.append(
            "Each batch weighed by its number of samples, and the intervals were widened further by a "
            "jackknife over the batches."
        )
    if data.ordered:
        sentences.append(
            "They also allowed for the autocorrelation of the outcome and the predictions, by Bartlett's "
            "formula."
        )
    return sentences


def _across_cohorts(across: AcrossCohorts, bibliography: Bibliography) -> list[str]:
    pooling = "With two cohorts, each one's estimate is given, and no random-effects summary."
    if across.summary:
        pooling = (
            f"The cohorts' estimates were pooled on {across.summary.scale}, by a random-effects model "
            f"(REML), with a Hartung-Knapp interval{bibliography.cite(references.KNAPP)} that is never "
            "narrower than the ordinary one."
        )
    return [
        "Each cohort has its own 95% interval.",
        pooling,
        "For other figures over all cohorts, each weighed by its number of samples, and the interval was "
        "widened for the overlap of the training parts and by a jackknife over the cohorts.",
    ]


def _folds(result: Result, nested: HeldOutPredictions) -> str:
    if result.data.cohorts:
        return f"each of {len(nested.folds)} cohorts left out in turn"
    if result.data.batches:
        declared = [one.label for one in result.evidence.columns(Role.BATCH) if one.declared]
        column = f' ("{declared[0]}")' if declared else ""
        return f"each of {len(nested.folds)} batches{column} left out in turn"
    if result.data.ordered:
        return f"{len(nested.folds)} contiguous folds"
    repeats = 1 + nested.folds[-1].repeat
    folds = f"{len(nested.folds) // repeats} stratified folds"
    if repeats == 1:
        return folds
    return f"{repeats} repeats of {folds}"


def _test_set(result: Result, test: HeldOutPredictions) -> str:
    source = "held out beforehand" if result.recipe.test_share else "from a separate file"
    sentence = f"The final model was tested on {counted(len(test.samples), 'sample')} {source}"
    if is_untouched(result):
        return f"{sentence}, which influenced no choice."
    return f"{sentence}."


def _stability(result: Result, bibliography: Bibliography) -> str:
    sentence = (
        f"Stability is Nogueira's index{bibliography.cite(references.NOGUEIRA)} over panels that were each "
        "chosen on about 80% of the samples"
    )
    if result.analysis.shuffled_stability is None:
        return f"{sentence}."
    return f"{sentence}, and was also measured with the outcome shuffled."


def _baselines(result: Result, bibliography: Bibliography) -> str:
    noun = result.noun
    most = result.recipe.max_features or len(result.model.features)
    if most > LONGEST_LASSO:
        size = f"up to {LONGEST_LASSO} {noun}s"
    elif result.recipe.max_features:
        size = f"up to {counted(most, noun)}"
    else:
        size = "the panel's own size"
    covariates = ", each with the covariates" if result.model.covariates else ""
    candidates = "all the candidates"
    if result.recipe.own_panel or "allowed" in result.analysis.not_computed:
        candidates = "the whole profile"
    return (
        f"On the same folds, and with every choice made inside them, the panel was compared with the best "
        f"single {noun}, a lasso selection{bibliography.cite(references.TIBSHIRANI)} of {size}, and ridge "
        f"regression on {candidates}{covariates}."
    )
