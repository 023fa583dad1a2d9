"""The panel that is chosen on all samples, with what it needs for new ones, and its test scores."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fslib.arrays import Mask
from fslib.catalogue.grid import EVALUATED
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import members_of, whole_layer
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.scales import Moments, standardised
from fslib.evaluation.cohorts.alignment import (
    OnScale,
    from_standardised,
    on_prepared,
    own_preparation,
    put_on_scale,
)
from fslib.evaluation.cohorts.reference_features import learn_scale
from fslib.evaluation.new_samples.placing import Adaptation, in_their_units
from fslib.evaluation.new_samples.prediction import known_outcomes, predict
from fslib.findings import OpenQuestions, question
from fslib.outcomes import metrics
from fslib.progress import Progress
from fslib.search.problem import Candidate
from fslib.selection.fit import Selection, fit
from fslib.selection.panels.fingerprints import take_fingerprints
from fslib.selection.panels.panel import Panel, PanelLayer, read_shares
from fslib.selection.panels.panel_layers import each_layer
from fslib.selection.panels.ranges import learn_ranges
from fslib.selection.panels.training import train_panel
from fslib.selection.recipe import Recipe
from fslib.selection.stages import allowed_features

AS_TEST_SET = Adaptation(is_test_set=True)


def final_selection(
    recipe: Recipe, data: Dataset, test: Dataset | None, searched: list[Candidate], progress: Progress
) -> Selection:
    selection = fit(recipe, data, progress, searched)
    selection = replace(selection, panel=_finished(selection, data, allowed_features(recipe, data)))
    if test is None:
        return selection
    lacking = [name for name in data.layer_names if name not in test.layer_names]
    if used := [name for name in _layers_of(selection.columns, data) if name in lacking]:
        without = {"never": [whole_layer(name) for name in lacking]}
        raise OpenQuestions([question("test.lacks_layers", without, layers=used)])
    place = (_placer_of_layers if data.layers else _placer)(selection.panel, data, test)
    known = known_outcomes(test, data.kind, data.model_classes)
    y = test.coded(data.model_classes)[known]
    names = dict.fromkeys([recipe.metric, *EVALUATED.get(data.task, ())])

    def tested(candidate: Candidate) -> Candidate:
        if set(_layers_of(candidate.features, data)) & set(lacking):
            return candidate
        placed = place(train_panel(recipe, data, [candidate]))
        found = placed.panel.answers(placed.data, data.model_classes).predictions[known]
        scores = {f"test_{name}": metrics.score_one(name, y, found) for name in names}
        return replace(candidate, details=candidate.details | scores)

    return replace(selection, candidates=tuple(map(tested, selection.candidates)))


def _layers_of(columns: Sequence[int], data: Dataset) -> list[str]:
    return [name for name, members in data.members.items() if np.isin(columns, members.columns).any()]


def _finished(selection: Selection, data: Dataset, allowed: Mask) -> Panel:
    panel = selection.panel
    marked = list(selection.columns)
    if panel.ratios is None and not data.text:
        panel = replace(
            panel, ranges=learn_ranges(panel.inputs(data), len(marked), data.kind.groups(data.truth))
        )
    if data.layers:
        layers = {name: _layer(panel, data, name, selection.columns, allowed) for name in data.layer_names}
        panel = replace(panel, layers=layers)
    else:
        scale = None if panel.ratios else learn_scale(data, panel.preparation, selection.columns, allowed)
        panel = replace(panel, scale=scale, library=_with_library(panel.preparation, data).library)
        if scale and scale.aligned:  # Only these can be aligned in a new file, and so be recognised there.
            marked += np.flatnonzero(np.isin(data.features, scale.reference_features)).tolist()
    return replace(
        panel,
        fingerprints=take_fingerprints(data, marked),
        genes=tuple(data.genes.members[j] for j in selection.columns),
        species=data.genes.species,
        class_order=data.class_order,
    )


def _layer(panel: Panel, data: Dataset, name: str, chosen: Sequence[int], allowed: Mask) -> PanelLayer:
    columns = data.members[name].columns
    own = np.searchsorted(columns, [j for j in chosen if j in columns]).tolist()
    layer = data.layer(name)
    if not own:  # Its names are kept, so that its file is not taken for another layer's.
        return PanelLayer(LearntPreparation(), layer.features)
    learnt = panel.layers[name].preparation
    scale = None if panel.ratios else learn_scale(layer, learnt, own, allowed[columns])
    return PanelLayer(
        _with_library(learnt, layer), layer.features, layer.genes.species, layer.quantity, scale
    )


def _with_library(learnt: LearntPreparation, data: Dataset) -> LearntPreparation:
    return replace(learnt, library=read_shares(data)) if learnt.transform == "log_cpm" else learnt


def _placer(final: Panel, data: Dataset, test: Dataset) -> Callable[[Panel], OnScale]:
    """Puts the test set on any panel's scale in the way that it is put on the final panel's."""
    aligned = None
    if put_on_scale(final, test).done != "nothing":
        aligned = standardised(own_preparation(final, test)[0])

    def place(panel: Panel) -> OnScale:
        panel = in_their_units(replace(panel, library=final.library, scale=final.scale), test, AS_TEST_SET)
        return OnScale(panel, test) if aligned is None else from_standardised(panel, aligned)

    return place


def _placer_of_layers(final: Panel, data: Dataset, test: Dataset) -> Callable[[Panel], OnScale]:
    """The same with several layers, of which only some may have been rescaled."""
    placed = predict(final, test, AS_TEST_SET).placed
    rescaled = {}
    for name, part in test.each_layer():
        if name in placed.rescaled_layers:
            rescaled[name] = standardised(own_preparation(each_layer(final)[name], part)[0]).values

    def place(panel: Panel) -> OnScale:
        columns = panel.columns_in(test)
        values = panel.preparation.apply(test, columns).values.copy()
        training = Moments.of(panel.preparation.apply(data, panel.columns_in(data)).values)
        for name, members in members_of(panel.features).items():
            if name in rescaled:
                own = rescaled[name][:, np.searchsorted(test.members[name].columns, columns[members.columns])]
                wanted = training.pick(members.columns)
                values[:, members.columns] = own * wanted.deviation + wanted.mean
        panel = replace(panel, ratios=placed.panel.ratios)
        return on_prepared(panel, replace(test.select(columns), values=values))

    return place
