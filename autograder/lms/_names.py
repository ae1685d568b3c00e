"""What a file's name says about it."""

import re
from functools import cache
from pathlib import Path

_NOTEBOOK = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_COPY_MARKS = re.compile(
    r"^copy of |([-_ ]*\(\d+\)|[-_ ]+(copy( ?\d+)?|checkpoint|v\d+|final|old|backup|solved))+$"
)
_ANYONES = re.compile(
    r"untitled\d*|notebook|solutions?|submission|answers|main|old|new|backup|final"
    r"|(week|lesson|hw|homework|lab|assignment|ps)[-_ ]?\d\d?"
)


def is_notebook(name: str) -> bool:
    return bool(_NOTEBOOK.search(name))


def is_work(name: str) -> bool:
    """Could this be graded? A zip appears as a file only when it was refused."""
    return is_notebook(name) or name.lower().endswith((".py", ".zip"))


def stem(name: str) -> str:
    return re.sub(r"(?<=.)(\.ipynb)?\.[^.]*$", "", name, flags=re.IGNORECASE)


def family(name: str) -> str:
    """The stem that a file shares with its copies."""
    return _COPY_MARKS.sub("", stem(name).lower()[:255])


def is_lesson(name: str) -> bool:
    return name in lesson_names()


def is_impersonal(name: str) -> bool:
    """Does this stem or folder name describe the work, and not whose it is?"""
    return is_lesson(name.lower()) or bool(_ANYONES.fullmatch(name.lower()))


@cache
def lesson_names() -> frozenset[str]:
    """The real names, because a pattern would take `01_ada` and `02_bo` for one person's work."""
    package = Path(__file__).parents[1]
    installed = package / "notebooks"
    notebooks = installed if installed.is_dir() else package.parent / "notebooks"
    return frozenset(source.stem for source in notebooks.glob("lessons/*.md"))
