"""The evidence for a selection: validation, comparison and prediction."""
