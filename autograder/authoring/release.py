"""The student bundle, and copies of the notebooks for self-study."""

from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

import course
from autograder.authoring.given import revealed_answers
from autograder.files import write_atomically, write_unless_present
from autograder.locations import WELCOME, student_notebook
from course.errors import UserError
from course.exercise import Lesson
from course.lessons import all_lessons
from course.text import quoted

_COURSE = Path(course.__file__).parent
_DISTRIBUTION = 'name = "nncourse-student"'

_PYPROJECT = f"""\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
{_DISTRIBUTION}
version = "{{version}}"
description = "Data sets, plots and self-checks for a course on neural networks"
requires-python = ">=3.11"
dependencies = ["numpy>=1.26", "matplotlib>=3.8", "ipython"]

[tool.hatch.build.targets.wheel]
packages = ["course"]
"""

_README = """\
# Neural networks in NumPy

You need Python 3.11 or later. In this folder:

    python -m pip install numpy matplotlib jupyterlab ipywidgets
    python -m jupyterlab

Open `{welcome}` first. Keep the `course` folder beside the notebooks; to work elsewhere, such as
on a hub or Colab, install it with `python -m pip install .` instead.

Before you hand a notebook in, save it and check the saved file:

    python -m course check {first}.ipynb

## Lessons

{lessons}
"""


def bundle_files(lessons: Sequence[Lesson]) -> dict[str, bytes]:
    """By relative path, all that is in a bundle of these lessons."""
    notebooks = [student_notebook(name) for name in (WELCOME, *(each.name for each in lessons))]
    files = {path.name: path.read_bytes() for path in notebooks}
    others = [each for each in all_lessons() if each not in lessons]
    withheld = {f"stored/{each.name}.json" for each in others}
    withheld |= {f"lessons/{each.topic}.py" for each in others}
    for path in sorted(_COURSE.rglob("*")):
        name = path.relative_to(_COURSE).as_posix()
        if path.is_file() and "__pycache__" not in name and name not in withheld:
            files[f"course/{name}"] = path.read_bytes()
    listing = "\n".join(_describe(lesson) for lesson in lessons)
    readme = _README.format(welcome=f"{WELCOME}.ipynb", first=lessons[0].name, lessons=listing)
    files["README.md"] = readme.encode()
    files["pyproject.toml"] = _PYPROJECT.format(version=version("nncourse")).encode()
    return files


def release(lessons: Sequence[Lesson], folder: Path) -> list[str]:
    """Write or extend a bundle. Returns the notebooks that were there already and were kept."""
    marker = folder / "pyproject.toml"
    is_bundle = marker.is_file() and _DISTRIBUTION.encode() in marker.read_bytes()
    if not is_bundle and any(
        (folder / name).exists() for name in ("course", "README.md", marker.name)
    ):
        raise UserError(f"{folder} holds files that a bundle would replace. Choose another folder.")
    included = [
        each
        for each in all_lessons()
        if each in lessons or (folder / f"course/stored/{each.name}.json").exists()
    ]
    files = bundle_files(included)
    write_atomically(marker, files.pop(marker.name))  # first, so that a rerun knows the folder
    kept = []
    for name, content in files.items():
        if not name.endswith(".ipynb"):
            write_atomically(folder / name, content)
        elif (
            not write_unless_present(folder / name, content)
            and (folder / name).read_bytes() != content
        ):
            kept.append(name)
    return kept


def _describe(lesson: Lesson) -> str:
    revealed = [
        f"{quoted(names)} from {earlier}" for earlier, names in revealed_answers(lesson).items()
    ]
    given = f" Its given cell holds {'; '.join(revealed)}." if revealed else ""
    return f"- `{lesson.name}.ipynb`: {lesson.title}.{given}"
