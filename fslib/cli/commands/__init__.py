"""A module for each command. Its `main` takes the parsed options."""
