"""A finished panel on samples that it has not seen: reading, checking and predicting them."""
