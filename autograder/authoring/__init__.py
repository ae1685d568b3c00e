"""Builds, verifies and releases the lessons."""
