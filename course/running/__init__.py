"""Runs a notebook's statements in a separate process, within limits."""
