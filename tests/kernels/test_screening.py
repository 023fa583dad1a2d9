"""The forest's vector code beside scikit-learn's best Gini split."""

import numpy as np
import pytest
from sklearn.tree import DecisionTreeClassifier

from fslib.kernels import forest


@pytest.mark.parametrize("rows", [13, 62, 127])
@pytest.mark.parametrize("fewer", [0, 1])
def test_rough_scores_are_those_of_the_best_gini_split_and_their_draws_can_be_undone(rows, fewer):
    rng, tries = np.random.default_rng(rows), 40
    ranks = rng.integers(256, size=(tries, 2 * forest.VECTOR), dtype=np.uint8) // 5 * 5
    y, weight = np.where(np.arange(rows) % 3 == 2, fewer, 1 - fewer), rng.integers(1, 3, rows)
    pool, state, draws = np.arange(tries), np.ones(1, np.uint64), np.empty((tries, 2), np.uint64)
    block = np.zeros((2, ranks.shape[1], forest.LANES), np.uint8)
    block[forest.WEIGHT, :rows] = weight[:, None]
    rough, members = np.zeros(tries + forest.LANES, np.float32), np.arange(rows, dtype=np.uint32)
    packed, total, ones = weight + (weight * y << 32), weight.sum(), weight @ y
    forest._screen(ranks, members, packed, total, ones, pool, state, block, draws, rough)
    trees = [DecisionTreeClassifier(max_depth=1).fit(row[:rows, None], y, weight).tree_ for row in ranks]
    theirs = [ones - tree.weighted_n_node_samples[1:] @ tree.impurity[1:] / 2 for tree in trees]
    np.testing.assert_allclose(rough[:tries], np.array(theirs)[pool], atol=forest.ROUGH_ERROR / 10)
    forest._undo(draws, 0, tries, pool, state)
    assert (pool.tolist(), state[0]) == (list(range(tries)), 1)


@pytest.mark.parametrize("rows", [20, 64, 65, 150])
def test_errors_counted_by_words_are_those_of_sending_each_row_down(rows):
    rng, splits = np.random.default_rng(rows), np.array([0, 1, 2, 4, 7], np.uint32)
    ranks, y = rng.integers(9, size=(3, rows), dtype=np.uint8), rng.integers(3, size=rows)
    nodes = np.zeros((11, forest.END + 1), np.int64)
    nodes[:, forest.FEATURE], nodes[:, forest.CHILD] = forest.LEAF, np.arange(11) % 3
    nodes[splits, forest.FEATURE], nodes[splits, forest.CHILD] = [2, 0, 1, 2, 0], [1, 3, 5, 7, 9]
    nodes[splits, forest.THRESHOLD] = [5, 2, 4, 2, 6]
    everyone, by_words, by_rows = np.arange(rows, dtype=np.uint32), np.zeros(3), np.zeros(3)
    forest._add_errors_by_words(ranks, y, 3, nodes, splits, everyone, np.ones(1, np.uint64), by_words)
    forest._add_errors(ranks, y, nodes, everyone, np.ones(1, np.uint64), by_rows)
    assert by_words.tolist() == by_rows.tolist() != [0, 0, 0]
