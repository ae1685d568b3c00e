"""What only the instructor has: hidden checks, the grader and the course tools.

Use it through the `nncourse` command. Its Python names are private, apart from those that
docs/commands.md lists as stable.
"""
