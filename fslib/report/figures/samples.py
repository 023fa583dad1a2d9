"""The samples, before any selection."""

from dataclasses import replace

import numpy as np

from fslib.arrays import Floats
from fslib.dataset.dataset import Dataset
from fslib.dataset.layers import layer_of
from fslib.dataset.preparing import sizes
from fslib.dataset.preparing.encoder import Encoder
from fslib.dataset.preparing.learnt import prepared_alone
from fslib.dataset.preparing.normalisation import holds_logarithms, numeric_features
from fslib.dataset.preparing.preparation import Preparation, shares_one_unit
from fslib.report.kinds import wording_for
from fslib.report.plots import Axis, Plot, Series, by_group

MOST_POINTS = 2000
MOST_FEATURES = 2000
MOST_VALUES = 10_000_000


def thinned(data: Dataset, most: int = MOST_POINTS) -> Dataset:
    count = len(data.samples)
    if count <= most:
        return data
    return data.take(np.linspace(0, count - 1, most).astype(int))


def balance(data: Dataset) -> Plot:
    return wording_for(data.task).outcome_plot(data)


def principal_components(data: Dataset, preparation: Preparation, by_batch: bool = False) -> Plot:
    data = thinned(data)
    (x, y), shares = _components(data, preparation)
    if by_batch and data.batches:
        batches = np.array(data.batches)
        series = by_group(x, y, data.samples, {name: batches == name for name in sorted(set(data.batches))})
    elif data.outcome is None:
        series = [Series("", x, y, "dots", hover=data.samples)]
    else:
        series = wording_for(data.task).sample_dots(data, x, y)
    across, up = (Axis(f"Component {k} ({share:.0%} of the variance)") for k, share in enumerate(shares, 1))
    return Plot("Similar samples lie close together (PCA)", across, up, series)


def _components(data: Dataset, preparation: Preparation) -> tuple[Floats, Floats]:
    """Two principal components of the most variable features, standardised, and their shares of variance."""
    from sklearn.decomposition import PCA  # Late, since it is slow to import and no export needs it.

    step = 1 + len(data.samples) * len(data.features) // MOST_VALUES
    data = prepared_alone(data, preparation, np.arange(0, len(data.features), step))
    variances = np.ma.masked_invalid(data.values).var(axis=0).filled(0)
    data = data.select(np.argsort(-variances)[:MOST_FEATURES])
    scale = "none" if preparation.transform == "tf_idf" else "standard"
    _, encoded = Encoder.learn(data, Preparation(encode="ordinal", scale=scale))
    # Rows and a column of zeros give even one sample or one feature two components.
    padded = np.pad(encoded, ((0, 2), (0, 1)))
    pca = PCA(2, random_state=0)
    with np.errstate(invalid="ignore"):
        points = pca.fit_transform(padded)[:-2]
    return points.T, np.nan_to_num(pca.explained_variance_ratio_)


def before_and_after(data: Dataset, preparation: Preparation) -> list[Plot]:
    """The PCA by cohort: before alignment, and after it if there was any."""
    assert data.cohorts is not None
    stages = {"The cohorts, not aligned (PCA)": data}
    if data.cohorts.aligned:
        columns = np.arange(0, len(data.features), len(data.features) // MOST_FEATURES + 1)
        after = data.select(columns)
        values = after.values.copy()
        for scale in data.cohorts.scales:
            rows = np.array(data.batches) == scale.name
            values[rows] = values[rows] * scale.deviation[columns] + scale.mean[columns]
        before = replace(after, values=values, categories={})
        stages = {"Before alignment (PCA)": before, "After alignment (PCA)": after}
    return [
        replace(principal_components(one, preparation, True), title=title) for title, one in stages.items()
    ]


def one_feature(data: Dataset, column: int, preparation: Preparation) -> Plot:
    name = data.labels[column]
    data = thinned(prepared_alone(data, preparation, np.array([column])))
    sign = data.abundance_signs[0]
    up = Axis(_value_title(preparation.of(layer_of(data.features[0]))) if sign > 0 else "−Ct")
    if categories := data.categories.get(0):
        up = Axis("Category", ticks=dict(enumerate(categories)))
    return wording_for(data.task).feature_plot(data, data.values[:, 0] * sign, name, up)


def _value_title(preparation: Preparation) -> str:
    if preparation.transform == "tf_idf":
        return "TF-IDF"
    title = "Value" if preparation.normalise == "none" else "Normalised value"
    return f"{title} (log2)" if preparation.gives_logarithms else title


def totals_figures(data: Dataset, preparation: Preparation) -> list[Plot]:
    """The totals as measured and, if the preparation evens them out, afterwards. None for mixed units."""
    if data.layers:
        return [
            replace(plot, title=f"{plot.title}: {name}")
            for name, layer in data.each_layer()
            for plot in totals_figures(layer, preparation.of(name))
        ]
    if data.outcome is None or not (shares_one_unit(data) or preparation.normalise != "none") or data.text:
        return []
    data = thinned(data, min(MOST_POINTS, max(50, MOST_VALUES // len(data.features))))
    logarithms = preparation.transform == "none" and holds_logarithms(data)
    levels = {"as measured": _levels(data, logarithms)}
    if preparation.evens_out_samples:
        levels["after normalisation"] = _levels(_normalised(data, preparation, logarithms), logarithms)
    # One range for both, of some width, or levels that are equal but for rounding would look spread out.
    if logarithms:
        shown = np.concatenate(list(levels.values()))
        what, up = "mean", Axis("Mean value", (np.nanmin(shown) - 0.1, np.nanmax(shown) + 0.1))
    else:
        shown = np.concatenate([[1], *levels.values()])
        limits = (0.8 * np.nanmin(shown), 1.25 * np.nanmax(shown))
        what, up = "total", Axis("Total / median total", limits, is_log=True)
    draw = wording_for(data.task).values_plot
    return [draw(data, values, f"Each sample's {what}, {when}", up) for when, values in levels.items()]


def _levels(data: Dataset, logarithms: bool) -> Floats:
    """Each sample's mean of logarithms, or else its total against the median total."""
    if logarithms:
        return sizes.row_means(data.values, numeric_features(data))
    totals = sizes.positive(sizes.totals(data.values, numeric_features(data)))
    return totals / np.nanmedian(totals)


def _normalised(data: Dataset, preparation: Preparation, logarithms: bool) -> Dataset:
    """The data with the normalisation kept, and any logarithm that the preparation took undone."""
    prepared = prepared_alone(data, preparation)
    if logarithms or not preparation.gives_logarithms:
        return prepared
    added = 0 if preparation.normalise == "clr" else 1
    return replace(prepared, values=np.exp2(prepared.values) - added)
