"""A Recipe applied to a Dataset: ranking, cutoff, search and the fitted Panel."""
