"""A course folder: nbgrader's gradebook, filled by our grader, and the policy applied to it."""
