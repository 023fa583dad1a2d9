"""Files to a Table, and a Table to a Dataset."""
