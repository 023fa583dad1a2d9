"""The files that a result is saved as."""
