"""The arguments that several commands take, and how commands print."""

from pathlib import Path
from typing import Annotated

import typer

from course.text import printable

Lessons = Annotated[
    list[str] | None,
    typer.Argument(metavar="[LESSON]...", help="Such as 03_backprop or 3. All, if none is named."),
]
Out = Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")]
Unconfined = Annotated[
    bool, typer.Option("--unconfined", help="Run students' code with time limits only.")
]


def say(line: str) -> None:
    print("\n" * line.startswith("\n") + printable(line.removeprefix("\n")), flush=True)
