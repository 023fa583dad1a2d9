import numpy as np
import pytest
from scipy import stats

from fslib.outcomes.each_feature.discoveries import benjamini_hochberg, hypergeometric_tails


def test_the_chance_of_an_overlap_is_scipys():
    marked = np.array([0, 1, 500, 19_950])
    expected = stats.hypergeom.sf(np.arange(101) - 1, 20_000, marked[:, None], 100)
    np.testing.assert_allclose(hypergeometric_tails(marked, 100, 20_000), expected, rtol=1e-8)


def test_a_missing_p_value_is_no_test():
    p = np.array([0.04, np.nan, 0.01, 0.5])
    assert benjamini_hochberg(p) == pytest.approx([0.06, np.nan, 0.03, 0.5], nan_ok=True)
