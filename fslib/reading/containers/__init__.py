"""Bytes to cells, with nothing yet known of their meaning."""
