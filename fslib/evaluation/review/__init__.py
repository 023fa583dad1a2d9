"""The questions that a referee would ask of a result, each answered by a computation."""
