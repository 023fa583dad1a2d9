"""A file's cells under a header, as numbers, dates and text."""
