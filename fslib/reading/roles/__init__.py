"""The role of each column, settled once before the run. A feature must earn its own."""
