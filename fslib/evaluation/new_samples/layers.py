"""Which of a study's layers each new file holds. Its name and its place may differ from training."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from fslib.arrays import Ints
from fslib.dataset.layers import Layer, layer_of, own_name
from fslib.errors import InputError, listed
from fslib.genes.matching import match_features
from fslib.reading.features.layers import columns_by_layer, in_layers, layer_names, without_layers
from fslib.reading.in_memory import Input
from fslib.reading.table import LAYER, Table

Names = Mapping[str, Sequence[str]]  # of each layer's features
MOSTLY = 0.8


def in_training_layers(table: Table, file: str, known: Names, needed: Collection[str]) -> Table:
    """The table with each feature in the layer that it had in training.

    Args:
        file: The name of the table's file, if there is only one.
        known: The features of each layer in training. Empty if there was one table.
        needed: Those that must be found, each under its layer's name.
    """
    data = table.data
    if not known:
        return replace(table, data=without_layers(data), layers=())
    table = table if table.layers else in_layers(table, layer_names([file]) * len(data.features))
    assigned = _assigned(table, known, needed)
    cells = [""] * len(data.features)
    features = list(data.features)
    sources: dict[str, Layer] = {}
    for source, columns, layers in assigned:
        for j, layer in zip(columns, layers, strict=True):
            cells[j] = layer
            features[j] = features[j].removeprefix(f"{layer}:")
            if sources.setdefault(layer, source) != source:
                raise InputError(
                    f'Both "{sources[layer].name}" and "{source.name}" seem to hold the layer "{layer}". '
                    "Give one file for each layer, and name it after that layer."
                )
    as_text = {name: text for name, text in table.features_as_text.items() if name in features}
    table = replace(table, data=replace(table.data, features=tuple(features)), features_as_text=as_text)
    return in_layers(table, cells, sources)


def needed_files(table: Table, files: Sequence[Input], known: Names, needed: Collection[str]) -> list[Input]:
    """The files of the needed layers, if joining the others would lose samples. Otherwise none."""
    if not (known and table.layers and any(one.id == "unmatched_samples" for one in table.data.findings)):
        return []
    wanted = set(map(layer_of, needed))
    useful = {source.name for source, _, layers in _assigned(table, known, needed) if wanted & set(layers)}
    names = layer_names([file.name for file in files])
    return [file for file, name in zip(files, names, strict=True) if name in useful]


def _assigned(table: Table, known: Names, needed: Collection[str]) -> list[tuple[Layer, Ints, list[str]]]:
    """Each file, its columns and their layers. One that is in doubt may hold the only layer that is left."""
    assert table.data.annotation is not None
    sources = {layer.name: layer for layer in table.layers}
    waiting = [(sources[table.data.annotation[LAYER][own[0]]], own) for own in columns_by_layer(table)]
    assigned: list[tuple[Layer, Ints, list[str]]] = []
    while waiting:
        taken = {layer for _, _, layers in assigned for layer in layers}
        doubts = []
        for source, columns in list(waiting):
            names = [table.data.features[j] for j in columns]
            try:
                assigned.append((source, columns, _layers_of(names, source.name, known, needed, taken)))
            except InputError as error:
                doubts.append(error)
        if len(doubts) == len(waiting):
            raise doubts[0]
        waiting = [one for one in waiting if one[0] not in [source for source, _, _ in assigned]]
    return assigned


def _layers_of(
    names: list[str], file: str, known: Names, needed: Collection[str], taken: set[str]
) -> list[str]:
    """A name can belong to two layers, as a gene's and its protein's, so the file is judged as a whole."""
    headed = [layer_of(name) if layer_of(name) in known and own_name(name) else "" for name in names]
    wanted = defaultdict(list)
    for feature in needed:
        wanted[layer_of(feature)].append(own_name(feature))
    if any(headed):
        owners = _owners(wanted)
        return [layer or owners.get(name, file) for name, layer in zip(names, headed, strict=True)]
    if found := _by_own_names(names, file, known):
        return found
    if layer := _named_after(file, known):
        return [layer] * len(names)
    free = {layer: own for layer, own in known.items() if layer not in taken}
    return _by_own_names(names, file, wanted) or [_most_alike(names, file, free)] * len(names)


def _owners(layers: Names) -> dict[str, str]:
    """The layer of each name that only one has."""
    uses = Counter(name for names in layers.values() for name in set(names))
    return {name: layer for layer, names in layers.items() for name in names if uses[name] == 1}


def _by_own_names(names: list[str], file: str, layers: Names) -> list[str] | None:
    """Each name's layer, if most names tell theirs. In a file of several layers, the others are in none."""
    owners = _owners(layers)
    counts = Counter(owners[name] for name in names if name in owners)
    if counts.total() < MOSTLY * len(names):
        return None
    layer, count = counts.most_common(1)[0]
    holds_another = any(
        counts[other] > len(layers[other]) / 2 or counts[other] > (1 - MOSTLY) * count
        for other in counts.keys() - {layer}
    )
    if not holds_another:
        return [layer] * len(names)
    return [owners.get(name, f"{file} (no layer)") for name in names]


def _named_after(file: str, known: Names) -> str | None:
    """The only layer with a word of its own in the file's name, as ``train_mrna`` has in ``test_mrna``."""

    def words_in(name: str) -> list[str]:
        return re.findall(r"[^\W_]+", name.casefold())

    # Layers that were only numbered apart may come in another order.
    numbered = any(re.fullmatch(rf"{re.escape(file.rstrip('_0123456789'))}_\d+", layer) for layer in known)
    if file in known and not numbered:
        return file
    owners = _owners({layer: words_in(layer) for layer in known})
    found = {owners[word] for word in words_in(file) if word in owners and word.isalpha()}
    return found.pop() if len(found) == 1 else None


def _most_alike(names: list[str], file: str, known: Names) -> str:
    """The layer with much the same features, or with all of the file's, or with any of its genes."""
    shared = {layer: len(set(own) & set(names)) for layer, own in known.items()}
    alike = [layer for layer, count in shared.items() if 2 * count > len({*known[layer], *names})]
    alike = alike or [layer for layer, count in shared.items() if count == len(set(names))]
    if not any(shared.values()):
        shared = {
            layer: sum(bool(match.places) for match in match_features(own, names))
            for layer, own in known.items()
        }
    possible = alike or [layer for layer, count in shared.items() if count]
    if len(possible) > 1:
        raise InputError(
            f'By its features, "{file}" could be the layer {listed(possible, conjunction="or")}. Name the '
            f"file after its layer, or head each column as in {possible[0]}:{names[0]}."
        )
    return possible[0] if possible else file
