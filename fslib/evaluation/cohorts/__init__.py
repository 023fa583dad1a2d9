"""A panel in cohorts that it has not seen: those left out in validation, and new ones."""
