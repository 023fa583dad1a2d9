"""A function for each command, which takes the parsed options."""
