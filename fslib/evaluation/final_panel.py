"""The panel that is chosen on all samples, with what it needs for new ones, and its test scores."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from fslib.arrays import Mask
from fslib.catalogue.grid import EVALUATED
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import in_layer, whole_layer
from fslib.dataset.preparing.learnt import LearntPreparation
from fslib.dataset.preparing.scales import standardised
from fslib.evaluation.cohorts.alignment import (
    OnScale,
    from_standardised,
    joined,
    own_preparation,
    put_on_scale,
)
from fslib.evaluation.cohorts.reference_features import learn_scale
from fslib.evaluation.new_samples.placing import Adaptation, in_their_units
from fslib.evaluation.new_samples.prediction import known_outcomes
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
    place = _placer(selection.panel, test)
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


def _placer(final: Panel, test: Dataset) -> Callable[[Panel], OnScale]:
    """Puts each layer of the test set on any panel's scale in the way that it is put on the final panel's."""
    tables = dict(test.each_layer())
    finished = each_layer(final)
    aligned = {}
    for name, part in finished.items():
        with in_layer(name):
            if put_on_scale(part, tables[name]).done != "nothing":
                aligned[name] = standardised(own_preparation(part, tables[name])[0])

    def place(name: str, part: Panel) -> OnScale:
        like = finished.get(name, part)
        part = in_their_units(
            replace(part, library=like.library, scale=like.scale), tables[name], AS_TEST_SET
        )
        return from_standardised(part, aligned[name]) if name in aligned else OnScale(part, tables[name])

    return lambda panel: joined(panel, {name: place(name, part) for name, part in each_layer(panel).items()})
