"""What only the instructor has: hidden checks, the grader and the course tools."""
