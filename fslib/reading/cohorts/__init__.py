"""Several cohorts, each read on its own, as one Dataset."""
