"""Starts confined workers for students' code."""
