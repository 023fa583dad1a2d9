"""Sections and plots, drawn as HTML, Word, plain text, Plotly and matplotlib. Nothing here words a result."""
