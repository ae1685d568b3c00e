"""Runs our own answers, right and wrong, in this process. Students' code never comes here."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from autograder.mistakes import answer_source, known_answers
from autograder.reference import with_dependencies
from course.exercise import Exercise
from course.judging.outcome import Outcome, run_case, viewed
from course.judging.time_limit import run_cases_here
from course.lessons import lesson_of

_SECONDS_FOR_A_MISTAKE = 3.0  # some of them never end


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


@cache
def _namespace(name: str, variant: int | None) -> dict[str, Any]:
    """The names of a solved notebook, with one known answer in place of the reference's."""
    lesson = lesson_of(name)
    if variant is None and name != lesson.exercise_names[0]:
        return _namespace(lesson.exercise_names[0], None)
    sources = {
        each.name: each.source for each in with_dependencies(lesson.given + lesson.exercise_names)
    }
    if variant is not None:
        sources[name] = answer_source(name, known_answers(lesson)[name][variant])
    namespace: dict[str, Any] = {"__name__": "__main__"}
    exec("\n".join(["import numpy as np", *sources.values()]), namespace)
    return namespace
