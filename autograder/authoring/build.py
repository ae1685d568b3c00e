"""Keeps the committed student notebooks and stored outputs in step with their sources."""

import json
from pathlib import Path

from autograder.authoring.notebooks import notebook_text, student_version, welcome_notebook
from autograder.authoring.stored import same_document, stored_document, stored_text
from autograder.files import write_atomically
from autograder.locations import WELCOME, student_notebook
from course.exercise import Lesson
from course.stored import load_stored, stored_path


def outdated_files(lesson: Lesson) -> dict[Path, str]:
    """The generated files that differ from what the sources give, with their right content."""
    student = student_version(lesson)
    document = stored_document(lesson, student)
    notebooks = {
        student_notebook(lesson.name): notebook_text(student),
        student_notebook(WELCOME): notebook_text(welcome_notebook()),
    }
    outdated = {path: text for path, text in notebooks.items() if _read(path) != text}
    stored = stored_path(lesson.name)
    if not same_document(lesson, json.loads(_read(stored) or "null"), document):
        outdated[stored] = stored_text(document)
    return outdated


def build(lesson: Lesson) -> list[Path]:
    outdated = outdated_files(lesson)
    for path, text in outdated.items():
        write_atomically(path, text)
    load_stored.cache_clear()
    return list(outdated)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8") if path.is_file() else ""
