"""Cells to a Table: which are names, clinical columns and measurements."""
