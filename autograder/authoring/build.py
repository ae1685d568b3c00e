"""Keeps the committed student notebooks and stored outputs in step with their sources."""

import json
from pathlib import Path

from autograder.authoring.notebooks import notebook_text, student_version
from autograder.authoring.stored import same_document, stored_document, stored_text
from autograder.files import write_atomically
from autograder.locations import student_notebook
from course.exercise import Lesson
from course.stored import load_stored, stored_path


def outdated_files(lesson: Lesson) -> dict[Path, str]:
    """The generated files that differ from what the sources give, with their right content."""
    student = student_version(lesson)
    document = stored_document(lesson, student)
    notebook, stored = student_notebook(lesson.name), stored_path(lesson.name)
    outdated = {}
    if _read(notebook) != notebook_text(student):
        outdated[notebook] = notebook_text(student)
    if not same_document(json.loads(_read(stored) or "null"), document):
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
