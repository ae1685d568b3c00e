"""Turns a hand-in, however mangled, into statements that can be run."""
