"""The arithmetic of times to an event."""
