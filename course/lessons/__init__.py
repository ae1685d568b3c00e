"""The public part of each lesson: one module, named after its topic, that defines `LESSON`."""

import importlib
import pkgutil
from collections.abc import Iterable
from functools import cache

from course.errors import UserError
from course.exercise import Lesson


@cache
def all_lessons() -> tuple[Lesson, ...]:
    topics = [each.name for each in pkgutil.iter_modules(__path__) if each.name[0] != "_"]
    lessons = [importlib.import_module(f"{__name__}.{topic}").LESSON for topic in topics]
    return tuple(sorted(lessons, key=lambda lesson: lesson.name))


def find_lesson(name: str) -> Lesson:
    """The lesson called "03_backprop", "backprop", "03" or "3"."""
    wanted = name.strip().lower().removesuffix(".ipynb")
    for lesson in all_lessons():
        number = lesson.name.partition("_")[0]
        if wanted in (lesson.name, lesson.topic, number, number.lstrip("0")):
            return lesson
    known = ", ".join(lesson.name for lesson in all_lessons())
    raise UserError(f"There is no lesson {name!r}. The lessons are {known}.")


def choose_lessons(names: Iterable[str] | None) -> list[Lesson]:
    """The named lessons in course order, or all of them if none is named."""
    chosen = {find_lesson(name).name for name in names or ()}
    return [lesson for lesson in all_lessons() if lesson.name in chosen or not chosen]


def lesson_of(exercise_name: str) -> Lesson:
    for lesson in all_lessons():
        if exercise_name in lesson.exercise_names:
            return lesson
    raise UserError(
        f"There is no exercise {exercise_name!r}. If the name is right, "
        "your `course` package is older than this notebook."
    )
