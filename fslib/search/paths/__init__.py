"""The searches that put the features in order along a path, and then choose a size."""
