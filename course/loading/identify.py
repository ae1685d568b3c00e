"""Tells from its content which lesson a hand-in belongs to."""

import re
from functools import cache

from course.exercise import Lesson
from course.lessons import all_lessons
from course.loading.document import Document, UnreadableError
from course.stored import load_stored, stored_path

_DEFINED = re.compile(r"^[ \t>]{0,12}(?:(?:def|class) +(\w+)|(\w{1,80}) *=[^=])", re.MULTILINE)
_MENTIONED = re.compile(r"""\b(?:check|progress)\(["'](\w+)""")
_HINT_WEIGHT = 3


def identify(document: Document) -> tuple[Lesson, bool]:
    """The lesson, and whether the evidence for it is good.

    A notebook's given cell defines earlier lessons' exercises too, so the winner is the lesson
    that accounts for the most names.
    """
    text = "\n".join(cell.source for cell in document.cells)
    found = _DEFINED.findall(text)
    functions = {function for function, _ in found}
    assigned = functions | {variable for _, variable in found}
    mentioned = set(_MENTIONED.findall(text))

    def direct_evidence(lesson: Lesson, defined: set[str]) -> int:
        names = {*lesson.exercise_names, lesson.name}
        hinted = document.lesson_hint == lesson.name
        return len(names & defined) + len(names & mentioned) + _HINT_WEIGHT * hinted

    def evidence(lesson: Lesson) -> float:
        given = 0.9 * len(_given_names(lesson.name) & functions)  # under 1, to lose a tie
        return direct_evidence(lesson, assigned) + given

    built = [each for each in all_lessons() if stored_path(each.name).is_file()]
    candidates = [each for each in built if direct_evidence(each, functions)]
    if not candidates:
        raise UnreadableError("The file holds no exercise of any known lesson.")
    lesson = max(candidates, key=evidence)
    return lesson, direct_evidence(lesson, assigned) >= 3


@cache
def _given_names(lesson_name: str) -> set[str]:
    return {
        function for function, _ in _DEFINED.findall(load_stored(lesson_name).given) if function
    }
