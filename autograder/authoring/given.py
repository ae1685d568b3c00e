"""The code that a notebook supplies from `reference_impl`."""

from autograder.reference import Definition, with_dependencies
from course.errors import UserError
from course.exercise import Lesson
from course.lessons import all_lessons


def supplied(lesson: Lesson) -> list[Definition]:
    """All that the lesson's exercises and experiments use, other than the exercises."""
    needed = with_dependencies([*lesson.given, *lesson.exercise_names])
    definitions = [each for each in needed if each.name not in lesson.exercise_names]
    for later in (each for each in all_lessons() if each.name > lesson.name):
        if early := {each.name for each in definitions}.intersection(later.exercise_names):
            raise UserError(f"{lesson.name} would give away {min(early)}, from {later.name}.")
    return definitions


def revealed_answers(lesson: Lesson) -> dict[str, list[str]]:
    """By earlier lesson, the exercises whose solutions this lesson's notebook holds."""
    names = {each.name for each in supplied(lesson)}
    found = {each.name: [n for n in each.exercise_names if n in names] for each in all_lessons()}
    return {name: exercises for name, exercises in found.items() if exercises}


def as_code(definitions: list[Definition]) -> str:
    imports = {each.source for each in definitions if each.is_import} | {"import numpy as np"}
    code = "\n".join(sorted(imports, key=lambda line: ("numpy" in line, line[0] == "f", line)))
    previous = "\n"
    for source in (each.source for each in definitions if not each.is_import):
        code += ("\n\n\n" if "\n" in source + previous else "\n") + source
        previous = source
    return code
