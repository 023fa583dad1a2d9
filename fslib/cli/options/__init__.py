"""A module for each group of options. An option named like a field of a record fills that field."""
