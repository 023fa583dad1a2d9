"""Each topic of a result, built once for the pages, the report, the manuscript and the terminal."""
