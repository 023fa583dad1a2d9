"""Which genes a table's names stand for, and which gene sets they belong to. No host is ever contacted."""
