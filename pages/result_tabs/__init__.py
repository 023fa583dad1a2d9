"""The parts of the Results page: its headline, and one module for each tab. Each has ``show(view)``."""
