"""The outcome in a table: its classes, its numbers, or its follow-up and statuses."""
