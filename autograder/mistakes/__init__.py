"""Known answers to each exercise, wrong and right: one module a lesson, defining `ANSWERS`.

They name a student's mistake, and `nncourse verify` uses them to test the checks. Each is the
reference with some text replaced, or with a new body under the same `def` line and docstring.
"""

import ast
import importlib
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass

from autograder.reference import body_start, definition
from course.errors import UserError
from course.exercise import Lesson

Change = Mapping[str, str] | str


@dataclass(frozen=True)
class Wrong:
    """A mistake. `message` says what it is, not how to fix it; variants may share a name."""

    name: str
    message: str
    change: Change


@dataclass(frozen=True)
class Right:
    """A right answer in another style than the reference's."""

    change: Change


Answers = dict[str, list[Wrong | Right]]


def known_answers(lesson: Lesson) -> Answers:
    return importlib.import_module(f"{__name__}.{lesson.topic}").ANSWERS


def answer_source(exercise_name: str, answer: Wrong | Right) -> str:
    """The whole definition, as a student would have it in a cell."""
    source = definition(exercise_name).source
    lines = source.split("\n")
    start = body_start(ast.parse(source).body[0])
    head, body = "\n".join(lines[:start]), "\n".join(lines[start:])
    if isinstance(answer.change, str):
        return f"{head}\n{textwrap.indent(textwrap.dedent(answer.change).strip(), '    ')}"
    for old, new in answer.change.items():
        if body.count(old) != 1:
            raise UserError(
                f"A known answer to {exercise_name} replaces {old!r}, which is in the "
                f"reference's body {body.count(old)} times and must be there once."
            )
        body = body.replace(old, new)
    return f"{head}\n{body}"
