"""How studies, datasets and results are written to disk."""
