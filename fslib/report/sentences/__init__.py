"""The sentences and names that sections, pages and the terminal share."""
