"""The plots that belong to no section: of the samples, the ranking and the cutoff."""
