"""The error that commands show as one line, with no traceback."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""
