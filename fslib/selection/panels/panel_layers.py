"""A panel of several layers, seen one layer at a time."""

from dataclasses import replace

import numpy as np

from fslib.arrays import Ints
from fslib.dataset.layers import members_of
from fslib.dataset.preparing.encoder import Encoder
from fslib.selection.panels.panel import Panel


def each_layer(panel: Panel) -> dict[str, Panel]:
    """The panel's features in each layer that it uses, as a panel of one table.

    Such a part can prepare and check samples, but not predict them. A panel of one table is its own part, and
    has a blank name.
    """
    if not panel.layers:
        return {"": panel}
    return {name: _part(panel, name) for name in members_of(panel.features)}


def _part(panel: Panel, name: str) -> Panel:
    places, features = members_of(panel.features)[name]
    layer = panel.layers[name]
    encoded = np.flatnonzero(np.isin(panel.encoder.owners, places))
    return replace(
        panel,
        features=features,
        copies=tuple(panel.copies[j] for j in places),
        covariates=(),
        encoder=_encoder_of(panel.encoder, places, encoded),
        members=(),
        typical=None if panel.typical is None else panel.typical[:, encoded],
        ranges=None if panel.ranges is None else panel.ranges[:, places],
        genes=panel.genes and tuple(panel.genes[j] for j in places),
        fingerprints=None,
        transform=layer.preparation.transform,
        limits=panel.preparation.layers[name].limits,
        normaliser=layer.preparation.normaliser,
        library=layer.preparation.library,
        species=layer.species,
        quantity=layer.quantity,
        scale=layer.scale,
        layers={},
    )


def _encoder_of(encoder: Encoder, places: Ints, encoded: Ints) -> Encoder:
    return Encoder(
        fill=encoder.fill[places],
        categories={k: encoder.categories[j] for k, j in enumerate(places) if j in encoder.categories},
        owners=np.searchsorted(places, encoder.owners[encoded]),
        indicates=encoder.indicates[encoded],
        centre=encoder.centre[encoded],
        spread=encoder.spread[encoded],
        usual=None if encoder.usual is None else encoder.usual[:, encoded],
    )
