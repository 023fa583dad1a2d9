"""The manuscript's figures, drawn by matplotlib because it needs no browser."""
