"""From one hand-in to its result, and from a class to its results."""
