"""The course's worked examples: one module a lesson, in NumPy alone."""
