"""Sample sheets, and how they are joined to a table."""
