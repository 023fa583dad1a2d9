"""The parts of the Results page: its headline and its tabs. Each is drawn from a `View`."""
