"""Tries our own answers on the hidden checks in this process, far faster than a worker can."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from autograder.answers import solved_namespace
from autograder.grading.hidden_checks import run_checks
from autograder.grading.student import Student
from autograder.mistakes import Right, answer_source, known_answers
from autograder.reference import definition
from course.exercise import Lesson
from course.judging.outcome import TIMEOUT, run_case
from course.judging.time_limit import OutOfTime, run_cases_here, time_limit
from course.judging.verdict import public_trials
from course.stored import load_stored


def passes_hidden_checks(
    lesson: Lesson, name: str, namespace: Mapping[str, Any], seed: str, seconds: float = 30
) -> bool:
    exercise = lesson.exercise(name)
    student = Student(exercise, partial(run_case, exercise, namespace))
    try:
        with time_limit(seconds):
            return all(run_checks(lesson, name, student, seed, stop_early=True))
    except OutOfTime:
        return False


def passes_examples(
    lesson: Lesson, name: str, namespace: Mapping[str, Any], seconds: float = 3
) -> bool:
    exercise, stored = lesson.exercise(name), load_stored(lesson.name).exercises[name]
    outcomes = run_cases_here(exercise, namespace, [case.args for case in stored.cases], seconds)
    return all(trial.passed for trial in public_trials(exercise, stored, outcomes))


def seed_problems(lesson: Lesson, seeds: int) -> Iterator[str]:
    """Where, over many course seeds, a right answer fails or a wrong one passes."""
    for name in lesson.exercise_names:
        stored = load_stored(lesson.name).exercises[name]
        endless = {each.variant for each in stored.mistakes if each.outcomes[-1].error == TIMEOUT}
        trials = [("the reference", definition(name).source, True)] + [
            (
                getattr(answer, "name", f"right answer {i}"),
                answer_source(name, answer),
                isinstance(answer, Right),
            )
            for i, answer in enumerate(known_answers(lesson)[name])
            if i not in endless  # it never gets past the public cases, whatever the seed
        ]
        for label, source, is_right in trials:
            namespace = solved_namespace(lesson, {name: source})
            bad = [
                seed
                for seed in range(seeds)
                if passes_hidden_checks(lesson, name, namespace, f"sweep-{seed}") != is_right
            ]
            if bad:
                verb = "fails" if is_right else "passes"
                yield f"{name}: {label} {verb} under {len(bad)} of {seeds} seeds, such as sweep-{bad[0]}."
