"""Odds ratios of single features."""

import numpy as np

from fslib.arrays import Floats, Mask
from fslib.outcomes.each_feature.design import Design
from fslib.outcomes.logistic import fit_logistic

# A level for each block overstates an odds ratio when the blocks are small, as pairs are.
LEAST_IN_A_BLOCK = 10


def odds_ratios(values: Floats, case: Mask, design: Design) -> Floats:
    """For each feature, per standard deviation, in a model of it, the covariates and any large blocks."""
    blocks = np.eye(design.blocks.max() + 1)[design.blocks]
    if len(blocks) < LEAST_IN_A_BLOCK * blocks.shape[1]:
        blocks = np.ones((len(blocks), 1))
    ratios = np.full(values.shape[1], np.nan)
    for j, column in enumerate(values.T):
        seen = ~np.isnan(column)
        if len(np.unique(column[seen])) < 2 or len(np.unique(case[seen])) < 2:
            continue
        standardised = (column[seen] - column[seen].mean()) / column[seen].std()
        X = np.column_stack([standardised, design.covariates[seen], blocks[seen]])
        ratios[j] = np.exp(fit_logistic(X, case[seen].astype(float)).weights[0])
    return ratios
