"""The methods' sentences on how the panel was chosen, and on its model."""

import re

from fslib.catalogue import MEASURES, METRICS, MODELS, RANKERS, SEARCHES, references
from fslib.catalogue.grid import Grid
from fslib.catalogue.tradeoff import CRITERIA, Tradeoff
from fslib.dataset.layers import WHOLE_LAYER
from fslib.errors import counted, listed, spoken
from fslib.evaluation.layers import searched_layers
from fslib.genes.sets import set_named
from fslib.models.ridge_logistic import CLIP
from fslib.report.methods.bibliography import Bibliography
from fslib.report.result import Result
from fslib.report.sentences.names import column_title
from fslib.report.sentences.preparation import prediction_needs
from fslib.search import ratios
from fslib.search.paths.layers import DISCOVERY_RATE
from fslib.search.paths.stable import LARGEST
from fslib.selection.curve import WIDE
from fslib.selection.cutoffs import FEWEST_RETAINED, PAPER_PERCENT, most_searched
from fslib.selection.panels.rescaling import LIGHTER
from fslib.selection.stages import allowed_features, find_features

MOST_NAMED = 30
_PATHS = ("stable", "lasso")  # searches that put the features in order, and then choose how many to take
_RANKER_VARIANTS = {"inf_fs": ", in the supervised form of its authors' code (version 4.0)"}
_COSTS = {"entropy": "entropy", "bytes": "compressed size", "table": "price"}
_CLIPPED = f"with inputs clipped at {CLIP:g} standard deviations"
_MODEL_NAMES = {
    "cautious_logistic": (f"logistic regression, {_CLIPPED} and a ridge penalty equal to their number"),
    "logistic": "logistic regression with a ridge penalty of 1",
    "ridge": "ridge regression with a penalty of 1",
    "linear": "least-squares regression",
}
_COX_DETAILS = f", {_CLIPPED}. The features' penalty was 50, or their number if that was more"


def selection(result: Result, bibliography: Bibliography) -> list[str]:
    recipe = result.recipe
    size = counted(len(result.analysis.selection.columns), result.noun)
    if recipe.own_panel:
        return [f"The panel of {size} was specified by the authors, and no search was made."]
    sentences = _lists(result)
    if recipe.max_features and len(recipe.force) >= recipe.max_features:
        return [*sentences, f"The limit of {recipe.max_features} left no room for others."]
    if result.data.cohorts:
        sentences.append("The selection used only the differences within cohorts.")
    sentences += [*_ranking(result, bibliography), *_across_layers(result)]
    if recipe.search in _PATHS:
        sentences += [_path(result, bibliography), _path_length(result)]
    elif recipe.search == "ratios":
        sentences += _pairing(result, bibliography)
    elif recipe.search != "none":
        sentences.append(_search(result, bibliography))
    elif recipe.max_features:
        sentences.append(f"The best ranked formed the panel, which could hold {recipe.max_features}.")
    else:
        sentences.append("All of these formed the panel.")
    if recipe.grid:
        sentences.append(_grid(recipe.grid))
    if recipe.tradeoff:
        sentences += _tradeoff(recipe.tradeoff)
    sentences += result.wording.selection(result.analysis)
    return [*sentences, "The appendix gives every step."] if recipe.search == "stable" else sentences


def model(result: Result, bibliography: Bibliography) -> list[str]:
    panel = result.model
    voters = [found.model for found in result.analysis.selection.candidates[: len(panel.members)]]
    if panel.ratios:
        sentences = [
            "The final model was a logistic regression on the mean log ratio of the pairs, with no "
            "normalisation or alignment."
        ]
    elif len(voters) == 1:
        sentences = [f"The final model was {_model_name(voters[0], bibliography)}."]
    else:
        names = listed((bibliography.name(MODELS[name]) for name in dict.fromkeys(voters)), MOST_NAMED)
        sentences = [
            f"The final model was the mean prediction of {len(voters)} of the best candidates ({names}), "
            f"each with its own {result.noun}s."
        ]
    if panel.covariates:
        sentences.append(f"It always included {listed(map(spoken, panel.covariates), MOST_NAMED)}.")
    if result.analysis.selection.candidates[0].rechosen:
        sentences.append(
            "Its score was then rescaled, by the slope that it showed in inner folds which each chose their "
            f"own {result.noun}s{bibliography.cite(references.PREVALIDATION)}."
        )
        if result.recipe.model in LIGHTER:
            sentences.append(
                "Where that showed a strong signal to be over-shrunk, the penalty was 5 in place of 50."
            )
    if result.recipe.test_share:
        sentences.append(
            f"It was fitted to the {len(result.evidence.data.samples):,} samples outside the test set."
        )
    else:
        sentences.append(f"It was fitted to all {len(result.evidence.data.samples):,} samples.")
    sentences += result.wording.methods(result.analysis)
    if needs := prediction_needs(panel):
        sentences.append(needs)
    return sentences


def _lists(result: Result) -> list[str]:
    recipe = result.recipe
    sentences = []
    if recipe.only:
        allowed = find_features(result.data, recipe.only)[0]
        sentences.append(f"The search was restricted to {counted(len(allowed), 'listed feature')}.")
    if sets := [name for name in map(set_named, recipe.only) if name]:
        sentences.append(f"The list was taken from {listed(sets)} (MSigDB 7.5.1).")
    if recipe.never:
        sentences.append(f"The search was not allowed to choose {_list_in_words(recipe.never)}.")
    if recipe.force:
        sentences.append(f"The panel always included {_list_in_words(recipe.force)}.")
    return sentences


def _list_in_words(names: tuple[str, ...]) -> str:
    if len(names) > MOST_NAMED:
        return f"a list of {len(names):,} names, which recipe.json gives"
    spelled = (set_named(name) or re.sub(f"^{WHOLE_LAYER}:", "the layer ", name) for name in names)
    return listed(spelled, MOST_NAMED)


def _ranking(result: Result, bibliography: Bibliography) -> list[str]:
    recipe = result.recipe
    chosen = result.analysis.selection
    retained = counted(chosen.retained, result.noun)
    is_uncut = chosen.retained + len(chosen.columns) < most_searched(len(result.evidence.data.samples))
    if (
        recipe.search in (*_PATHS, "ratios")
        and recipe.ranker == "f_statistic"
        and recipe.keep == "all"
        and is_uncut
    ):
        return [f"The search could choose among {retained}."]
    ranker = bibliography.name(RANKERS[recipe.ranker]) + _RANKER_VARIANTS.get(recipe.ranker, "")
    if recipe.ranker == "ufs":
        measures = [bibliography.name(MEASURES[name]) for name in recipe.measures]
        ranker = f"the {ranker} of {listed(measures, MOST_NAMED)}"
    return [f"The {result.noun}s were ranked by {ranker}.", f"{_cutoff(result)} retained {retained}."]


def _across_layers(result: Result) -> list[str]:
    if len(searched_layers(result.recipe, result.evidence.data)) < 2:
        return []
    sentences = [
        "Each layer was ranked on its own, and the lists were merged by the false discovery rate of each "
        "place within its layer (F test)."
    ]
    if result.recipe.search in _PATHS:
        sentences.append(
            "The search then took all the retained features of the layer with the lowest such rate, and "
            f"those of the others that passed a rate of {DISCOVERY_RATE:.0%}."
        )
    return sentences


def _cutoff(result: Result) -> str:
    recipe = result.recipe
    if recipe.keep == "auto":
        return _default_cutoff(result)
    if recipe.keep == "informative":
        return "A threshold on their score, where enough of them passed it,"
    if recipe.keep not in ("all", "suggested"):
        return f"A cutoff at the best {recipe.keep}, the same in every fold,"
    is_short = recipe.search != "none" and result.analysis.selection.retained < WIDE
    if recipe.keep == "all" or is_short:
        return "This step"
    curve = f"A cutoff taken from a cross-validated curve of {METRICS[recipe.curve_metric].title}"
    if recipe.search == "none":
        return curve
    return f"{curve}, but of no fewer than {WIDE},"


def _default_cutoff(result: Result) -> str:
    total = allowed_features(result.recipe, result.data).sum()
    share = total * PAPER_PERCENT / 100
    most = most_searched(len(result.evidence.data.samples))
    if total <= FEWEST_RETAINED:
        return f"No cutoff is applied to {FEWEST_RETAINED} or fewer, so this step"
    if share < FEWEST_RETAINED:
        return f"A cutoff at the best {FEWEST_RETAINED}, set beforehand,"
    if share > most:
        return "A cutoff at as many of the best as hold ten million values, or 1,000 if that is more,"
    return f"A cutoff at the best {PAPER_PERCENT}%, set beforehand,"


def _pairing(result: Result, bibliography: Bibliography) -> list[str]:
    noun = result.noun
    sentences = [
        f"The panel was made of pairs{bibliography.cite(references.TAN)}, on base-2 logarithms.",
        f"A {noun}'s change was the difference of its means in cases and controls, after each sample's "
        "median was subtracted, divided by the sum of its pooled standard deviation and the median of "
        "those.",
        f"The first of a pair came from the {ratios.CHANGING} that rose most, and the second from the "
        f"{ratios.CHANGING} that fell most. Either could be one of the {ratios.FLAT} that changed least.",
        "A pair scored the share of the cases in which the first was the higher, less that share of the "
        f"controls. To that were added {ratios.PARTING:g} times the gap between their changes, and "
        f"{ratios.MARGIN:g} times the smaller of the first's lead in the cases and the second's in the "
        "controls, in mean ranks from 0 to 1 within each sample.",
    ]
    if result.data.batches:
        sentences.append(
            f"Each {result.data.batch_noun} was scored on its own, and weighed as the size of its smaller "
            f"class, up to {ratios.FULL_WEIGHT}."
        )
    if len(result.model.classes) > 2:
        sentences.append("The classes took turns to choose a pair, each against the rest.")
    return [
        *sentences,
        f"The best pairs that shared no {noun} were taken, {len(result.columns) // 2} in all.",
    ]


def _path(result: Result, bibliography: Bibliography) -> str:
    if result.recipe.search == "lasso":
        sentence = "They were ordered as they entered the least-squares lasso"
        sentence += bibliography.cite(references.TIBSHIRANI)
    else:
        sentence = "They were ordered as they entered a least-angle path"
        sentence += f"{bibliography.cite(references.EFRON)} with a ridge term"
        if result.model.kind.damps_factors:
            sentence += ", after the strongest factors that they share had been damped"
    if result.model.covariates:
        sentence += ", allowing for the covariates"
    return f"{sentence}."


def _path_length(result: Result) -> str:
    recipe = result.recipe
    if recipe.picked_size:
        return f"The panel's size was fixed at {recipe.picked_size}."
    if recipe.max_features:
        return (
            f"The panel took the first of them up to a size of {recipe.max_features}, unless inner "
            "cross-validation found a smaller one better by two standard errors."
        )
    return f"Inner cross-validation chose how many to take, up to {LARGEST}."


def _search(result: Result, bibliography: Bibliography) -> str:
    recipe = result.recipe
    search = SEARCHES[recipe.search]
    sentence = f"The panel was chosen by the method “{search.title}”{bibliography.cite(search.citation)}"
    if not (recipe.grid or recipe.tradeoff):
        sentence += f", which judged subsets by their {METRICS[recipe.metric].title} in inner resampling"
    if recipe.picked_size:
        return f"{sentence}, with its size fixed at {recipe.picked_size}."
    if recipe.max_features:
        return f"{sentence}, with at most {counted(recipe.max_features, result.noun)}."
    return f"{sentence}."


def _grid(grid: Grid) -> str:
    models = listed((MODELS[name].title for name in grid.models), 40)
    criteria = listed((METRICS[name].title for name in grid.criteria), MOST_NAMED)
    modes = listed(mode.upper() for mode in grid.modes)
    return (
        f"It crossed the models ({models}) with the criteria ({criteria}) and the stepwise modes ({modes}), "
        f"and ordered the results by “{column_title(grid.winner)}”."
    )


def _tradeoff(sweep: Tradeoff) -> list[str]:
    criteria = listed(f"“{CRITERIA[name].title}”" for name in sweep.criteria)
    sentence = f"It judged subsets by {criteria}, with fslib's definitions and not the paper's"
    if any(sweep.omegas):
        weights = listed((f"{omega:g}" for omega in sweep.omegas), 12)
        sentence += f", and penalised each feature's {_COSTS[sweep.cost]} with ω = {weights}"
    if sweep.budget is None:
        return [f"{sentence}."]
    return [f"{sentence}.", f"The budget was {sweep.budget:,.10g}."]


def _model_name(name: str, bibliography: Bibliography) -> str:
    if name == "cox":
        return bibliography.name(MODELS[name]) + _COX_DETAILS
    return _MODEL_NAMES.get(name) or bibliography.name(MODELS[name])
