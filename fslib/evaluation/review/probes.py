"""Whether a panel of unannotated probes may hold one gene twice."""

import numpy as np

from fslib.checks.associations import outcome_terms
from fslib.dataset import vocabulary as words
from fslib.evaluation.review.evidence import Evidence
from fslib.rank.columns import filled, unit_columns

PROBE = r".*_at|ilmn_\d+|a_\d\d_p\d+"
MOST_PROBES = 100
ONE_GENE = 0.6  # the correlation from which two probes are named


def probes_of_unknown_genes(evidence: Evidence) -> str:
    """A sentence on probes of unknown genes that vary together, and so may measure one gene."""
    data = evidence.data
    columns = np.array(evidence.analysis.selection.columns[:MOST_PROBES], int)
    panel = evidence.prepared.data.select(columns)
    has_symbols = data.annotation is not None and "symbol" in data.annotation
    if has_symbols or len(columns) < 2 or not words.matches(panel.features, PROBE).all():
        return ""
    outcome = unit_columns(outcome_terms(data))
    values = unit_columns(filled(panel))
    within = unit_columns(values - outcome @ np.linalg.lstsq(outcome, values, rcond=1e-8)[0])
    r = np.triu(within.T @ within, 1)
    first, second = np.unravel_index(r.argmax(), r.shape)
    if r[first, second] < ONE_GENE:
        return ""
    return (
        f"The probes {panel.features[first]} and {panel.features[second]} vary together even at the same "
        f"outcome (r = {r[first, second]:.2f}), and may measure one gene; an annotation table would tell."
    )
