"""The `nncourse` command. Each command imports what it needs when it runs, to start quickly."""

import os
import sys

import typer

from course.errors import UserError
from course.text import printable

app = typer.Typer(
    help="A course on neural networks in NumPy, with a grader that names the mistake.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    # Work is spread over processes; BLAS threads on top of that only get in each other's way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="backslashreplace")
    try:
        app()
    except (UserError, OSError) as error:
        for line in f"nncourse: {error}".split("\n"):
            print(printable(line), file=sys.stderr)
        sys.exit(2)
