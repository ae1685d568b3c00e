"""The errors that commands show as a message, with no traceback."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from course.text import printable


class UserError(Exception):
    """Something that the user can put right. The message names the cause."""


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Wraps a whole command: exits with status 2 on bad input or a failing disk."""
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")  # a console may not know ✓ or a name
    try:
        yield
    except (UserError, OSError) as error:
        for line in f"Error: {error}".split("\n"):
            print(printable(line), file=sys.stderr)
        sys.exit(2)
