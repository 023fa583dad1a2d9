"""Each feature tested alone against the outcome. The kinds of outcome choose among these tests."""
