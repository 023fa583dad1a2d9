"""A finished panel: how it is trained, what it holds, and its file."""
