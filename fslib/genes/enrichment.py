"""Over-representation of gene sets in a list of genes, judged against lists made from shuffled outcomes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from fslib.arrays import Floats, Ints
from fslib.genes.sets import Collection
from fslib.outcomes.each_feature.discoveries import benjamini_hochberg, hypergeometric_tails

LEVEL = 0.05
REPEATED_SHARE = 0.6  # of a set's listed genes, that a stronger set holds too
_MOST_FOLDED = 400
_LEAST_USUAL_SIZE = 2.0  # a little above the root mean square of -ln p for independent genes, which is 1.4


def over_representation(
    sets: Collection, genes: Sequence[str], listed: Ints, shuffled_lists: Ints
) -> pd.DataFrame:
    """A row for each set, the smallest p-value first. The index is the set's place in `sets`.

    `p_value` is the hypergeometric test's and `fdr` is Benjamini and Hochberg's. Both take genes to be
    independent, which those of a pathway are not. `shuffled_p` allows for that, and for the number of sets.

    sets: over `genes`.
    genes: the background.
    listed: the places in `genes` of the list to test, the strongest first.
    shuffled_lists: shuffles × as many places, each row chosen like `listed` but on a shuffled outcome.
    """
    sizes = sets.holds.sum(axis=1)
    overlaps = _overlaps(sets.holds, np.vstack([listed, shuffled_lists]))
    distinct, size_of = np.unique(sizes, return_inverse=True)
    p_values = hypergeometric_tails(distinct, len(listed), len(genes))[size_of[:, None], overlaps]
    expected = sizes * len(listed) / len(genes)
    members = sets.holds[:, listed].sorted_indices()
    names = np.array(genes, object)[listed]
    table = pd.DataFrame(
        {
            "set": sets.names,
            "source": sets.sources,
            "overlap": overlaps[:, 0],
            "p_value": p_values[:, 0],
            "fdr": benjamini_hochberg(p_values[:, 0]),
            "shuffled_p": _shuffled_p(p_values),
            "title": sets.titles,
            "set_size": sizes,
            "list_size": len(listed),
            "background": len(genes),
            "fold_enrichment": overlaps[:, 0] / expected,
            "genes": ["; ".join(names[row]) for row in np.split(members.indices, members.indptr[1:-1])],
        }
    )
    table = table.sort_values(["p_value", "set"])
    table["repeats"] = _repeated(table, members)
    return table


def _overlaps(holds: sparse.csr_array, lists: Ints) -> Ints:
    """sets × lists: how many of each list's genes each set holds."""
    in_list = np.zeros((holds.shape[1], len(lists)), np.int32)
    in_list[lists, np.arange(len(lists))[:, None]] = 1
    return (holds @ sparse.csr_array(in_list)).toarray()


def _shuffled_p(p_values: Floats) -> Floats:
    """The share of lists whose best set scores as high as each set does in the first list, the real one.

    This is Westfall and Young's single-step adjustment. A set whose genes move together, as the ribosome's
    do, would top most shuffles and hide all others, so each -ln p is first divided by its usual size for that
    set. Every list is judged by the other lists alone, which keeps the real one and the shuffled ones alike
    when the outcome means nothing.
    """
    surprise = -np.log(np.maximum(p_values, 1e-300))
    squares = surprise**2
    mean_square_of_others = (squares.sum(axis=1, keepdims=True) - squares) / (squares.shape[1] - 1)
    scores = surprise / np.sqrt(np.maximum(mean_square_of_others, _LEAST_USUAL_SIZE**2))
    best = scores.max(axis=0)
    return (best >= scores[:, :1]).mean(axis=1)


def _repeated(table: pd.DataFrame, members: sparse.csr_array) -> list[str]:
    """For each enriched set that mostly repeats the listed genes of a stronger one, that one's name."""
    enriched = table[table["fdr"] < LEVEL].sort_values(["shuffled_p", "p_value"]).head(_MOST_FOLDED)
    hits = members[enriched.index.to_numpy()]
    shared = (hits @ hits.T).toarray()
    leaders: list[int] = []
    repeats = pd.Series("", table.index)
    for i, place in enumerate(enriched.index):
        similar = [k for k in leaders if shared[i, k] >= REPEATED_SHARE * shared[i, i]]
        if similar:
            repeats[place] = enriched["set"].iloc[similar[0]]
        else:
            leaders.append(i)
    return repeats.tolist()
