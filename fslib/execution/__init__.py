"""Independent pieces of work, on cores or on a cluster."""
