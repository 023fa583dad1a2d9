"""Which gene sets are over-represented among the genes that follow the outcome."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd
from scipy import sparse

from fslib.arrays import Floats, Ints, Mask
from fslib.dataset.dataset import Dataset
from fslib.evaluation.features.gene_statistics import differing
from fslib.genes.enrichment import over_representation
from fslib.genes.finding import find
from fslib.genes.sets import Collection, GeneSet, shipped_membership, shipped_sets
from fslib.models.splitter import one_outcome_per_unit, shuffled_rows, units
from fslib.rank.columns import filled

SHUFFLES = 199
SMALLEST_SET = 5  # measured genes, in a shipped set
LARGEST_SET = 500
SMALLEST_BACKGROUND = 50
SHORTEST_LIST = 20  # of genes that differ; with fewer, the top of the ranking is tested
TOP_LIST = 200
TOP_SHARE = 0.1
LONGEST_LIST = 500
LONGEST_SHARE = 0.25


@dataclass(frozen=True, eq=False)
class Enrichment:
    table: pd.DataFrame  # as `over_representation` gives it, and `panel_genes`
    background: int
    listed: int
    all_differ: bool  # every listed gene passes the FDR, as it does unless too few do


@dataclass(frozen=True, eq=False)
class _Background:
    """The measured genes. In a table of other things, each feature counts as one."""

    names: list[str]
    columns: Ints  # their features, in ascending order
    owners: Ints  # the place in `names` of each of those features

    def best(self, scores: Floats) -> Floats:
        """A row for each gene, with the highest score among its features' rows."""
        order = np.argsort(self.owners, kind="stable")
        starts = np.searchsorted(self.owners[order], np.arange(len(self.names)))
        return np.maximum.reduceat(scores[order], starts)


def can_test(data: Dataset, measured: Mask, own_sets: Sequence[GeneSet]) -> bool:
    """Whether there are sets to test, and enough genes to test them against."""
    if data.text or not (data.genes.species or own_sets):
        return False
    return len(_background(data, measured).names) >= SMALLEST_BACKGROUND


def enrichment(
    data: Dataset,
    measured: Mask,
    statistics: pd.DataFrame,
    panel: Sequence[int],
    own_sets: Sequence[GeneSet] = (),
) -> Enrichment | None:
    """Test the shipped sets and the user's own. None if no set can be tested.

    data: transformed.
    measured: the features that vary and were detected, whose genes are the background.
    statistics: of each feature against the outcome, from `gene_statistics`.
    panel: the chosen features, whose place in each set is reported.
    own_sets: their members may have any kind of name.
    """
    if not can_test(data, measured, own_sets):
        return None
    background = _background(data, measured)
    sets = _testable_sets(data, background, own_sets)
    if not sets.names:
        return None
    p_values = statistics["p_value"].fillna(1.0).to_numpy()
    passing = len(np.unique(background.owners[differing(statistics).to_numpy()[background.columns]]))
    length = _list_length(passing, len(background.names))
    listed = np.argsort(-background.best(-p_values[background.columns]), kind="stable")[:length]
    shuffled = background.best(_shuffled_scores(data, background.columns))
    shuffled_lists = np.argpartition(-shuffled.T, length - 1, axis=1)[:, :length]

    table = over_representation(sets, background.names, listed, shuffled_lists)
    chosen = np.unique(background.owners[np.isin(background.columns, panel)])
    holds = sets.holds[:, chosen].toarray() > 0
    chosen_names = [background.names[i] for i in chosen]
    table["panel_genes"] = ["; ".join(compress(chosen_names, holds[i])) for i in table.index]
    return Enrichment(table.reset_index(drop=True), len(background.names), length, length <= passing)


def _list_length(passing: int, background: int) -> int:
    """A list that holds much of the background says little, and a short one has no power."""
    if passing < SHORTEST_LIST:
        return min(TOP_LIST, round(TOP_SHARE * background))
    return min(passing, LONGEST_LIST, round(LONGEST_SHARE * background))


def _background(data: Dataset, measured: Mask) -> _Background:
    names = np.array(data.genes.leading, object)
    if data.genes.species is None:
        names = np.where(names == "", np.array(data.features, object), names)
    counted = measured & (names != "")
    counted[list(data.categories)] = False
    owners, distinct = pd.factorize(names[counted], sort=True)
    return _Background(distinct.tolist(), np.flatnonzero(counted), owners)


def _testable_sets(data: Dataset, background: _Background, own_sets: Sequence[GeneSet]) -> Collection:
    names = [gene_set.name for gene_set in own_sets]
    titles = list(names)
    sources = [gene_set.source for gene_set in own_sets]
    holds = _own_membership(data, background, own_sets)
    testable = holds.sum(axis=1) > 0
    if data.genes.species:
        shipped = shipped_sets()
        names += shipped.names
        titles += shipped.titles
        sources += shipped.sources
        members = shipped_membership(background.names, data.genes.species)
        sizes = members.sum(axis=1)
        testable = np.concatenate([testable, (sizes >= SMALLEST_SET) & (sizes <= LARGEST_SET)])
        holds = sparse.vstack([holds, members], format="csr")
    return Collection(
        names=list(compress(names, testable)),
        titles=list(compress(titles, testable)),
        sources=list(compress(sources, testable)),
        holds=holds[np.flatnonzero(testable)],
    )


def _own_membership(data: Dataset, background: _Background, own_sets: Sequence[GeneSet]) -> sparse.csr_array:
    shape = (len(own_sets), len(background.names))
    if not own_sets:
        return sparse.csr_array(shape, dtype=np.int32)
    features = find({name for gene_set in own_sets for name in gene_set.genes}, data.genes)
    owner_of = dict(zip(background.columns.tolist(), background.owners.tolist(), strict=True))
    rows: list[int] = []
    columns: list[int] = []
    for row, gene_set in enumerate(own_sets):
        members = {owner_of[j] for name in gene_set.genes for j in features[name] if j in owner_of}
        rows += [row] * len(members)
        columns += members
    return sparse.csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape)


def _shuffled_scores(data: Dataset, columns: Ints) -> Floats:
    """features × shuffles: the squared correlation with a shuffled outcome, which ranks as a test does.

    The samples keep their values, so genes stay as correlated with each other as they were measured.
    """
    rng = np.random.default_rng(0)
    y = data.coded(data.model_classes)
    nuisance = np.zeros((len(y), 0))
    targets = data.kind.path_targets(y, data.kind.outputs(y), nuisance)
    blocks = _blocks(data)
    shuffles = [_standardised(targets[_shuffle(data, blocks, rng)], blocks) for _ in range(SHUFFLES)]
    shuffled = np.hstack(shuffles).astype(np.float32)
    scores = []
    for part in data.blocks(columns):
        correlations = _standardised(filled(part), blocks).T.astype(np.float32) @ shuffled
        scores.append((correlations**2).reshape(len(part.features), SHUFFLES, -1).sum(axis=2))
    return np.vstack(scores)


def _shuffle(data: Dataset, blocks: Ints, rng: np.random.Generator) -> Ints:
    if data.groups or data.ordered:
        return shuffled_rows(data, rng)
    # The same within each batch, and many times faster.
    donors = np.empty(len(blocks), int)
    donors[np.argsort(blocks, kind="stable")] = np.lexsort((rng.random(len(blocks)), blocks))
    return donors


def _blocks(data: Dataset) -> Ints:
    """Samples are compared within a batch, and within a patient whose outcome changes."""
    batches = data.batches or ("",) * len(data.samples)
    patients = np.zeros(len(batches), int) if one_outcome_per_unit(data) else units(data)
    keys = [f"{patient} {batch}" for patient, batch in zip(patients, batches, strict=True)]
    return np.unique(keys, return_inverse=True)[1]


def _standardised(values: Floats, blocks: Ints) -> Floats:
    """Each column less its mean in each block, at length 1."""
    member = np.arange(blocks.max() + 1)[:, None] == blocks
    means = member @ values / member.sum(axis=1, keepdims=True)
    centred = values - means[blocks]
    return centred / np.maximum(np.linalg.norm(centred, axis=0), 1e-12)
