"""The recommended search and the intervals, in enough detail for a reader to compute them."""

from fslib.catalogue import SEARCHES, references
from fslib.evaluation.scoring import batches, paired
from fslib.models.ridge_logistic import CLIP, RARITY
from fslib.outcomes.classes import LEAST_PROBABILITY
from fslib.outcomes.intervals import DRAWS, NESTED
from fslib.outcomes.recalibration import LEAST_SLOPE
from fslib.outcomes.survival.cox import SLIGHT_PENALTY
from fslib.report.blocks import Section
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.search.paths.least_angle import FACTOR_SHARE, NEAR_COPY, RIDGE
from fslib.search.paths.stable import LARGEST
from fslib.search.problem import INNER_FOLDS
from fslib.selection.panels.rescaling import LIGHTER, OVER_SHRUNK, SLOPE_DEVIATION, STRONG

_TARGETS = {
    "classification": "y is 1 for the positive class and 0 for the other",
    "regression": "y is the outcome",
    "survival": "y holds the martingale residuals of a Cox model of the covariates, or of none",
}
_LOSSES = {
    "classification": f"its log loss, with no probability taken as less than {LEAST_PROBABILITY:g}",
    "regression": "its squared error",
    "survival": "its jackknife pseudo-value of 1 − C in its fold, to first order",
}
_CLIPPED = (
    "Each input is clipped and standardised again. A ridge penalty λ takes λ / 2 times the sum of the "
    "squared weights from the log likelihood"
)
_PENALTIES = {
    "classification": f"{_CLIPPED}. The intercept is not penalised.",
    "regression": (
        "A ridge penalty λ adds λ times the sum of the squared weights to the sum of squared errors."
    ),
    "survival": f"{_CLIPPED}, which is Cox's partial one. For a covariate, λ is {SLIGHT_PENALTY:g}.",
}
_SCORE_INTERVAL = (
    "The interval of an AUC A, from a cases and b controls, holds every θ for which |A − θ| ≤ 1.96 f √V. "
    "Here V = θ(1 − θ) / (ab) × [1 + ((a + b) / 2 − 1) × ((1 − θ) / (2 − θ) + θ / (1 + θ))], and a and b "
    "count patients."
)


def search_appendix(result: Result, bibliography: Bibliography) -> Section:
    section = Section("Appendix: the selection", 1, is_appendix=True)
    recipe = result.recipe
    if recipe.search != "stable" or recipe.own_panel:
        return section
    target = _TARGETS[result.data.task]
    if len(result.model.classes) > 2:
        target = "each class has its own y, which is 1 for that class and 0 for the others"
    steps = [
        f"Prepare the candidates as in Methods. Standardise each, clip it at ±{CLIP:g}, centre it again and "
        "scale it to length 1. These are the p columns of Z.",
        f"Make the target: {target}. Centre it and scale it to length 1.",
    ]
    if result.model.covariates or recipe.force:
        steps.append(
            "Treat the inputs that are always in the model as in step 1. Replace y and each column of Z by "
            "its least-squares residual on them, and scale the columns of Z to length 1 again."
        )
    if result.data.kind.damps_factors:
        steps.append(
            f"Damp the shared factors: multiply Z and y from the left by (I + ZZ′ / ({FACTOR_SHARE:g} "
            "p))^(−1/2), and scale the columns of Z to length 1 again."
        )
        if recipe.damps_as_uncut:
            steps[-1] += " Here p also counts any usable features that the cutoff dropped."
    is_rescaled = bool(result.analysis.selection.candidates[0].rechosen)
    copy = f"a column that correlates at {NEAR_COPY:g} or more with" if is_rescaled else "an exact copy of"
    path = (
        f"Run least-angle regression{bibliography.cite(references.EFRON)} with the correlations Z′y and the "
        f"Gram matrix {1 - RIDGE:g} Z′Z + {RIDGE:g} I. No column ever leaves, and {copy} one that "
        "has entered is passed over. Candidates join the panel in their order of entry."
    )
    if len(result.model.classes) > 2:
        path += (
            " The classes' paths take turns to add their next new column, in order of their greatest |Z′y|."
        )
    section.say(
        "These steps were applied to all the samples for the final panel, and to each training part alone."
    )
    steps += [path, _size(result), *(_last_steps(result) if is_rescaled else ())]
    for number, step in enumerate(steps, 1):
        section.say(f"{number}. {step}", style="step")
    return section.say(
        _PENALTIES[result.data.task] if recipe.model == SEARCHES["stable"].models[result.data.task] else ""
    )


def _last_steps(result: Result) -> list[str]:
    rescaling = (
        "Rescale. Centre each inner fold's held-out scores on their training mean, and regress the outcome "
        "on them by the model's own likelihood. The slope has a normal prior of mean 1 and SD "
        f"{SLOPE_DEVIATION:g}, and is at least {LEAST_SLOPE:g}. It multiplies the final weights, and the "
        "regression gives any intercept."
    )
    if result.model.covariates:
        rescaling += " The covariates' part of the score has a slope of its own."
        if result.data.kind.shrinks_rare_categories:
            rescaling += (
                f" A category of m samples takes a further penalty of {RARITY:g} / m on its own weight."
            )
    if result.recipe.model in LIGHTER:
        rescaling += (
            f" If the slope exceeds {OVER_SHRUNK:g} and the rescaled score's SD exceeds {STRONG:g}, do this "
            "again with the lighter penalty, unless that turns a weight's sign."
        )
    directions = (
        "Fit the model to the panel. While any weight's sign is opposite to that of its input's own "
        "association with the outcome, allowing for any covariates, replace the worst such input by the "
        "next on the path."
    )
    return [directions, rescaling]


def _size(result: Result) -> str:
    recipe = result.recipe
    if recipe.picked_size:
        return f"Take the first {recipe.picked_size}."
    rule = (
        "Take the size with the least mean loss. If a ranking retained at most a quarter of the features, "
        "take the smallest size within one standard error of that."
    )
    if recipe.max_features:
        rule = (
            "Take the largest size, unless a smaller one's loss is lower by more than two standard errors of "
            "their paired differences. In that case, take the size with the least mean loss."
        )
    return (
        f"Repeat the steps above in up to {INNER_FOLDS} inner folds, on the same candidates, and fit the "
        f"model of Methods to the first 1, 2, … {recipe.max_features or LARGEST} columns. A held-out "
        f"sample's loss is {_LOSSES[result.data.task]}. {rule}"
    )


def intervals_appendix(result: Result) -> Section:
    section = Section("Appendix: the intervals", 1, is_appendix=True)
    analysis = result.reported
    if analysis.evidence is None:
        return section
    section.say(
        "The training parts of a cross-validation overlap, and are smaller than the whole study. So each "
        f"standard error is multiplied by a factor f, which is {NESTED.worse:g} towards worse values and "
        f"{NESTED.better:g} towards better ones. These factors were set by simulation. In a test set or in "
        "one left-out cohort, f is 1."
    )
    {"classification": _add_classes, "regression": _add_numbers, "survival": _add_times}[result.data.task](
        section, result
    )
    if analysis.nested and "dependence" not in analysis.not_computed:
        _add_dependence(section, result)
    if result.baselines:
        section.say(
            "The standard error s of a difference between two models is from a Bayesian bootstrap of the n "
            f"patients ({paired.RESAMPLES} draws), with its variance averaged over the repeats and "
            f"({result.data.kind.refitting_error:g} / n)² added. With batches it is at least that of a "
            f"bootstrap of the batches. The interval runs from {paired.DOWNWARD_WIDENING:g} ts below the "
            f"difference to {paired.UPWARD_WIDENING:g} ts above it, for Student's t on n − 1 degrees of "
            "freedom, within what the two models' own intervals allow."
        )
    return section


def _score_interval() -> list[str]:
    return [
        _SCORE_INTERVAL,
        f"In cross-validation f is {NESTED.auc_better:g}, not {NESTED.better:g}, for θ above A. The upper "
        "limit u is then raised to Φ(g Φ⁻¹(u)), where Φ is the normal distribution function and g = 1 + "
        f"{NESTED.auc_growth - 1:.1f} × min(1, 200 / (a + b)).",
    ]


def _add_classes(section: Section, result: Result) -> None:
    several = (
        "With K classes, V is the mean over each against the rest, times 2 / K."
        if len(result.model.classes) > 2
        else ""
    )
    section.say(*_score_interval(), several)
    section.say(
        f"The limits of a measure of calls are quantiles of {DRAWS:,} draws of the table of calls. Each of "
        "its K rows is drawn from a Dirichlet distribution, whose parameters are its counts of patients "
        "divided by f², plus 1 / K on the diagonal and 1 / (K(K − 1)) elsewhere."
    )


def _add_numbers(section: Section, result: Result) -> None:
    section.say(
        "Let e be each sample's squared error, averaged over the repeats, and d its squared distance from "
        "the mean outcome, so that R² = 1 − mean(e) / mean(d). Sum e / mean(e) − d / mean(d) within each "
        "of the n patients. The root of the sum of their squares, divided by the number of samples, is s, "
        "or 1 / √n if that is more. The limits are 1 − (1 − R²) exp(± f t s), for Student's t on n − 2 "
        "degrees of freedom. The mean errors are treated alike, on a logarithmic scale, and the "
        "correlation by Fisher's z."
    )


def _add_times(section: Section, result: Result) -> None:
    section.say(*_score_interval())
    section.say(
        "A C-index or a time-dependent AUC takes that interval with a = b = 1 / (6W), rounded. W is its "
        "variance under random risks, (Σ dᵢ² + Σ w²) / (12 (Σ w)²), where w is the weight of each "
        "comparable pair and dᵢ is the weight of the pairs in which patient i failed first, less that of "
        "the others that hold i."
    )
    section.say(
        "A hazard ratio of held-out scores has a Wald interval, whose standard error is multiplied by f "
        "and by the root of the samples per patient. Curves have the delta method's interval, which is "
        "Greenwood's without competing events, on the log-log scale."
    )


def _add_dependence(section: Section, result: Result) -> None:
    if result.data.batches:
        word = result.data.batch_noun
        section.say(
            f"Each {word} weighs its share q of the samples. Let m be how far a figure moves when that "
            f"{word} is dropped, and J² = Σ ((1 − q) m)² / (1 − Σ q²). The distance D to each limit becomes "
            f"√(D² + ({batches.STANDARD_ERRORS:g} J)²). For an AUC, f is first multiplied by the root of "
            f"how many times its variance under random scores exceeds that of one {word} of all the samples."
        )
    if result.data.ordered:
        section.say(
            "In a series, f is multiplied by the root of the rows per independent row, by Bartlett's formula."
        )
