"""Makes hand-ins to order, for verifying, the demo and benchmarks."""

import json
from collections.abc import Mapping
from functools import cache
from typing import Any

from autograder.locations import student_notebook
from autograder.reference import definition
from course.exercise import Lesson


def hand_in(lesson: Lesson, answers: Mapping[str, str | None] | None = None) -> dict[str, Any]:
    """The student notebook, solved but for `answers`: each a source, or None for the stub."""
    notebook: dict[str, Any] = json.loads(_released(lesson.name))
    for name in lesson.exercise_names:
        if (source := (answers or {}).get(name, definition(name).source)) is not None:
            answer_cell(notebook, name)["source"] = source
    return notebook


def answer_cell(notebook: dict[str, Any], name: str) -> dict[str, Any]:
    return next(cell for cell in notebook["cells"] if cell.get("id") == f"answer-{name}")


def as_bytes(notebook: dict[str, Any]) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode("utf-8")


@cache
def _released(lesson_name: str) -> str:
    return student_notebook(lesson_name).read_text(encoding="utf-8")
