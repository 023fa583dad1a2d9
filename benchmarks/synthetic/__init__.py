"""A seeded generator of studies whose truth is known, for designs.py and the tests.

`design` says what a study has, `samples` and `measurements` draw its numbers, and `writing` saves it as a
user would, in the words of a `vocabulary`. `truth` answers questions about it, and `running` analyses it.
"""
