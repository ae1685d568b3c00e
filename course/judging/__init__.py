"""Runs a function on a case, compares the result and names the mistake."""
