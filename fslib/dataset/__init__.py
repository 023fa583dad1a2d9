"""A Dataset, its design and its preparation."""
