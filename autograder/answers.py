"""Runs our own answers, right and wrong, in this process. Students' code never comes here."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from types import CodeType
from typing import Any

import numpy as np

from autograder.mistakes import answer_source, known_answers
from autograder.reference import with_dependencies
from course.exercise import Exercise, Lesson
from course.judging.outcome import Outcome, run_case, viewed
from course.judging.time_limit import run_cases_here
from course.lessons import lesson_of

_SECONDS_FOR_A_MISTAKE = 1.0  # some of them never end


def expected_result(exercise: Exercise, args: Sequence[Any]) -> Any:
    outcome = viewed(exercise, run_case(exercise, _namespace(exercise.name, None), args), args)
    if outcome.error or outcome.changed or outcome.value is None:
        raise RuntimeError(f"The reference's {exercise.name} fails one of its cases: {outcome}")
    return outcome.value


def known_outcomes(
    exercise: Exercise, variant: int, cases: Sequence[Sequence[Any]]
) -> list[Outcome]:
    namespace = _namespace(exercise.name, variant)
    return run_cases_here(exercise, namespace, cases, _SECONDS_FOR_A_MISTAKE)


def solved_namespace(lesson: Lesson, answers: Mapping[str, str]) -> dict[str, Any]:
    """The names of a solved notebook, with the source of `answers` in place of the reference's."""
    namespace: dict[str, Any] = {"__name__": "__main__", "np": np}
    for each in with_dependencies(lesson.given + lesson.exercise_names):
        exec(_compiled(answers.get(each.name, each.source)), namespace)
    return namespace


@cache
def _namespace(name: str, variant: int | None) -> dict[str, Any]:
    lesson = lesson_of(name)
    if variant is None:
        return solved_namespace(lesson, {})
    return solved_namespace(
        lesson, {name: answer_source(name, known_answers(lesson)[name][variant])}
    )


@lru_cache(maxsize=256)
def _compiled(source: str) -> CodeType:
    return compile(source, "<answer>", "exec")
