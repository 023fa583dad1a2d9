"""The recommended search and the intervals, in enough detail for a reader to compute them."""

from fslib.catalogue import SEARCHES, references
from fslib.evaluation.scoring import batches, paired
from fslib.models.ridge_logistic import CLIP, RARITY
from fslib.outcomes.intervals import NESTED
from fslib.outcomes.recalibration import LEAST_SLOPE
from fslib.report.blocks import Section
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.search.paths.least_angle import FACTOR_SHARE, NEAR_COPY, RIDGE
from fslib.search.paths.stable import LARGEST, SHARED_FROM
from fslib.search.problem import INNER_FOLDS
from fslib.selection.panels.rescaling import LIGHTER, OVER_SHRUNK, SLOPE_DEVIATION, STRONG


def search_appendix(result: Result, bibliography: Bibliography) -> Section:
    section = Section("Appendix: the selection", 1, is_appendix=True)
    recipe = result.recipe
    if recipe.search != "stable" or recipe.own_panel:
        return section
    target = result.wording.PATH_TARGET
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
    section.number([*steps, path, _size(result), *(_last_steps(result) if is_rescaled else ())])
    has_usual_model = recipe.model == SEARCHES["stable"].models[result.data.task]
    return section.say(result.wording.PENALTY if has_usual_model else "")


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
    candidates = "the same candidates"
    if recipe.shares_scaling:
        candidates += f" (which keep their scaling if they hold over {SHARED_FROM:,} values)"
    return (
        f"Repeat the steps above in up to {INNER_FOLDS} inner folds, on {candidates}, and fit the "
        f"model of Methods to the first 1, 2, … {recipe.max_features or LARGEST} columns. A held-out "
        f"sample's loss is {result.wording.LOSS}. {rule}"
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
    for paragraph in result.wording.intervals(result.model):
        section.say(paragraph)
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
