"""A lesson as a Gradescope autograder: `packing` builds the zip, and `running` runs inside it."""
