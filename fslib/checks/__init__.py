"""What looks wrong with a Dataset, before any run."""
